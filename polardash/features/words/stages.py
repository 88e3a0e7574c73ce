"""Stages that count words and hashtags."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.stage import stage
from polardash.features.camps.stages import Scores
from polardash.features.text.methods.tokens import Terms
from polardash.methods.counting import by_side

# Below this share of the texts, picking them out is quicker than multiplying the rest by zero.
_FEW_TEXTS = 0.4


@dataclass(frozen=True)
class WordCounts:
    """Two rows, one per side. `uses` counts every post, `distinct_uses` each text once."""

    uses: np.ndarray
    distinct_uses: np.ndarray
    posts: np.ndarray
    distinct_texts: np.ndarray


@stage("Counting words")
def word_counts(data: Dataset, terms: Terms, scores: Scores) -> WordCounts:
    copies = by_side(data.posts.text, scores.side[data.posts.author], len(data.texts))
    return count_words(terms, copies[:, ::2])


def count_words(terms: Terms, copies: np.ndarray) -> WordCounts:
    """Counts per spelling, from how often each side (columns) posted each text."""
    weights, texts = np.hstack([copies, copies > 0]), terms.counts
    used = np.flatnonzero(copies[:, 0] | copies[:, 1])
    if len(used) < _FEW_TEXTS * len(copies):
        weights, texts = weights[used], texts[used]
    counts = (texts.T @ weights).T.astype(np.int64)
    totals = np.array([column.sum() for column in weights.T])
    return WordCounts(counts[:2], counts[2:], totals[:2], totals[2:])
