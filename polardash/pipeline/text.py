"""Stages that count words by side."""

from dataclasses import dataclass

import numpy as np

from polardash.analysis.tokens import Terms
from polardash.dataset import NONE, Dataset
from polardash.pipeline.scores import Scores
from polardash.pipeline.stage import stage
from polardash.pipeline.vocabulary import WordKinds


@dataclass(frozen=True)
class WordCounts:
    """Two rows, one per side. `uses` counts every post, `distinct_uses` each text once."""

    uses: np.ndarray
    distinct_uses: np.ndarray
    posts: np.ndarray
    distinct_texts: np.ndarray


@stage("Counting words")
def word_counts(data: Dataset, terms: Terms, word_kinds: WordKinds, scores: Scores) -> WordCounts:
    return count_words(data, terms, scores.side, np.arange(len(data.posts)))


def count_words(data: Dataset, terms: Terms, side: np.ndarray, posts: np.ndarray) -> WordCounts:
    """Counts per spelling, over the given post numbers."""
    text, author_side = data.posts.text[posts], side[data.posts.author[posts]]
    copies = np.array(
        [
            np.bincount(
                text[(author_side == pole) & (text != NONE)], minlength=terms.counts.shape[0]
            )
            for pole in (-1, 1)
        ]
    )
    counts = np.vstack([copies, copies > 0]).astype(float) @ terms.counts
    counts = np.rint(counts).astype(np.int64)
    return WordCounts(counts[:2], counts[2:], copies.sum(axis=1), np.count_nonzero(copies, axis=1))
