"""The stage that tells which texts say the same thing, and who wrote each."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.core.stage import stage
from polardash.features.text.copy_stages import Copies
from polardash.features.text.methods.breaking import as_mask
from polardash.features.text.stages import Terms
from polardash.methods.near_copies import LEAST_WORDS, near_copies


@dataclass(frozen=True)
class Origins:
    """Per distinct text: the first of its `family` of near-copies, and who wrote it."""

    family: np.ndarray
    writer: np.ndarray

    @property
    def originals(self) -> np.ndarray:
        return np.flatnonzero(self.family == np.arange(len(self.family))).astype(np.int32)

    def once_each(self, texts: np.ndarray) -> np.ndarray:
        """Of these texts, one per family."""
        chosen = np.full(len(self.family), NONE, np.int32)
        chosen[self.family[texts]] = texts
        return chosen[chosen != NONE]


@stage("Tracing texts to their writers")
def text_origins(data: Dataset, terms: Terms, text_copies: Copies) -> Origins:
    # A slogan is too short to be a near-copy, but is the same text with another link or mention.
    words = terms.by_word[:, ~as_mask(pc.starts_with(terms.words, "@"))]
    short = np.flatnonzero(np.diff(words.indptr) < LEAST_WORDS)
    family = text_copies.copy()
    family[short] = short[near_copies(words[short], least_words=1, likeness=1)]

    posts = data.posts
    # The last post assigned stands, so that is the earliest. Texts without a post go to account 0.
    passed_on = (posts.kind == REPOST) & (posts.target != NONE)
    writer = np.zeros(len(family) + 1, np.int32)
    writer[posts.text[::-1]] = np.where(passed_on, posts.target, posts.author)[::-1]
    return Origins(family, writer[:-1])
