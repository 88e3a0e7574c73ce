"""Search a graph for two large sides, and for the close-knit circles within each."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.methods.bisection import beliefs, smaller_share, spectral_axes
from polardash.methods.graph import edge_ends

# A smaller group is a pocket of the conversation, not one of its sides.
SMALLEST_SIDE = 0.1
AXES_TRIED = 4
SEARCHES = ("spectral", "alliance")


@dataclass(frozen=True)
class Divides:
    """The nodes that could be placed, their communities, and their sides by each of `SEARCHES`."""

    nodes: np.ndarray
    community: np.ndarray
    sides: tuple[np.ndarray, np.ndarray]


def settle(adjacency: sparse.csr_array, side: np.ndarray) -> np.ndarray:
    return beliefs(adjacency, side) > 0.5


def spectral_sides(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    """Split along the first spectral axis that leaves two large sides, or else at the median."""
    first = spectral_axes(adjacency, 1, seed)[:, 0]
    side = settle(adjacency, first > 0)
    if smaller_share(side) >= SMALLEST_SIDE:
        return side
    for axis in spectral_axes(adjacency, AXES_TRIED, seed).T[1:]:
        side = settle(adjacency, axis > 0)
        if smaller_share(side) >= SMALLEST_SIDE:
            return side
    return np.argsort(np.argsort(first)) >= len(first) / 2


def communities(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    """Louvain communities. Leaves, often most of the nodes, are folded into their neighbour."""
    from sknetwork.clustering import Louvain

    count = adjacency.shape[0]
    if not adjacency.nnz:
        return np.arange(count)
    source, target = edge_ends(adjacency)
    degree = np.diff(adjacency.indptr)
    hanging = (degree[source] == 1) & (degree[target] > 1)
    host = np.arange(count)
    host[source[hanging]] = target[hanging]
    host = np.cumsum(host == np.arange(count))[host] - 1
    louvain = Louvain(
        shuffle_nodes=True, random_state=seed, return_probs=False, return_aggregate=False
    )
    return louvain.fit_predict(sparse.csr_matrix(_ties_between(host, source, target)))[host]


def circles(adjacency: sparse.csr_array, side: np.ndarray, seed: int) -> np.ndarray:
    """Each side's own communities. One that is most of its side is the camp, not a circle in it."""
    circle = np.arange(len(side))
    for members in (np.flatnonzero(side), np.flatnonzero(~side)):
        inside = adjacency[members][:, members]
        label = communities(inside, seed)
        volume = np.bincount(label, inside.sum(axis=1))
        minor = volume[label] <= volume.sum() / 2
        first_member = members[np.unique(label, return_index=True)[1]]
        circle[members[minor]] = first_member[label[minor]]
    return circle


def allied_sides(adjacency: sparse.csr_array, community: np.ndarray, seed: int) -> np.ndarray:
    """Group whole communities into two sides by the ties between them alone."""
    source, target = edge_ends(adjacency)
    between = community[source] != community[target]
    coarse = _ties_between(community, source[between], target[between])
    if not coarse.nnz:
        return np.zeros(len(community), bool)
    return settle(adjacency, spectral_axes(coarse, 1, seed)[community, 0] > 0)


def find_divides(adjacency: sparse.csr_array, seed: int) -> Divides:
    """Propose two large sides twice: the leading axis may only cut one community from the rest.

    If the graph is in several large pieces, those are the sides. Small pieces are left out.
    """
    piece = connected_components(adjacency, directed=False)[1]
    size = np.bincount(piece)
    large = (size >= SMALLEST_SIDE * len(piece)) & (size > 1)
    large[size.argmax()] = True
    nodes = np.flatnonzero(large[piece])
    kept = adjacency[nodes][:, nodes]
    community = communities(kept, seed)
    if large.sum() > 1:
        side = piece[nodes] == size.argmax()
        return Divides(nodes, community, (side, side))
    side, rival = spectral_sides(kept, seed), allied_sides(kept, community, seed)
    rival = rival if smaller_share(rival) >= SMALLEST_SIDE else side
    return Divides(nodes, community, (side, rival))


def _ties_between(group: np.ndarray, source: np.ndarray, target: np.ndarray) -> sparse.csr_array:
    count = int(group.max()) + 1
    ends = (group[source].astype(np.int32), group[target].astype(np.int32))
    return sparse.csr_array((np.ones(len(source)), ends), shape=(count, count))
