"""The stage that lays out the whole network."""

import numpy as np

from polardash.core.stage import stage
from polardash.features.camps.stages import Scores
from polardash.features.ties.stages import Graph
from polardash.methods.graph import adjacency
from polardash.methods.layout import layout


@stage("Drawing the map")
def network_layout(graph: Graph, seed: int, scores: Scores | None = None) -> np.ndarray:
    return layout(adjacency(graph.weights), seed, scores.side[graph.accounts] if scores else None)
