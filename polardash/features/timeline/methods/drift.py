"""How far accounts' domain scores move from one window to the next (Rao et al.)."""

from dataclasses import dataclass

import numpy as np

from polardash.features.text.methods.links import MINIMUM_LINKS
from polardash.features.timeline.methods.structure import share, shuffled_within

SHUFFLES = 20


@dataclass(frozen=True)
class Drift:
    """Mean absolute change on entering each window. Row 0 is observed, the others are shuffles."""

    cumulative: np.ndarray
    per_window: np.ndarray
    accounts: np.ndarray


def drift(
    window: np.ndarray,
    author: np.ndarray,
    links: np.ndarray,
    total: np.ndarray,
    count: int,
    seed: int,
) -> Drift:
    """Each row is a post with its number of rated links and the sum of their ratings.

    A step counts the accounts with links in both its windows. A shuffle deals each account's
    posts out again over the same windows, so that nothing but sampling noise moves its score.
    """
    rows = np.flatnonzero((links > 0) & (np.bincount(author, links)[author] >= MINIMUM_LINKS))
    rows = rows[np.argsort(author[rows], kind="stable")]  # So that a shuffle stays in the cache.
    author, links, total = author[rows], links[rows], total[rows]
    keys, visit = np.unique(author.astype(np.int64) * count + window[rows], return_inverse=True)
    account, at = np.divmod(keys, count)
    step = np.flatnonzero((np.diff(keys) == 1) & (np.diff(account) == 0)) + 1
    opening = np.searchsorted(account, account)

    def so_far(values: np.ndarray) -> np.ndarray:
        running = np.cumsum(values)
        return running - (running - values)[opening]

    def moves(order: np.ndarray) -> list[np.ndarray]:
        sums, counts = (np.bincount(visit, values[order]) for values in (total, links))
        scores = so_far(sums) / so_far(counts), sums / counts
        return [share(at[step], np.abs(s[step] - s[step - 1]), count) for s in scores]

    random = np.random.default_rng(seed)
    orders = [np.arange(len(rows)), *(shuffled_within(author, random) for _ in range(SHUFFLES))]
    cumulative, per_window = np.array([moves(order) for order in orders]).transpose(1, 0, 2)
    return Drift(cumulative, per_window, np.bincount(at[step], minlength=count))
