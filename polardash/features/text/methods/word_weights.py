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
    from sklearn.feature_extraction.text import TfidfTransformer

    if counted is None:
        counted = ~as_mask(pc.starts_with(terms.words, "@"))
    rows, weigher = terms.by_word[texts], TfidfTransformer(sublinear_tf=True)
    if not len(texts):
        return rows
    # Set, not fitted: a fit would read every text again on each call.
    having = np.diff(terms.texts_by_word.indptr)
    weigher.idf_ = (1 + np.log((1 + terms.text_count) / (1 + having))) * counted
    rows = sparse.csr_array(weigher.transform(rows))
    rows.eliminate_zeros()
    return rows
