"""How differently groups of authors write about one subject.

Only pairs of different authors are compared, so the measure does not grow as the data shrinks,
and the style that marks a camp on every subject weighs little beside the subject's own words.
"""

import numpy as np
from scipy import sparse
from scipy.special import stdtrit


def wording_gap(authors: sparse.csr_array, group: np.ndarray) -> tuple[float, float, float]:
    """1 − the likeness of authors across groups ÷ that within them, and a jackknife 95% interval.

    `authors` has rows of length 1. `group` runs from 0, with at least three authors in each.
    With more than two groups, the pairs of groups are averaged by their sizes.

    >>> same, apart = np.ones((6, 1)), np.repeat(np.eye(2), 3, axis=0)
    >>> [wording_gap(sparse.csr_array(rows), np.arange(6) // 3)[0] for rows in (same, apart)]
    [0.0, 1.0]
    """
    member = np.eye(group.max() + 1)[group]
    # Each author's summed likeness to the other authors of each group.
    likeness = authors @ (authors.T @ member) - member
    totals, sizes = member.T @ likeness, member.sum(axis=0)
    gap = _gap(totals, sizes)
    own = member[:, :, None] * likeness[:, None, :]
    without_each = _gap(totals - own - own.transpose(0, 2, 1), sizes - member)
    reach = stdtrit(sizes.min() - 1, 0.975) * np.sqrt((len(group) - 1) * without_each.var())
    value, low, high = np.clip([gap, gap - reach, gap + reach], 0, 1).tolist()
    return value, low, high


def _gap(totals: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """NaN where the authors of a group have no word in common."""
    same = np.eye(sizes.shape[-1])
    pairs = sizes[..., :, None] * (sizes[..., None, :] - same)
    mean = totals / pairs
    within = np.diagonal(mean, axis1=-2, axis2=-1)
    within = np.where(within > 1e-9, within, np.nan)
    apart = 1 - mean / np.sqrt(within[..., :, None] * within[..., None, :])
    across = pairs * (1 - same)
    return (apart * across).sum(axis=(-2, -1)) / across.sum(axis=(-2, -1))
