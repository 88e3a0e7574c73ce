"""Which thread each post is in, and who began it."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.core.dataset import NONE, REPLY, REPOST, Dataset


@dataclass(frozen=True)
class Threads:
    """`thread` has a number per post, or NONE. `starter` has an account per thread, or NONE.

    Threads are numbered in the order of their first posts, which are `first_post`.
    """

    thread: np.ndarray
    first_post: np.ndarray
    starter: np.ndarray

    def starter_of(self, posts: np.ndarray) -> np.ndarray:
        return np.append(self.starter, [NONE])[self.thread[posts]]


def threads_of(data: Dataset) -> Threads:
    """Posts are in one thread if the file says so, or if a chain of replies joins them."""
    posts, count = data.posts, len(data.posts)
    is_reply = posts.kind & REPLY > 0
    named = np.full(count, NONE)
    if "thread" in data.post_columns:
        named = data.post_columns["thread"].indices.fill_null(NONE).to_numpy()
    answered = np.flatnonzero(is_reply & (data.parents != NONE))
    orphans = np.flatnonzero(is_reply & (data.parents == NONE) & (named == NONE))
    absent = data.target_ids.take(orphans).dictionary_encode().indices.fill_null(NONE).to_numpy()
    written = np.flatnonzero(posts.kind != REPOST)
    links = [
        np.array([answered, data.parents[answered]]),
        _to_first_alike(written, named[written]),
        _to_first_alike(orphans, absent),
    ]
    one, other = np.concatenate(links, axis=1)
    joined = sparse.csr_array((np.ones(len(one), bool), (one, other)), shape=(count, count))
    _, part = connected_components(joined, directed=False)
    members = np.flatnonzero(np.bincount(part)[part] > 1)
    _, first, number = np.unique(part[members], return_index=True, return_inverse=True)
    thread = np.full(count, NONE, np.int32)
    thread[members] = number
    return Threads(thread, members[first], _starters(data, thread, len(first)))


def _to_first_alike(rows: np.ndarray, key: np.ndarray) -> np.ndarray:
    rows, key = rows[key != NONE], key[key != NONE]
    _, first, group = np.unique(key, return_index=True, return_inverse=True)
    return np.array([rows, rows[first][group]])


def _starters(data: Dataset, thread: np.ndarray, count: int) -> np.ndarray:
    """The author of the one post that answers none, or else whom most parentless replies name."""
    posts, starter = data.posts, np.full(count, NONE)
    is_reply = posts.kind & REPLY > 0
    tops = (thread != NONE) & (data.parents == NONE)
    orphans = np.flatnonzero(tops & is_reply & (posts.target != NONE))
    key = thread[orphans].astype(np.int64) * data.account_count + posts.target[orphans]
    named, times = np.unique(key, return_counts=True)
    where, whom = np.divmod(named, data.account_count)
    majority = 2 * times > np.bincount(thread[orphans], minlength=count)[where]
    starter[where[majority]] = whom[majority]
    openings = np.flatnonzero(tops & ~is_reply)
    only = openings[np.bincount(thread[openings], minlength=count)[thread[openings]] == 1]
    starter[thread[only]] = posts.author[only]
    return starter
