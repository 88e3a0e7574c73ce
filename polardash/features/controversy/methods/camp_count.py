"""How many camps the data supports, who is in which, and how exposed they are to each other."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.features.camps.methods.divide import SEARCHES, find_divides
from polardash.features.camps.methods.separation import separation
from polardash.features.verdict.methods.judgement import Verdict, decide
from polardash.methods.laplacian import hubs, solve_laplacian
from polardash.methods.random_walk import HUBS

MOST_CAMPS = 8
SMALLEST_CAMP = 0.05
# Parts that mix more freely than this, against the first two sides, are factions of one camp.
MIXING_ALLOWED = 2.0


@dataclass(frozen=True)
class Camps:
    """Camps are numbered from the largest. A graph without a divide is one camp.

    `exposure[a, b]` is the chance that a walk from camp a first meets a hub of camp b.
    `depths` has the camp separation of each divide that was accepted.
    """

    count: int
    camp: np.ndarray
    sizes: np.ndarray
    exposure: np.ndarray
    depths: np.ndarray


def find_camps(adjacency: sparse.csr_array, seed: int = 0, whole: Verdict | None = None) -> Camps:
    """Divide the graph, then each part, for as long as hidden ties confirm the divide.

    `whole` is the verdict on the whole graph, if that is known already.
    """
    camp = np.zeros(adjacency.shape[0], int)
    depths: list[float] = []
    waiting = [np.arange(len(camp))]
    most_mixing = np.inf
    while waiting and len(depths) + 1 < MOST_CAMPS:
        members = waiting.pop(0)
        inside = adjacency[members][:, members]
        verdict = (
            whole if whole and not depths else decide(separation(inside, seed, quick=bool(depths)))
        )
        if verdict.reason not in ("camps", "weak"):
            continue
        found = find_divides(inside, seed)
        side = found.sides[SEARCHES.index(verdict.evidence.search)]
        parts = [members[found.nodes[side]], members[found.nodes[~side]]]
        mixing = _mixing(adjacency, *parts)
        if min(map(len, parts)) < SMALLEST_CAMP * len(camp) or mixing > most_mixing:
            continue
        if not depths:
            most_mixing = MIXING_ALLOWED * mixing
        depths.append(verdict.polarization)
        camp[members] = -1
        camp[parts[0]], camp[parts[1]] = 2 * len(depths) - 1, 2 * len(depths)
        waiting += parts
    camp = _by_size(_join_neighbours(adjacency, camp))
    sizes = np.bincount(camp)
    return Camps(len(sizes), camp, sizes, exposure(adjacency, camp), np.array(depths))


def exposure(adjacency: sparse.csr_array, camp: np.ndarray, hub_count: int = HUBS) -> np.ndarray:
    """Where walks from each camp (rows) end, among the hubs of all camps. Rows sum to one."""
    count = int(camp.max(initial=-1)) + 1
    degree = np.diff(adjacency.indptr)
    hub_of = np.full(len(camp), -1)
    for label in range(count):
        hub_of[hubs(degree, camp == label, hub_count)] = label
    # Walks start away from the hubs, unless a camp is nothing but its hub.
    starts = (hub_of < 0) | (np.bincount(camp)[camp] == 1)
    matrix = np.zeros((count, count))
    for label in range(1, count):
        ends_here = solve_laplacian(adjacency, np.where(hub_of < 0, np.nan, hub_of == label))
        matrix[:, label] = np.bincount(camp[starts], ends_here[starts]) / np.bincount(camp[starts])
    matrix[:, :1] = 1 - matrix.sum(axis=1, keepdims=True)
    return matrix.clip(0, 1)


def _mixing(adjacency: sparse.csr_array, one: np.ndarray, other: np.ndarray) -> float:
    """The ties between two groups, as a share of those that their degrees predict."""
    degree = np.diff(adjacency.indptr).astype(float)
    expected = degree[one].sum() * degree[other].sum() / degree.sum()
    return float(adjacency[one][:, other].nnz / expected)


def _join_neighbours(adjacency: sparse.csr_array, camp: np.ndarray) -> np.ndarray:
    """Nodes that an earlier cut stranded (−1) join the camp of most of their neighbours."""
    while len(stranded := np.flatnonzero(camp < 0)):
        votes = adjacency[stranded] @ (camp[:, None] == np.arange(camp.max() + 1))
        reached = votes.any(axis=1)
        if not reached.any():
            return np.where(camp < 0, camp.max(), camp)
        camp[stranded[reached]] = votes[reached].argmax(axis=1)
    return camp


def _by_size(camp: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-np.bincount(camp), kind="stable"))[camp]
