"""Stages that place accounts by the network alone."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.stage import stage
from polardash.features.camps.methods.lean import network_lean
from polardash.features.ties.stages import Graph
from polardash.methods.graph import adjacency, edge_ends


@dataclass(frozen=True)
class NetworkSides:
    """Each account's lean (NaN outside the graph), and the share of ties within a side."""

    lean: np.ndarray
    within_share: float


@stage("Splitting the network in two")
def network_sides(data: Dataset, graph: Graph, seed: int) -> NetworkSides:
    lean = network_lean(adjacency(graph.weights), seed)
    source, target = edge_ends(graph.weights)
    within_share = float(np.mean(lean[source] * lean[target] > 0))
    return NetworkSides(graph.per_account(lean, data.account_count), within_share)
