"""A rate of switching beside the rates that the same rule finds once time is shuffled.

>>> rate = against_many(switched=20, judged=100, draws=np.full(199, 5))
>>> rate.observed, rate.noise, rate.is_real
(0.2, 0.05, True)
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

SIGNIFICANCE = 0.01
# A lower rate is a handful of odd cases, however sure the test is of them.
RARE_BELOW = 0.01


@dataclass(frozen=True)
class Rate:
    """`low` to `high` is where noise alone nearly always puts the rate. Beyond it, it is real."""

    switched: int
    judged: int
    noise: float
    low: float
    high: float
    p: float

    @property
    def observed(self) -> float:
        return self.switched / self.judged

    @property
    def is_real(self) -> bool:
        return self.p <= SIGNIFICANCE

    @property
    def is_rare(self) -> bool:
        return self.observed < RARE_BELOW


def against_many(switched: int, judged: int, draws: np.ndarray) -> Rate:
    """A permutation test. `draws` counts the switchers among the same accounts."""
    low, high = np.quantile(draws / judged, [SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2])
    p = (1 + (draws >= switched).sum()) / (1 + len(draws))
    return Rate(switched, judged, float(draws.mean() / judged), float(low), float(high), float(p))


def against_few(switched: int, judged: int, draws: np.ndarray, draws_judged: np.ndarray) -> Rate:
    """For draws too costly to take many of.

    Clustering moves accounts in groups, so the variance is taken as twice the binomial one, or
    as the variance between the draws if that is more.
    """
    usable = draws_judged > 0
    if not usable.any():
        return Rate(switched, judged, np.nan, np.nan, np.nan, np.nan)
    noise, rates = draws.sum() / draws_judged.sum(), draws[usable] / draws_judged[usable]
    pooled = (switched + draws.sum() + 1) / (judged + draws_judged.sum() + 2)
    variance = 2 * pooled * (1 - pooled) * (1 / judged + 1 / draws_judged.sum())
    if len(rates) > 1:
        variance = max(variance, rates.var(ddof=1) * (1 + 1 / len(rates)))
    margin, p = (
        ndtri(1 - SIGNIFICANCE) * variance**0.5,
        ndtr((noise - switched / judged) / variance**0.5),
    )
    low, high = np.clip([noise - margin, noise + margin], 0, 1)
    return Rate(switched, judged, float(noise), float(low), float(high), float(p))
