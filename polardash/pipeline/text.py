"""Stages that count words and hashtags."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.analysis.tokens import Terms
from polardash.dataset import NONE, Dataset
from polardash.pipeline.scores import Scores
from polardash.pipeline.stage import stage
from polardash.pipeline.vocabulary import HASHTAG, WordKinds

COLLECTION_TAG_SHARE = 0.6
_FEW_POSTS = 20


@dataclass(frozen=True)
class WordCounts:
    """Two rows, one per side. `uses` counts every post, `distinct_uses` each text once."""

    uses: np.ndarray
    distinct_uses: np.ndarray
    posts: np.ndarray
    distinct_texts: np.ndarray


@dataclass(frozen=True)
class Hashtags:
    """`used` is texts × hashtags, 0 or 1. `word` is each hashtag's place among the Terms' words."""

    used: sparse.csr_array
    word: np.ndarray


@stage("Indexing hashtags")
def hashtags(data: Dataset, terms: Terms, word_kinds: WordKinds) -> Hashtags:
    """All but the tag that the data was collected by, which most posts carry."""
    word = np.flatnonzero(word_kinds.kind == HASHTAG)
    used = terms.by_word[:, word].sign()
    text = data.posts.text[data.posts.text != NONE]
    posts = np.bincount(text, minlength=used.shape[0]) @ used
    telling = (posts <= COLLECTION_TAG_SHARE * len(text)) | (len(text) < _FEW_POSTS)
    return Hashtags(used[:, telling], word[telling])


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
