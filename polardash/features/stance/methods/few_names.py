"""Sides from a few named accounts: the names choose among the splits that the words show.

Six accounts are too few to train a classifier on, but enough to tell one split from a few rivals.
"""

import numpy as np
from scipy.special import expit, softmax

from polardash.features.stance.methods.splits import Splits

# Log-odds per standard deviation from a split's divide.
SLOPE = 3.0
# The chance that a named account writes like the other side.
_ODD_ONE = 0.02
# Log-odds in favour of a split per unit of merit.
_PREFERENCE = 15.0


def from_names(splits: Splits, named: np.ndarray, pole: np.ndarray) -> np.ndarray:
    """Each account's chance of being on side +1. A named account's rests on the other names.

    >>> splits = Splits(np.array([[-1, -1], [-1, 1], [1, -1], [1, 1], [1, -1]]), np.zeros(2))
    >>> float(from_names(splits, np.arange(4), np.array([-1, -1, 1, 1]))[4].round(2))
    0.95
    """
    scores = np.c_[splits.scores, -splits.scores]
    chance = expit(SLOPE * scores)
    fits = np.where(pole[:, None] > 0, chance[named], 1 - chance[named])
    evidence = np.log(_ODD_ONE + (1 - 2 * _ODD_ONE) * fits)
    support = evidence.sum(axis=0) + _PREFERENCE * np.tile(splits.merit, 2)
    placed = chance @ softmax(support)
    placed[named] = (chance[named] * softmax(support - evidence, axis=1)).sum(axis=1)
    return placed
