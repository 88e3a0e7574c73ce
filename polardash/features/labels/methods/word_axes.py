"""What the classifier reads: a text's words, and its place on latent-semantic axes.

The axes come from all the texts, so a few labels reach words that none of them contains.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.features.text.methods.tokens import Terms
from polardash.features.text.methods.word_weights import weighted_words
from polardash.methods.counting import marked
from polardash.methods.factors import unit_rows

_AXES, _MOST_WORDS, _MOST_TEXTS = 100, 20_000, 30_000


@dataclass(frozen=True)
class WordAxes:
    """`axes` has a row for each of `words`."""

    words: np.ndarray
    axes: np.ndarray

    def features(self, terms: Terms, texts: np.ndarray) -> sparse.csr_array:
        rows = _rows(terms, texts, self.words)
        return sparse.hstack([rows, unit_rows(rows @ self.axes)], format="csr")


def find_axes(terms: Terms, seed: int) -> WordAxes:
    """Over the commonest words. One that only one text has can teach nothing about another."""
    from sklearn.utils.extmath import randomized_svd

    having = np.diff(terms.texts_by_word.indptr)
    words = np.argsort(-having, kind="stable")[:_MOST_WORDS]
    words = np.sort(words[having[words] > 1])
    if not len(words):
        return WordAxes(words, np.zeros((0, 1), np.float32))
    texts = np.random.default_rng(seed).permutation(terms.text_count)[:_MOST_TEXTS]
    rows = _rows(terms, texts, words)
    _, _, axes = randomized_svd(rows, min(_AXES, *rows.shape), n_iter=2, random_state=seed)
    return WordAxes(words, axes.T)


def _rows(terms: Terms, texts: np.ndarray, words: np.ndarray) -> sparse.csr_array:
    return weighted_words(terms, texts, marked(words, len(terms.words)))[:, words]
