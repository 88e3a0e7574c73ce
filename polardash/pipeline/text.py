"""Stages that count words and hashtags."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.analysis.counting import by_side
from polardash.analysis.tokens import Terms
from polardash.dataset import NONE, Dataset
from polardash.pipeline.scores import Scores
from polardash.pipeline.stage import stage
from polardash.pipeline.vocabulary import HASHTAG, WordKinds

COLLECTION_TAG_SHARE = 0.6
_FEW_POSTS = 20
# Below this share of the texts, picking them out is quicker than multiplying the rest by zero.
_FEW_TEXTS = 0.4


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
