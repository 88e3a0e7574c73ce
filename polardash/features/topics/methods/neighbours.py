"""Texts as vectors, and each one's nearest others."""

import numpy as np
from scipy import sparse

from polardash.methods.factors import unit_rows

AXES = 100
_ROWS_AT_ONCE = 1000


def latent_vectors(weighted: sparse.csr_array, seed: int) -> np.ndarray:
    """Latent semantic analysis: the rows of a TF-IDF matrix along its leading axes, of length 1."""
    from sklearn.utils.extmath import randomized_svd

    # As many axes as texts would only give the words back, and tell nothing of which go together.
    axes = max(2, min(AXES, min(weighted.shape) // 8))
    left, lengths, _ = randomized_svd(weighted, axes, n_iter=2, random_state=seed)
    return unit_rows(left * lengths)


def nearest(vectors: np.ndarray, count: int) -> np.ndarray:
    """For each row, the `count` other rows with which it has the highest cosine.

    >>> nearest(np.array([[1, 0], [0, 1], [0.8, 0.6]]), 1).ravel().tolist()
    [2, 2, 0]
    """
    count, found = min(count, len(vectors) - 1), []
    for first in range(0, len(vectors), _ROWS_AT_ONCE):
        cosine = vectors[first : first + _ROWS_AT_ONCE] @ vectors.T
        np.fill_diagonal(cosine[:, first:], -2)
        found.append(np.argpartition(cosine, -count, axis=1)[:, -count:].copy())
    return np.vstack(found)


def smoothed(vectors: np.ndarray, count: int = 15) -> np.ndarray:
    """Each row drawn towards its neighbours, which evens out its stray words."""
    near = nearest(vectors, min(count, max(1, len(vectors) // 10)))
    return unit_rows(vectors + vectors[near].mean(axis=1) * 3)


def with_context(rows: sparse.csr_array, thread: np.ndarray) -> sparse.csr_array:
    """Each row plus the mean of its thread's rows, of length 1. −1 is no thread.

    In a thread that keeps to a subject the mean is long, and in one that strays it is short.
    """
    from sklearn.preprocessing import normalize

    member = membership(thread)
    if not member.nnz:
        return rows
    means = sparse.csr_array((member / np.maximum(member.sum(axis=0), 1)).T @ rows)
    means.data[means.data < 0.02] = 0
    means.eliminate_zeros()
    return normalize(rows + 2 * member @ means)


def membership(label: np.ndarray) -> sparse.csr_array:
    """Rows × labels, 0 or 1. −1 is no label."""
    rows = np.flatnonzero(label >= 0)
    shape = (len(label), label.max(initial=0) + 1)
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, label[rows])), shape)
