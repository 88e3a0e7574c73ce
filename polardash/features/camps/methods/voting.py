"""Neighbours vote on each account's camp, under a degree-corrected block model.

A tie stays in its camp with one probability, the loyalty, and else goes anywhere. A neighbour in a
small camp is then the more telling, so a large camp cannot swallow a small one. Arrays of beliefs
have a row per camp. Labels count from 0, and −1 is unknown.
"""

import numpy as np
from scipy import sparse

from polardash.methods.graph import edge_ends

ROUNDS = 10
_LOYALTY_RANGE = (0.05, 0.9)
_TINY = 1e-6


def vote(
    ties: sparse.csr_array,
    label: np.ndarray,
    count: int,
    fixed: np.ndarray | None = None,
    rounds: int = ROUNDS,
) -> np.ndarray:
    """Each node's chance of being in each camp, starting from `label`. `fixed` nodes keep theirs.

    >>> path = sparse.csr_array(np.eye(4, k=1) + np.eye(4, k=-1))
    >>> start = np.array([0, -1, -1, 1])
    >>> vote(path, start, 2, fixed=start >= 0).argmax(axis=0).tolist()
    [0, 0, 1, 1]
    """
    degree, loyalty = ties.sum(axis=1), _loyalty(ties, label, count)
    start = _certain(label, count)
    belief = start.copy()
    belief[:, label < 0] = (start @ degree / (start @ degree).sum())[:, None]
    for _ in range(rounds):
        odds = _sum_over_neighbours(ties, _testimony(belief, degree, loyalty))
        odds += np.log(belief.mean(axis=1, keepdims=True) + _TINY)
        odds = np.exp(odds - odds.max(axis=0))
        # Half steps: whole ones oscillate between hubs and their audiences.
        belief = (belief + odds / odds.sum(axis=0)) / 2
        if fixed is not None:
            belief[:, fixed] = start[:, fixed]
    return belief


def placed_by_other_ties(ties: sparse.csr_array, label: np.ndarray, count: int) -> np.ndarray:
    """For each stored tie (u, v), the camp that u's other neighbours give it."""
    node, neighbour = edge_ends(ties)
    belief = _certain(label, count)
    testimony = _testimony(belief, ties.sum(axis=1), _loyalty(ties, label, count))
    odds = _sum_over_neighbours(ties, testimony) + np.log(belief.mean(axis=1)[:, None] + _TINY)
    best, placed = np.full(ties.nnz, -np.inf, np.float32), np.zeros(ties.nnz, np.int8)
    for camp in range(count):
        without = odds[camp][node] - ties.data * testimony[camp][neighbour]
        placed[without > best] = camp
        best = np.maximum(best, without)
    return placed


def between_groups(ties: sparse.csr_array, label: np.ndarray, count: int) -> np.ndarray:
    """The weight from each group (rows) to each. Ties with an unknown end are left out."""
    source, target = edge_ends(ties)
    cell = (label[source].astype(np.intp) + 1) * (count + 1) + label[target] + 1
    return np.bincount(cell, ties.data, (count + 1) ** 2).reshape(count + 1, -1)[1:, 1:]


def _certain(label: np.ndarray, count: int) -> np.ndarray:
    return (label == np.arange(count)[:, None]).astype(np.float32)


def _loyalty(ties: sparse.csr_array, label: np.ndarray, count: int) -> float:
    blocks = between_groups(ties, label, count)
    if not blocks.any():
        return _LOYALTY_RANGE[1]
    blocks /= blocks.sum()
    by_chance = blocks.sum(axis=1) @ blocks.sum(axis=1)
    return float(np.clip((blocks.trace() - by_chance) / (1 - by_chance + _TINY), *_LOYALTY_RANGE))


def _testimony(belief: np.ndarray, degree: np.ndarray, loyalty: float) -> np.ndarray:
    """The log-likelihood that a tie to each node adds to each camp."""
    share = (belief @ degree / degree.sum() + _TINY)[:, None]
    return np.log(belief * (loyalty / share) + (1 - loyalty))


def _sum_over_neighbours(ties: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
    return np.stack([ties @ row for row in rows])
