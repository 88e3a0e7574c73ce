"""Communities that several runs agree on, and the same communities in another period.

Albanese et al. compared periods so. Here the same communities come back under other numbers:

>>> match(np.repeat([1, 2], 20), np.repeat([2, 1], 20))[[0, -1]].tolist()
[1, 2]
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from polardash.methods.community_detection import detect, number_by_size
from polardash.methods.graph import Graph, adjacency, edge_ends

RUNS, AGREEING_RUNS = 5, 4
# Two communities are one if they have this share (Jaccard) of their returning members in common.
LEAST_OVERLAP, FEWEST_SHARED = 0.2, 3
_MOST_MATCHED = 2000


@dataclass(frozen=True)
class Consensus:
    """Each node's community, numbered from 1 by falling size, and whether the runs agree on it."""

    label: np.ndarray
    steady: np.ndarray


def consensus(graph: Graph, method: str, resolution: float, seed: int) -> Consensus:
    folded, node = _without_leaves(graph) if method != "infomap" else (graph, slice(None))
    seeds = np.random.default_rng(seed).integers(2**30, size=RUNS).tolist()
    return agree(np.array([detect(folded, method, resolution, s).label[node] for s in seeds]))


def agree(runs: np.ndarray) -> Consensus:
    """Translate every run into the communities of the most typical one, and let them vote."""

    def translated(reference: np.ndarray) -> np.ndarray:
        return np.array([_overlap(run, reference).argmax(axis=1)[run] for run in runs])

    def typicality(reference: np.ndarray) -> float:
        overlaps = [_overlap(run, reference) for run in runs]
        return sum(o.max(axis=0).sum() + o.max(axis=1).sum() for o in overlaps)

    ballots = translated(max(runs, key=typicality))
    votes = np.array([(ballots == ballot).sum(axis=0) for ballot in ballots])
    winner = ballots[votes.argmax(axis=0), np.arange(ballots.shape[1])]
    return Consensus(number_by_size(winner), votes.max(axis=0) >= AGREEING_RUNS)


def match(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """`after` in the numbers of `before`, by Hungarian assignment. New communities count on.

    Both give each account's community, numbered by falling size, and 0 for the absent.
    """
    both = (before > 0) & (after > 0)
    number = np.zeros(after.max(initial=0) + 1, np.int32)
    if both.any():
        overlap = _overlap(before[both], after[both])
        shared = overlap[:_MOST_MATCHED, :_MOST_MATCHED].toarray()
        sizes = overlap.sum(axis=1)[:_MOST_MATCHED, None] + overlap.sum(axis=0)[:_MOST_MATCHED]
        shared[(shared < FEWEST_SHARED) | (shared < LEAST_OVERLAP * (sizes - shared) - 1e-9)] = 0
        old, new = linear_sum_assignment(shared, maximize=True)
        number[new] = old * (shared[old, new] > 0)
    fresh = np.flatnonzero(number[1:] == 0) + 1
    number[fresh] = before.max(initial=0) + 1 + np.arange(len(fresh))
    return number[after]


def _overlap(rows: np.ndarray, columns: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)))


def _without_leaves(graph: Graph) -> tuple[Graph, np.ndarray]:
    """Merge each node that has one neighbour into it, and give every node's new number.

    Modularity would put it there anyway, and in a repost graph most nodes are such leaves.
    """
    ties = adjacency(graph.weights)
    leaf = (np.diff(ties.indptr) == 1) & (graph.nodes > 2)
    host = np.where(leaf, ties.indices[ties.indptr[:-1]], np.arange(graph.nodes))
    node, count = (np.cumsum(~leaf, dtype=np.int32) - 1)[host], int((~leaf).sum())
    ends = tuple(node[end] for end in edge_ends(graph.weights))
    weights = sparse.csr_array((graph.weights.data, ends), (count, count))
    return Graph(graph.accounts[~leaf], weights, graph.directed), node
