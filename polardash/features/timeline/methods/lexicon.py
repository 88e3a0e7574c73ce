"""How far apart the sides' vocabularies are in each window, on samples of one size.

From Garimella et al.'s study of collective attention. Two lists with no word in common:

>>> float(divergence(np.array([0, 1]), np.array([2, 3]))[0])
1.0
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import entr

from polardash.features.timeline.methods.structure import rows_by_window

FEWEST_WORDS, MOST_WORDS = 100, 3000
# The sample is as large as nine in ten of the usable windows can give.
_SIZE_QUANTILE = 0.1
_REPEATS = 5


@dataclass(frozen=True)
class Lexicon:
    """In bits per window. `floor` is the distance when the texts are dealt to the sides by lot."""

    distance: np.ndarray
    floor: np.ndarray
    entropy: np.ndarray
    words: int


def divergence(first: np.ndarray, second: np.ndarray) -> tuple[float, float, float]:
    """The Jensen–Shannon divergence of two equally long lists of words, and each one's entropy."""
    pooled, one, other = (
        float(entr(np.unique(words, return_counts=True)[1] / len(words)).sum() / np.log(2))
        for words in (np.r_[first, second], first, second)
    )
    return pooled - (one + other) / 2, one, other


def lexicon_by_window(
    counts: sparse.csr_array, window: np.ndarray, side: np.ndarray, count: int, seed: int
) -> Lexicon:
    """`counts` is texts × words, and each text has a window and a side.

    Whole texts are drawn. Drawing single words would take them from more texts in busy windows,
    which makes the sides look closer there.
    """
    random = np.random.default_rng(seed)
    tokens = np.repeat(counts.indices, counts.data.astype(np.intp))
    length = counts.sum(axis=1).astype(np.intp)
    start = np.cumsum(length) - length
    stock = np.minimum(*(np.bincount(window, length * (side == pole), count) for pole in (-1, 1)))
    usable = stock[stock >= FEWEST_WORDS]
    size = (
        int(min(np.quantile(usable, _SIZE_QUANTILE), MOST_WORDS)) if len(usable) else FEWEST_WORDS
    )

    def take(texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first `size` words of these texts, and the texts left over."""
        used = np.searchsorted(np.cumsum(length[texts]), size) + 1
        lengths = length[texts[:used]]
        offset = np.repeat(start[texts[:used]] - np.cumsum(lengths) + lengths, lengths)
        return tokens[offset + np.arange(len(offset))][:size], texts[used:]

    found = np.full((count, _REPEATS, 4), np.nan)
    for place, rows in enumerate(rows_by_window(window, count)):
        for repeat in range(_REPEATS if stock[place] >= size else 0):
            texts = random.permutation(rows)
            own = [take(texts[side[texts] == pole])[0] for pole in (-1, 1)]
            one, rest = take(texts)
            other = take(rest)[0]
            floor = divergence(one[: len(other)], other)[0] if len(other) else np.nan
            found[place, repeat] = (*divergence(*own), floor)
    distance, first, second, floors = found.mean(axis=1).T
    return Lexicon(distance, floors, np.array([first, second]), size)
