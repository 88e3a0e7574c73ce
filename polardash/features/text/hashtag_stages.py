"""The stage that indexes the hashtags."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.core.dataset import NONE, Dataset
from polardash.core.stage import stage
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stages import WordKinds
from polardash.features.text.word_kinds import HASHTAG

COLLECTION_TAG_SHARE = 0.6


_FEW_POSTS = 20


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
