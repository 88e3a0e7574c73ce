"""Training labels: the clearest domain scores.

As in Rao et al., those in the middle train nothing.

>>> labels(np.array([-0.9, 0.1, np.nan, 0.8]), (-0.5, 0.5)).tolist()
[-1, 0, 0, 1]
"""

import numpy as np

# Rao et al. keep 30% of the accounts at each end, which is 60% of each of two equal poles.
CLEAREST = 0.6


def on_unit_scale(rating: np.ndarray) -> np.ndarray:
    """A user's own scale as −1 to +1 around its midpoint, unless it is signed already."""
    low, high = np.nanmin(rating), np.nanmax(rating)
    if low < 0 < high:
        return rating / max(-low, high, 1)
    return (2 * rating - low - high) / ((high - low) or 1)


def cut_offs(score: np.ndarray) -> tuple[float, float]:
    """Taken within each sign, so that no pro-science account is "anti" for being the least so."""
    low, high = (
        np.quantile(pole, 1 - CLEAREST) if len(pole) else np.inf
        for pole in (-score[score < 0], score[score > 0])
    )
    return -float(low), float(high)


def labels(score: np.ndarray, cuts: tuple[float, float]) -> np.ndarray:
    """−1 or +1 beyond the cut-offs, and 0 between them or without a score."""
    return (score >= cuts[1]).astype(np.int8) - (score <= cuts[0])
