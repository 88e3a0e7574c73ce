"""Accounts that endorse one side in the first period and the other in the second."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from polardash.features.timeline.methods.structure import shuffled_within

# An account is judged on this many ties in each period, and two in three must agree.
FEWEST_TIES, MAJORITY = 2, 2 / 3
# The two leads must add up to those of the weakest clear case: 2–0, then 0–2.
LEAST_SWING = 2 * FEWEST_TIES
SHUFFLES, HALVINGS = 199, 10
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Switching:
    """Of the judged `accounts`. `ties` is accounts × period × side endorsed.

    `shuffled` has a row per draw that marks who switches once each account's ties are dealt out
    again between the periods. `halves` counts, over random halves of the first period alone, how
    often an account could be judged and how often it switched.
    """

    accounts: np.ndarray
    ties: np.ndarray
    shuffled: sparse.csr_array
    halves: np.ndarray

    @cached_property
    def switched(self) -> np.ndarray:
        return switches(self.ties)

    @cached_property
    def sides(self) -> np.ndarray:
        """Accounts × period: the clear side, or 0."""
        return clear_side(self.ties)


def clear_side(ties: np.ndarray) -> np.ndarray:
    """−1 or +1 along the last axis, and 0 for mixed ties."""
    first, second = ties[..., 0], ties[..., 1]
    clear = np.maximum(first, second) >= MAJORITY * (first + second) - _ROUNDING
    return (np.sign(second - first) * clear).astype(np.int8)


def can_judge(ties: np.ndarray) -> np.ndarray:
    return (ties.sum(axis=2) >= FEWEST_TIES).all(axis=1)


def switches(ties: np.ndarray) -> np.ndarray:
    """From accounts × period × side endorsed.

    >>> switches(np.array([[[2, 0], [0, 2]], [[2, 1], [0, 2]]])).tolist()
    [True, False]
    """
    swing = np.abs(ties[..., 1] - ties[..., 0]).sum(axis=1)
    return (
        can_judge(ties) & (clear_side(ties).prod(axis=1) < 0) & (swing >= LEAST_SWING - _ROUNDING)
    )


def find_switching(
    source: np.ndarray, endorsed: np.ndarray, weight: np.ndarray, period: np.ndarray, seed: int
) -> Switching:
    """Each row is a tie: who sent it, the side (±1) of its target, and its period (0 or 1)."""
    accounts, account = np.unique(source, return_inverse=True)
    right = endorsed > 0
    ties = _tally(account, period, right, weight, len(accounts))
    judged = can_judge(ties)
    random = np.random.default_rng(seed)

    # However its ties are dealt, an account can switch only if its lesser side can carry a period.
    fewest_rows = _tally(account, period, right, None, len(accounts)).sum(axis=2).min(axis=1)
    lightest_period = np.maximum(FEWEST_TIES, fewest_rows * weight.min(initial=np.inf))
    able = judged & (ties.sum(axis=1).min(axis=1) >= MAJORITY * lightest_period - _ROUNDING)
    rows = np.flatnonzero(able[account])
    rows = rows[np.argsort(account[rows], kind="stable")]
    who, place = (np.cumsum(able) - 1)[account[rows]], (np.cumsum(judged) - 1)[able]
    dealt, sides, weights = period[rows], right[rows], weight[rows]

    def switchers(periods: np.ndarray) -> np.ndarray:
        return place[switches(_tally(who, periods, sides, weights, len(place)))]

    draws = [switchers(dealt[shuffled_within(who, random)]) for _ in range(SHUFFLES)]
    marked, starts = np.concatenate(draws), np.cumsum([0, *map(len, draws)])
    shuffled = sparse.csr_array((np.ones(len(marked)), marked, starts), (SHUFFLES, judged.sum()))

    early = np.flatnonzero(judged[account] & (period == 0))
    member, halves = (np.cumsum(judged) - 1)[account[early]], np.zeros((2, judged.sum()))
    for _ in range(HALVINGS):
        half = random.integers(2, size=len(early))
        halved = _tally(member, half, right[early], weight[early], judged.sum())
        halves += can_judge(halved), switches(halved)
    return Switching(accounts[judged], ties[judged], shuffled, halves)


def _tally(
    account: np.ndarray,
    period: np.ndarray,
    right: np.ndarray,
    weight: np.ndarray | None,
    count: int,
) -> np.ndarray:
    return np.bincount(4 * account + 2 * period + right, weight, 4 * count).reshape(count, 2, 2)
