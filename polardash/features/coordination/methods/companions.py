"""Accounts that share more items than their activity and the items' popularity explain.

Like taste does that too, so these are only the candidates for the tests.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from polardash.features.coordination.methods.actions import Actions, starts_of
from polardash.features.coordination.methods.chance import at_least

_MOST_COMPANIONS = 30
# The pairs compared grow with the actions, never with the square of an item's popularity.
_PAIRS_PER_ACTION, _PAIRS_ANYWAY, _PAIRS_AT_ONCE = 40, 3_000_000, 4_000_000
_CROWD_SIZES = (4096, 2048, 1024, 512, 256, 128, 64, 32)


@dataclass(frozen=True)
class Companions:
    """Pairs of accounts, the lower number first. `crowd` is each action's, from `crowds`."""

    first: np.ndarray
    second: np.ndarray
    crowd: np.ndarray


def companions(actions: Actions) -> Companions:
    """The pairs so alike that an account would meet fewer than one such by chance."""
    crowd = crowds(actions)
    rows = np.flatnonzero(actions.repeats[actions.account])
    shape = (len(actions.activity), int(crowd.max(initial=0)) + 1)
    ones = np.ones(len(rows), np.int32)
    joined = sparse.csr_array((ones, (actions.account[rows], crowd[rows])), shape)
    members = sparse.csr_array(joined.T)
    # The chance that someone else's action falls in one of this account's crowds.
    reach = joined @ (np.bincount(crowd, minlength=shape[1]) - 1.0) / max(actions.total, 1)
    work = np.cumsum(joined @ np.diff(members.indptr).astype(np.int64))
    bounds = np.r_[starts_of(work // _PAIRS_AT_ONCE), shape[0]]
    pairs = [np.zeros(0, np.int64)]
    for start, stop in pairwise(bounds):
        overlap = (joined[start:stop] @ members).tocoo()
        repeated = (overlap.data >= 2) & (overlap.row + start != overlap.col)
        one, other = overlap.row[repeated] + start, overlap.col[repeated]
        pairs.append(_unlikeliest(actions, reach, one, other, overlap.data[repeated]))
    pair = np.unique(np.concatenate(pairs))
    return Companions(pair >> 32, pair & 0xFFFFFFFF, crowd)


def crowds(actions: Actions) -> np.ndarray:
    """Number the actions that are compared with each other: an item's, or a stretch of them.

    Only items too popular to compare all pairs are cut, into stretches of time.
    """
    repeats = actions.repeats[actions.account]
    count = np.bincount(actions.item, repeats).astype(np.int64)
    allowed = _PAIRS_PER_ACTION * int(count.sum()) + _PAIRS_ANYWAY
    size = next(size for size in _CROWD_SIZES if count @ np.minimum(count, size) <= allowed)
    count_or_one = np.maximum(count, 1)
    parts = -(-count_or_one // size)
    rank = np.maximum(np.cumsum(repeats) - 1 - (np.cumsum(count) - count)[actions.item], 0)
    part = rank * parts[actions.item] // count_or_one[actions.item]
    return ((np.cumsum(parts) - parts)[actions.item] + part).astype(np.int32)


def _unlikeliest(
    actions: Actions, reach: np.ndarray, one: np.ndarray, other: np.ndarray, shared: np.ndarray
) -> np.ndarray:
    """Each account's least likely companions, with both numbers packed into one."""
    level = 1 / max(actions.repeater_count, 1)
    # The first term of the tail is quick to compute, and rules out most pairs.
    expected = actions.activity[other] * reach[one]
    hopeful = (shared > 2) | (expected**2 < 8 * level)
    one, other, shared = one[hopeful], other[hopeful], shared[hopeful]
    p = at_least(shared, actions.activity[other], reach[one])
    order = np.flatnonzero(p <= level)
    order = order[np.lexsort((other[order], p[order], one[order]))]
    one, other = one[order].astype(np.int64), other[order].astype(np.int64)
    best = np.arange(len(one)) - np.searchsorted(one, one) < _MOST_COMPANIONS
    return (np.minimum(one, other) << 32 | np.maximum(one, other))[best]
