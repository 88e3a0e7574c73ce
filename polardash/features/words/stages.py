"""The stage that counts each side's words, as Tien et al. did."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.stage import stage
from polardash.features.camps.stages import Scores
from polardash.features.text.methods.tokens import Terms
from polardash.methods.counting import by_side


@dataclass(frozen=True)
class WordCounts:
    """Two rows, one per side: each spelling's `uses` in all posts, and the posts of each text."""

    uses: np.ndarray
    copies: np.ndarray


@stage("Counting words")
def word_counts(data: Dataset, terms: Terms, scores: Scores | None = None) -> WordCounts:
    """Without sides, every account counts for the first."""
    side = scores.side if scores else np.full(data.account_count, -1, np.int8)
    copies = by_side(data.posts.text, side[data.posts.author], len(data.texts))[:, ::2]
    return WordCounts(terms.weighted_uses(copies).T.copy(), copies.T.copy())
