"""Does one series move with another? Neighbouring windows are alike, which tests must allow for."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

FEWEST_WINDOWS = 8
FALSE_DISCOVERIES = 0.05


@dataclass(frozen=True)
class Association:
    """Spearman's correlation and its two-sided p. Both are NaN with too few windows."""

    rho: float
    p: float


def association(values: np.ndarray, other: np.ndarray) -> Association:
    """The t-test of the rank correlation, on the number of independent windows they are worth."""
    known = ~np.isnan(values + other)
    if known.sum() < FEWEST_WINDOWS:
        return Association(np.nan, np.nan)
    # Rounded, so that floating-point dust does not order equal values.
    y, x = (pd.Series(s[known].astype(float).round(12)).rank().to_numpy() for s in (values, other))
    y, x = y - y.mean(), x - x.mean()
    if not x.any():
        return Association(np.nan, np.nan)
    if not y.any():
        return Association(0.0, 1.0)
    rho = float(x @ y / np.sqrt((x @ x) * (y @ y)))
    memory = np.clip(_persistence(x) * _persistence(y - x * (x @ y) / (x @ x)), 0, 1)
    freedom = max(len(x) * (1 - memory) / (1 + memory) - 2, 1)
    t = abs(rho) * np.sqrt(freedom / max(1 - rho**2, 1e-12))
    return Association(rho, float(2 * stdtr(freedom, -t)))


def beyond_chance(values: np.ndarray, expected: np.ndarray, other: np.ndarray) -> Association:
    """An association that holds for the values, and also for their excess over the expected."""
    raw, excess = association(values, other), association(values - expected, other)
    if np.isnan(raw.p + excess.p):
        return Association(raw.rho, np.nan)
    return Association(raw.rho, max(raw.p, excess.p) if raw.rho * excess.rho > 0 else 1.0)


def discoveries(p: np.ndarray) -> np.ndarray:
    """Which of several tests stand after Benjamini and Hochberg's correction."""
    ordered = np.sort(p[~np.isnan(p)])
    passing = ordered[ordered * len(ordered) <= FALSE_DISCOVERIES * np.arange(1, len(ordered) + 1)]
    return p <= passing.max(initial=-1)


def _persistence(centred: np.ndarray) -> float:
    """The lag-one autocorrelation, corrected for running low in short series."""
    if centred @ centred < 1e-9:
        return 0.0
    r = centred[1:] @ centred[:-1] / (centred @ centred)
    return float(r + (1 + 4 * r) / len(centred))
