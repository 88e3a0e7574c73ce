"""Hashtags that are about the same thing as a given one (Garimella et al.).

>>> tags = sparse.csr_array([[1.0, 0, 1], [0, 1, 0]])
>>> int(related_tags(tags, words=sparse.csr_array(np.eye(2)))[0][0, 0])
2
"""

import numpy as np
from scipy import sparse

RELATED = 20
WORD_WEIGHT, TAG_WEIGHT = 0.3, 0.7


def related_tags(tags: sparse.csr_array, words: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Each hashtag's nearest ones, and their similarity, from texts × hashtags and texts × words.

    Similarity is by the words and hashtags that two occur with, less for a common hashtag.
    """
    by_tag = sparse.csr_array(tags.T)
    alike = WORD_WEIGHT * _cosines(by_tag @ words) + TAG_WEIGHT * _cosines(by_tag @ tags)
    alike /= 1 + np.log(np.maximum(tags.sum(axis=0), 1))
    np.fill_diagonal(alike, 0)
    nearest = np.argsort(-alike, axis=1, kind="stable")[:, :RELATED]
    return nearest, np.take_along_axis(alike, nearest, axis=1)


def _cosines(rows: sparse.csr_array) -> np.ndarray:
    products = (rows @ rows.T).toarray()
    length = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    return products / np.outer(length, length)
