"""From single replies to pairs of accounts, which are the units of evidence in a debate.

>>> keys = pair_keys(np.array([1, 2, 1]), np.array([2, 1, 3]))
>>> (keys == keys[0]).tolist()
[True, True, False]
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

# A long exchange says more than one reply, but no single quarrel may decide the sides.
MOST_REPLIES = 10


@dataclass(frozen=True)
class Replies:
    """One entry per reply or signed tie. What is not known is −1, or a `sign` of 0."""

    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray
    sign: np.ndarray
    time: np.ndarray
    thread: np.ndarray
    starter: np.ndarray


@dataclass(frozen=True)
class Pairs:
    """Two accounts, of which `source` approached `target`, in `thread`.

    `to_starter` marks the pairs whose target began that thread.
    """

    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray
    sign: np.ndarray
    thread: np.ndarray
    to_starter: np.ndarray

    def __len__(self) -> int:
        return len(self.source)

    def where(self, keep: np.ndarray) -> "Pairs":
        return Pairs(*(column[keep] for column in vars(self).values()))

    def matrix(self, accounts: int) -> sparse.csr_array:
        """The weights, in both directions."""
        ends = np.r_[self.source, self.target], np.r_[self.target, self.source]
        return sparse.csr_array((np.tile(self.weight, 2), ends), shape=(accounts, accounts))


def pair_keys(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """One number for two accounts, whichever is the source."""
    return (np.minimum(source, target).astype(np.int64) << 32) + np.maximum(source, target)


def pair_up(replies: Replies, seed: int) -> Pairs:
    """Each pair once, in the direction of its first reply, or towards the thread's starter.

    A pair's sign is that of its ties' sum, and its weight counts in units of a usual tie.
    """
    key = pair_keys(replies.source, replies.target)
    # Without times the first reply is drawn by lot, since the order of rows follows the names.
    lot = np.random.default_rng(seed).permutation(len(key))
    order = lot[np.argsort(replies.time[lot], kind="stable")]
    _, first, pair = np.unique(key[order], return_index=True, return_inverse=True)
    first, weight = order[first], replies.weight[order]
    sign = np.sign(np.bincount(pair, weight * replies.sign[order]))
    unit = np.median(weight) if len(weight) else 1
    total = np.minimum(np.bincount(pair, weight) / unit, MOST_REPLIES).astype(np.float32)
    source, target, starter = replies.source[first], replies.target[first], replies.starter[first]
    turned = source == starter
    source, target = np.where(turned, target, source), np.where(turned, source, target)
    return Pairs(source, target, total, sign, replies.thread[first], target == starter)
