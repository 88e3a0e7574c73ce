"""Does one series move with another? Neighbouring windows are alike, which tests must allow for.

>>> round(association(np.arange(10.0) ** 2, np.arange(10.0)).rho, 2)
1.0
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr

FEWEST_WINDOWS = 8
FALSE_DISCOVERIES = 0.05


@dataclass(frozen=True)
class Association:
    """A correlation and its two-sided p. Both are NaN with too few windows."""

    rho: float
    p: float


def association(values: np.ndarray, other: np.ndarray, ranked: bool = True) -> Association:
    """The t-test of the correlation, on the number of independent windows that they are worth.

    `other` is always ranked. Where windows differ in spread, the larger standard error is taken.
    """
    known = ~np.isnan(values + other)
    if known.sum() < FEWEST_WINDOWS:
        return Association(np.nan, np.nan)
    # Rounded, so that floating-point dust does not order equal values.
    y, x = (pd.Series(series[known], dtype=float).round(12) for series in (values, other))
    if x.nunique() == 1:
        return Association(np.nan, np.nan)
    if y.nunique() == 1:
        return Association(0.0, 1.0)
    y, x = _unit(y.rank() if ranked else y), _unit(x.rank())
    rho = float(x @ y)
    residual = y - rho * x
    memory = np.clip(_persistence(x) * _persistence(residual), 0, 1)
    freedom = max(len(x) * (1 - memory) / (1 + memory) - 2, 1)
    spread = max(residual @ residual, len(x) * np.sum((x * residual) ** 2), 1e-12)
    return Association(rho, float(2 * stdtr(freedom, -abs(rho) * np.sqrt(freedom / spread))))


def excess_association(values: np.ndarray, expected: np.ndarray, other: np.ndarray) -> Association:
    """Not by rank: in small windows a rare thing usually falls short of its mean."""
    return association(values - expected, other, ranked=False)


def beyond_chance(values: np.ndarray, expected: np.ndarray, other: np.ndarray) -> Association:
    """An association that holds for the values, and also for their excess over the expected."""
    raw, excess = association(values, other), excess_association(values, expected, other)
    if np.isnan(raw.p + excess.p):
        return Association(raw.rho, np.nan)
    return Association(raw.rho, max(raw.p, excess.p) if raw.rho * excess.rho > 0 else 1.0)


def _unit(series: pd.Series) -> np.ndarray:
    centred = (series - series.mean()).to_numpy()
    return centred / np.linalg.norm(centred)


def _persistence(centred: np.ndarray) -> float:
    """The lag-one autocorrelation, corrected for running low in short series."""
    if centred @ centred < 1e-9:
        return 0.0
    r = centred[1:] @ centred[:-1] / (centred @ centred)
    return float(r + (1 + 4 * r) / len(centred))
