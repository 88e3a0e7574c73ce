"""Who did what and when. An item is whatever several accounts can share: a post, link or text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# The kinds of evidence.
REPOSTS, LINKS, REPLIES, TEXTS, RING = range(5)
# Longer than any conversation, in seconds, so that one number orders by item and then by time.
FOREVER = 2**34 - 1
_TIME_BITS = 36


@dataclass(frozen=True)
class Actions:
    """One action of each account on each item that two or more accounts share.

    Rows are in order of item and time, and times count from the first action. `activity` is how
    many items each account acted on, those that no other shared included.
    """

    post: np.ndarray
    account: np.ndarray
    item: np.ndarray
    time: np.ndarray
    kind: np.ndarray
    activity: np.ndarray

    def __len__(self) -> int:
        return len(self.post)

    @cached_property
    def place(self) -> np.ndarray:
        return place_of(self.item, self.time)

    @cached_property
    def total(self) -> int:
        return int(self.activity.sum())

    @cached_property
    def repeats(self) -> np.ndarray:
        """A mask of the accounts that share two items or more. No other can be in a group."""
        return np.diff(self._by_account[1]) >= 2

    @cached_property
    def repeater_count(self) -> int:
        return int(self.repeats.sum())

    @cached_property
    def popularity(self) -> np.ndarray:
        """How many accounts share each item."""
        return np.bincount(self.item)

    @cached_property
    def _by_account(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.sort(self.account.astype(np.int64) << 32 | np.arange(len(self)))
        counts = np.bincount(self.account, minlength=len(self.activity))
        return order.astype(np.int32), np.r_[0, np.cumsum(counts)]

    def rows_of(self, accounts: np.ndarray) -> np.ndarray:
        """The rows of these accounts, in order."""
        order, starts = self._by_account
        return np.sort(order[ranges(starts[accounts], starts[accounts + 1])])

    def rows_by_set(self, sets: np.ndarray, accounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The set and row of all these accounts' actions, in order. One may be in several sets."""
        order, starts = self._by_account
        first, last = starts[accounts], starts[accounts + 1]
        both = np.sort(np.repeat(sets, last - first) << 32 | order[ranges(first, last)])
        return both >> 32, both & 0xFFFFFFFF


def shared_actions(
    post: np.ndarray,
    account: np.ndarray,
    item: np.ndarray,
    time: np.ndarray,
    kind: np.ndarray,
    account_count: int,
    earliest: bool = False,
) -> Actions:
    """From one entry per post, in order of time. Items are any numbers from 0 up.

    Of an account's actions on one item a random one is kept, unless the `earliest` is asked for:
    the earliest of many would make the account look quick.
    """
    rng = np.random.default_rng(0)
    pair = item.astype(np.int64) * account_count + account
    order = np.argsort(pair, kind="stable")
    starts = starts_of(pair[order])
    one = order[
        starts if earliest else rng.integers(starts, np.r_[starts[1:], len(order)][: len(starts)])
    ]
    del pair, order, starts
    activity = np.bincount(account[one], minlength=account_count)
    shared = np.bincount(item[one]) >= 2
    rows = one[shared[item[one]]]
    number = (np.cumsum(shared, dtype=np.int32) - 1)[item[rows]]
    since = np.minimum(time[rows] - (time[0] if len(time) else 0), FOREVER)
    # Ties are shuffled, or accounts with like names would always seem to act side by side.
    shuffle = rng.permutation(len(rows))
    order = shuffle[np.argsort(place_of(number, since)[shuffle], kind="stable")]
    rows = rows[order]
    return Actions(post[rows], account[rows], number[order], since[order], kind[rows], activity)


def place_of(item: np.ndarray, time: np.ndarray) -> np.ndarray:
    """One number for both. Adding or taking up to FOREVER never reaches another item."""
    return (item.astype(np.int64) << _TIME_BITS) + time


def starts_of(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts.

    >>> starts_of(np.array([4, 4, 7, 9, 9])).tolist()
    [0, 2, 3]
    """
    return np.flatnonzero(np.r_[True, values[1:] != values[:-1]][: len(values)])


def ranges(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The ranges from each start to its stop, one after the other.

    >>> ranges(np.array([2, 9]), np.array([5, 10])).tolist()
    [2, 3, 4, 9]
    """
    lengths = stops - starts
    return np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
