"""TF-IDF, and two ways to factor a documents × words matrix into topics × words: NMF and LDA.

>>> counts = sparse.csr_array([[1, 1, 0], [1, 0, 1]])
>>> tf_idf(counts)(counts).toarray().round(2).tolist()
[[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
"""

import warnings
from collections.abc import Callable

import numpy as np
from scipy import sparse

from polardash.methods.graph import edge_ends

_NMF_ROUNDS, _LDA_ROUNDS, _INFERENCE_ROUNDS = 60, 30, 15
# Dirichlet priors below 1: a short text has few topics, and a topic has few words.
TOPIC_PRIOR, WORD_PRIOR = 0.1, 0.05
_BATCH = 50_000

# The top words settle long before the loss does, so stopping early is no cause for alarm. Set once,
# because threads undo each other's `catch_warnings`.
warnings.filterwarnings("ignore", "Maximum number", module="sklearn.decomposition._nmf")


def tf_idf(
    fitted: sparse.csr_array, least: float = 0
) -> Callable[[sparse.csr_array], sparse.csr_array]:
    """A function that gives rows of length 1, in which a word's repeats count less and less.

    A word that is in every row of `fitted` has the `least` weight.
    """
    from sklearn.feature_extraction.text import TfidfTransformer

    model = TfidfTransformer(sublinear_tf=True).fit(fitted)
    model.idf_ = model.idf_ - 1 + least

    def weigh(counts: sparse.csr_array) -> sparse.csr_array:
        counts = counts.astype(np.float32)
        return sparse.csr_array(model.transform(counts)) if counts.shape[0] else counts

    return weigh


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def nmf(weighted: sparse.csr_array, count: int, seed: int) -> np.ndarray:
    """Non-negative factors of a TF-IDF matrix, each of length 1."""
    from sklearn.decomposition import NMF

    model = NMF(count, init="nndsvd", tol=1e-3, max_iter=_NMF_ROUNDS, random_state=seed)
    with np.errstate(all="ignore"):
        return unit_rows(np.nan_to_num(model.fit(weighted).components_))


def lda(counts: sparse.csr_array, count: int, seed: int) -> np.ndarray:
    """Each topic's Dirichlet parameters over the words, by variational Bayes.

    It starts from NMF, because on short texts a random start ends in a poor local optimum. All
    documents are updated at once, where scikit-learn loops over them in Python.
    """
    weighted = tf_idf(counts)(counts)
    start = nmf(weighted, count, seed)
    words, topics = start + start.mean(), weighted @ start.T + 0.01
    for _ in range(_LDA_ROUNDS):
        ratio = _unexplained(counts, topics, words)
        in_topic, in_document = words * (ratio.T @ topics).T, topics * (ratio @ words.T)
        words, topics = _expected(WORD_PRIOR + in_topic), _expected(TOPIC_PRIOR + in_document)
    return WORD_PRIOR + in_topic


def lda_mixtures(counts: sparse.csr_array, parameters: np.ndarray) -> np.ndarray:
    """Documents × topics: each document's expected share of each topic."""
    words, batches = _expected(parameters), []
    for start in range(0, max(counts.shape[0], 1), _BATCH):
        batch = counts[start : start + _BATCH]
        mixture = np.ones((batch.shape[0], len(words)), np.float32)
        for _ in range(_INFERENCE_ROUNDS):
            topics = _expected(mixture)
            mixture = TOPIC_PRIOR + topics * (_unexplained(batch, topics, words) @ words.T)
        batches.append(mixture / mixture.sum(axis=1, keepdims=True))
    return np.vstack(batches)


def _expected(dirichlet: np.ndarray) -> np.ndarray:
    """exp E[log p], row by row."""
    from scipy.special import digamma

    return np.exp(digamma(dirichlet) - digamma(dirichlet.sum(axis=1, keepdims=True)))


def _unexplained(
    counts: sparse.csr_array, topics: np.ndarray, words: np.ndarray
) -> sparse.csr_array:
    """Each count divided by the model's weight for it."""
    row, column = edge_ends(counts)
    modelled = np.einsum("ik,ik->i", topics[row], np.ascontiguousarray(words.T)[column])
    return sparse.csr_array((counts.data / (modelled + 1e-30), column, counts.indptr), counts.shape)
