"""The rule that most papers use: so many shared items, each within so many seconds.

It takes no account of chance, and flags whatever is busy.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.errors import Unavailable
from polardash.features.coordination.methods.actions import FOREVER, Actions, ranges, starts_of
from polardash.features.coordination.methods.finding import FIXED_WINDOW, Finding

_PAIRS_AT_ONCE = 4_000_000
_MOST_PAIRS, _MORE_PER_ACTION = 100_000_000, 100


def groups_within(actions: Actions, window: int, repeats: int) -> list[Finding]:
    """The connected sets of accounts, two being tied if they meet on `repeats` items or more."""
    count = len(actions.activity)
    able = np.bincount(actions.account, minlength=count) >= repeats
    rows = np.flatnonzero(able[actions.account])
    if not len(rows):
        return []
    account, place, reach = actions.account[rows], actions.place[rows], min(window, FOREVER)
    if repeats == 1:
        meetings = _neighbours(place, reach)
    else:
        meetings = _repeated(account, actions.item[rows], place, reach, repeats, count)
    label, counted = np.arange(count), np.zeros(len(rows), bool)
    for one, other in meetings:
        counted[one] = counted[other] = True
        ends = label[account[one]], label[account[other]]
        ties = sparse.coo_array((np.ones(len(one), bool), ends), shape=(count, count))
        label = connected_components(ties, directed=False)[1][label]
    rows = rows[counted]
    rows = rows[np.argsort(label[actions.account[rows]], kind="stable")]
    parts = np.split(rows, starts_of(label[actions.account[rows]]))[1:]
    return [_finding(actions, part, window) for part in parts]


def _neighbours(place: np.ndarray, reach: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Where one meeting is a tie, each action's next is enough to connect them all."""
    one = np.flatnonzero(np.diff(place) <= reach)
    yield one, one + 1


def _repeated(
    account: np.ndarray, item: np.ndarray, place: np.ndarray, reach: int, repeats: int, count: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows of the meetings of pairs that meet often enough, a batch at a time.

    Such a pair also meets outside an account's most crowded action. So that one is only looked up
    for the pairs found elsewhere, and a viral post's pairs are never listed.
    """
    low, high = (
        np.searchsorted(place, place - reach),
        np.searchsorted(place, place + reach, "right"),
    )
    order = np.lexsort((low - high, account))
    first = starts_of(account[order])
    crowded = np.zeros(count, np.int64)
    crowded[account[order[first]]] = order[first]
    order = np.delete(order, first)
    work = np.cumsum(np.bincount(account[order], (high - low)[order], count))
    if work[-1] > _MOST_PAIRS + _MORE_PER_ACTION * len(account):
        raise Unavailable("This rule ties too many accounts to list. Choose a shorter window.")
    key = item.astype(np.int64) * count + account
    by_key = np.argsort(key)
    for part in np.split(order, starts_of((work // _PAIRS_AT_ONCE)[account[order]])[1:]):
        one, other = np.repeat(part, (high - low)[part]), ranges(low[part], high[part])
        two = account[one] != account[other]
        one, other = one[two], other[two]
        pair = account[one].astype(np.int64) * count + account[other]
        pairs, which, met = np.unique(pair, return_inverse=True, return_counts=True)
        mine, partner = crowded[pairs // count], pairs % count
        wanted = item[mine].astype(np.int64) * count + partner
        theirs = by_key[np.minimum(np.searchsorted(key, wanted, sorter=by_key), len(key) - 1)]
        also = (key[theirs] == wanted) & (np.abs(place[theirs] - place[mine]) <= reach)
        tied = met + also >= repeats
        yield (
            np.r_[one[tied[which]], mine[tied & also]],
            np.r_[other[tied[which]], theirs[tied & also]],
        )


def _finding(actions: Actions, rows: np.ndarray, window: int) -> Finding:
    members = np.unique(actions.account[rows])
    shared = actions.post[rows], actions.item[rows], actions.kind[rows]
    made = int(actions.activity[members].sum())
    return Finding(FIXED_WINDOW, members, *shared, len(rows), made, np.nan, np.nan, window)
