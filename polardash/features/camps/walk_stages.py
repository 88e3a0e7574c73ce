"""The stage that scores each account by how near random walks find it to either side."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.stage import stage
from polardash.features.camps.stages import Scores
from polardash.features.ties.stages import Graph
from polardash.methods.graph import adjacency
from polardash.methods.random_walk import hitting_time_score, node_rwc


@dataclass(frozen=True)
class AccountControversy:
    """Per account, from −1 to +1 with the sign of the sides, and NaN without a side."""

    rwc: np.ndarray
    hitting_time: np.ndarray


@stage("Scoring each account's controversy")
def account_controversy(data: Dataset, graph: Graph, scores: Scores) -> AccountControversy:
    placed = np.flatnonzero(scores.side[graph.accounts])
    graph = Graph(graph.accounts[placed], graph.weights[placed][:, placed], graph.directed)
    side = scores.side[graph.accounts] > 0
    found = node_rwc(graph.weights, side), hitting_time_score(adjacency(graph.weights), side)
    return AccountControversy(*(graph.per_account(part, data.account_count) for part in found))
