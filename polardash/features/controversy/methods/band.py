"""A score beside the scores that chance gives.

>>> found = compare("rwc", Estimate(0.8, 0.0), np.array([0.1, 0.2, 0.3]))
>>> round(found.excess, 2), round(found.null_high, 2)
(0.6, 0.7)
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from polardash.features.controversy.methods.estimate import Estimate


@dataclass(frozen=True)
class Comparison:
    """`null_low` to `null_high` is where 95% of further draws should fall.

    `error` is the observed score's sampling error. The band is NaN with fewer than two draws.
    """

    name: str
    observed: float
    error: float
    null_mean: float
    null_low: float
    null_high: float
    excess: float
    draws: np.ndarray


def compare(name: str, observed: Estimate, draws: np.ndarray) -> Comparison:
    """Draws are few, so the band is Student's prediction interval rather than percentiles."""
    draws = draws[~np.isnan(draws)]
    count = len(draws)
    mean = float(draws.mean()) if count else np.nan
    margin = np.nan
    if count > 1:
        margin = float(stdtrit(count - 1, 0.975) * draws.std(ddof=1) * np.sqrt(1 + 1 / count))
    value, error = observed.value, observed.error
    return Comparison(name, value, error, mean, mean - margin, mean + margin, value - mean, draws)
