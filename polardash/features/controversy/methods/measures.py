"""The structural measures under one signature, so that any can run on a graph or a null draw.

They are those of Garimella et al. (arXiv 1507.05224) and of Salloum et al. (arXiv 2101.07009).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.features.controversy.methods.crossing import (
    adaptive_ei_index,
    boundary_connectivity,
    ei_index,
)
from polardash.features.controversy.methods.dipole import dipole_moment
from polardash.features.controversy.methods.embedding import embedding_controversy
from polardash.features.controversy.methods.estimate import Estimate
from polardash.features.controversy.methods.splits import split
from polardash.methods.graph import Graph, adjacency
from polardash.methods.random_walk import adaptive_rwc, restart_rwc, rwc


@dataclass(frozen=True)
class SplitGraph:
    weights: sparse.csr_array
    adjacency: sparse.csr_array
    side: np.ndarray
    seed: int


@dataclass(frozen=True)
class Measure:
    """Higher means more divided. A score is NaN where the graph leaves it undefined."""

    name: str
    title: str
    description: str
    score: Callable[[SplitGraph], Estimate]
    costly: bool = False


def _exact(
    score: Callable[[sparse.csr_array, np.ndarray], float],
) -> Callable[[SplitGraph], Estimate]:
    return lambda graph: Estimate(score(graph.adjacency, graph.side))


def _restart(graph: SplitGraph) -> Estimate:
    return Estimate(restart_rwc(graph.weights, graph.side))


def _betweenness(graph: SplitGraph) -> Estimate:
    from polardash.features.controversy.methods.betweenness import betweenness_controversy

    return betweenness_controversy(graph.adjacency, graph.side, graph.seed)


def _embedding(graph: SplitGraph) -> Estimate:
    from polardash.methods.layout import layout

    return embedding_controversy(layout(graph.adjacency, graph.seed), graph.side, graph.seed)


MEASURES = {
    measure.name: measure
    for measure in (
        Measure(
            "rwc",
            "Random-walk controversy",
            "How rarely a walk along ties ends at one of the other side's ten top accounts.",
            _exact(rwc),
        ),
        Measure(
            "restart_rwc",
            "Random walk with restart",
            "How rarely short walks in the direction of endorsement reach the other side's top.",
            _restart,
        ),
        Measure(
            "adaptive_rwc",
            "Adaptive random walk",
            "How rarely a walk along ties ends among the other side's top 1% of accounts.",
            _exact(adaptive_rwc),
        ),
        Measure(
            "bcc",
            "Betweenness controversy",
            "How much the ties that cross differ from the rest in the shortest paths they carry.",
            _betweenness,
            costly=True,
        ),
        Measure(
            "ec",
            "Embedding controversy",
            "How much farther apart the network map puts opponents than allies.",
            _embedding,
            costly=True,
        ),
        Measure(
            "gmck",
            "Boundary connectivity",
            "How strongly accounts in touch with the other side still prefer their own.",
            _exact(boundary_connectivity),
        ),
        Measure(
            "mblb",
            "Dipole moment",
            "How far apart opinions settle when they spread from each side's top accounts.",
            _exact(dipole_moment),
        ),
        Measure(
            "ei",
            "E-I index",
            "The share of ties that stay within a side, less the share that cross.",
            _exact(ei_index),
        ),
        Measure(
            "adaptive_ei",
            "Adaptive E-I index",
            "How much denser ties are within the sides than between them, whatever their sizes.",
            _exact(adaptive_ei_index),
        ),
    )
}
CHEAP_MEASURES = tuple(name for name, measure in MEASURES.items() if not measure.costly)


def evaluate(
    graph: Graph,
    names: Sequence[str] = CHEAP_MEASURES,
    method: str = "default",
    seed: int = 0,
    side: np.ndarray | None = None,
) -> list[Estimate]:
    """Score the named measures on the given sides, or else on those that `method` finds."""
    if graph.nodes < 2:
        return [Estimate(np.nan) for _ in names]
    ties = adjacency(graph.weights)
    side = split(ties, method, seed) if side is None else side
    divided = SplitGraph(graph.weights, ties, side, seed)
    return [MEASURES[name].score(divided) for name in names]
