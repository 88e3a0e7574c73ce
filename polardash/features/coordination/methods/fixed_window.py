"""The rule that most papers use: so many shared items, each within so many seconds.

It takes no account of chance, and flags whatever is busy.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.features.coordination.methods.actions import FOREVER, Actions, ranges, starts_of
from polardash.features.coordination.methods.finding import FIXED_WINDOW, Finding

_PAIRS_AT_ONCE = 4_000_000


def groups_within(actions: Actions, window: int, repeats: int) -> list[Finding]:
    """The connected sets of accounts, two being tied if they meet on `repeats` items or more."""
    count = len(actions.activity)
    able = np.bincount(actions.account, minlength=count) >= repeats
    rows = np.flatnonzero(able[actions.account])
    account, place, reach = actions.account[rows], actions.place[rows], min(window, FOREVER)
    low, high = (
        np.searchsorted(place, place - reach),
        np.searchsorted(place, place + reach, "right"),
    )
    if repeats == 1:
        # One meeting is a tie, so the next in time are enough to connect them all.
        low, high = (np.clip(end, (at := np.arange(len(rows))) - 1, at + 2) for end in (low, high))
    by_account = np.argsort(account, kind="stable")
    batch = np.cumsum(np.bincount(account, high - low, count)) // _PAIRS_AT_ONCE
    label, counted = np.arange(count), np.zeros(len(rows), bool)
    for part in np.split(by_account, starts_of(batch[account[by_account]])[1:]):
        one, other = np.repeat(part, (high - low)[part]), ranges(low[part], high[part])
        two = account[one] != account[other]
        one, other = one[two], other[two]
        pair = account[one].astype(np.int64) * count + account[other]
        pairs, which, met = np.unique(pair, return_inverse=True, return_counts=True)
        counted[one[met[which] >= repeats]] = True
        ends = tuple(label[end] for end in np.divmod(pairs[met >= repeats], count))
        ties = sparse.coo_array((np.ones(len(ends[0]), bool), ends), shape=(count, count))
        label = connected_components(ties, directed=False)[1][label]
    rows = rows[counted]
    rows = rows[np.argsort(label[actions.account[rows]], kind="stable")]
    parts = np.split(rows, starts_of(label[actions.account[rows]]))[1:]
    return [_finding(actions, part, window) for part in parts]


def _finding(actions: Actions, rows: np.ndarray, window: int) -> Finding:
    members = np.unique(actions.account[rows])
    shared = actions.post[rows], actions.item[rows], actions.kind[rows]
    made = int(actions.activity[members].sum())
    return Finding(FIXED_WINDOW, members, *shared, len(rows), made, np.nan, np.nan, window)
