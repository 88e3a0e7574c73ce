"""The usual 95% interval, and which of many tests count (Benjamini and Hochberg).

>>> discoveries(np.array([0.001, 0.02, 0.04, 0.9]), 0.05).tolist()
[True, True, False, False]
"""

import numpy as np

# Standard errors from the middle of a 95% interval to its ends.
Z_95 = 1.96


def discoveries(p: np.ndarray, false_share: float) -> np.ndarray:
    """Which tests stand, if this share of those that do may be false. NaN is no test."""
    ordered = np.sort(p[~np.isnan(p)])
    passing = ordered[ordered * len(ordered) <= false_share * np.arange(1, len(ordered) + 1)]
    return p <= passing.max(initial=-1)


def adjusted(p: np.ndarray, tests: int) -> np.ndarray:
    """The lowest rate of false discoveries at which each counts. Tests not listed have p = 1."""
    order = np.argsort(p, kind="stable")
    rate = np.empty(len(p))
    rate[order] = np.minimum.accumulate((p[order] * tests / np.arange(1, len(p) + 1))[::-1])[::-1]
    return np.minimum(rate, 1)
