"""Texts as TF-IDF rows, for classifiers that should follow what is said and not to whom."""

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from polardash.features.text.methods.breaking import as_mask
from polardash.features.text.methods.tokens import Terms


def weighted_words(
    terms: Terms, texts: np.ndarray, counted: np.ndarray | None = None
) -> sparse.csr_array:
    """These texts × all words, in rows of length 1. Rarity is over all texts.

    `counted` masks the words, and by default has all but mentions.
    """
    if counted is None:
        counted = ~as_mask(pc.starts_with(terms.words, "@"))
    rarity = 1 + np.log((1 + terms.text_count) / (1 + np.diff(terms.texts_by_word.indptr)))
    rows = terms.by_word[texts]
    rows.data = (1 + np.log(rows.data)) * (rarity * counted).astype(np.float32)[rows.indices]
    rows.eliminate_zeros()
    rows.data /= np.repeat(np.sqrt((rows * rows).sum(axis=1)), np.diff(rows.indptr))
    return rows
