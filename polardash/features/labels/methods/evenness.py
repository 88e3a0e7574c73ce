"""Whether some posts could be a random sample of all."""

import numpy as np
from scipy.special import bdtr, bdtrc

# One random sample in a thousand is doubted.
_LEVEL = 0.001
_SMALLEST_RATIO = 1.25


def is_uneven(among_chosen: np.ndarray, among_all: np.ndarray, chosen: int, total: int) -> bool:
    """The arrays count the posts that have each trait, such as a word, a camp or a period.

    True if a trait is clearly commoner or rarer among the chosen, by a binomial test that allows
    for the number of traits.

    >>> [is_uneven(np.array([n]), np.array([500]), 100, 1000) for n in (55, 90)]
    [False, True]
    """
    seen, rate = among_chosen.astype(int), among_all / total
    expected = rate * chosen
    more = np.where(seen > 0, bdtrc(np.maximum(seen - 1, 0), chosen, rate), 1)
    tail = np.minimum(more, bdtr(seen, chosen, rate))
    differs = (seen > _SMALLEST_RATIO * expected) | (expected > _SMALLEST_RATIO * seen)
    return bool(np.any(differs & (2 * tail * len(tail) < _LEVEL)))
