"""How far something other than opinion keeps each two camps apart, from 0 (not) to 1 (wholly).

Each function gives a camps × camps matrix, NaN where a camp has too little to go by. Both camps of
a pair weigh the same, so that the result does not depend on their sizes.
"""

import numpy as np
from scipy import sparse

FEWEST_PER_CAMP = 20
# A thread of two or three accounts is of one camp by chance.
FEWEST_PER_GROUP = 5
_CUTS_IN_TIME = 50


def apart_by_group(camp: np.ndarray, group: np.ndarray, count: int) -> np.ndarray:
    """Of the meetings between two camps, the share that is lost if accounts meet only in a group.

    There is one entry per account and group, such as a language or a thread. This is Goodman and
    Kruskal's tau. Most of a camp's entries must be in groups that are large enough.

    >>> camp = np.repeat([0, 1], 40)
    >>> [float(apart_by_group(camp, group, 2)[0, 1]) for group in (camp, np.arange(80) % 2)]
    [1.0, 0.0]
    """
    group = np.unique(group, return_inverse=True)[1]
    table = sparse.csr_array((np.ones(len(camp)), (group, camp)), (len(group) + 1, count))
    kept = table[table.sum(axis=1) >= FEWEST_PER_GROUP].toarray()
    return _tau(kept * (2 * kept.sum(axis=0) >= table.sum(axis=0)))


def apart_in_time(camp: np.ndarray, time: np.ndarray, count: int) -> np.ndarray:
    """Like `apart_by_group`, for the best cut into a time before and a time after."""
    cuts = np.unique(np.quantile(time, np.linspace(0, 1, _CUTS_IN_TIME))) if len(time) else [0]
    cell = np.searchsorted(cuts, time) * count + camp
    before = np.bincount(cell, minlength=len(cuts) * count).reshape(-1, count).cumsum(axis=0)
    return np.max([_tau(np.array([row, before[-1] - row])) for row in before], axis=0)


def apart_by_words(used: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """One less the cosine between the camps' words. `used[c, w]` of camp c's `texts` have word w.

    A text is not compared with itself, or a camp with few texts would seem far from all others.
    """
    shared = used @ used.T.astype(float) - np.diag(used.sum(axis=1))
    shared /= np.maximum(np.outer(texts, texts) - np.diag(texts), 1)
    length = np.sqrt(shared.diagonal())
    length = np.where((texts >= FEWEST_PER_CAMP) & (length > 0), length, np.nan)
    return (1 - shared / np.outer(length, length)).clip(0, 1)


def _tau(table: np.ndarray) -> np.ndarray:
    total = table.sum(axis=0)
    share = table / np.where(total >= FEWEST_PER_CAMP, total, np.nan)
    one, other = share[:, :, None], share[:, None, :]
    meetings = (2 * one * other / np.maximum(one + other, 1e-12)).sum(axis=0)
    return np.where(np.minimum.outer(total, total) >= FEWEST_PER_CAMP, 1 - meetings, np.nan)
