"""Texts that are the same or nearly the same, found without comparing every pair.

Min-hashes of each text's words propose pairs, and each proposed pair is then checked exactly.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.methods.counting import distinct

LEAST_WORDS, LEAST_LIKENESS = 5, 0.7
# A pair is proposed with probability 1 − (1 − likeness³)⁶: 0.92 at 0.7, and 0.99 at 0.8.
_BANDS, _HASHES_PER_BAND = 6, 3
_PAIRS_AT_ONCE = 200_000


def near_copies(
    words: sparse.csr_array, least_words: int = LEAST_WORDS, likeness: float = LEAST_LIKENESS
) -> np.ndarray:
    """For each row of texts × words, the first row that it is a copy of, which may be itself.

    Two texts are copies when `likeness` of all their distinct words are in both, and so is a copy
    of a copy. A text of fewer than `least_words` is too short to tell, and stands alone.

    >>> texts = np.array([[1, 1, 1, 1, 1, 1, 0], [0, 0, 1, 1, 0, 1, 1], [1, 1, 1, 1, 1, 0, 0]])
    >>> near_copies(sparse.csr_array(texts)).tolist()
    [0, 1, 0]
    """
    count = words.shape[0]
    rows = np.flatnonzero(np.diff(words.indptr) >= max(least_words, 1))
    if len(rows) < 2:
        return np.arange(count)
    used = words.astype(bool)[rows]
    first, second = _proposed_pairs(used)
    alike = _likeness(used, first, second) >= likeness
    ends = rows[first[alike]], rows[second[alike]]
    copies = sparse.coo_array((np.ones(alike.sum(), bool), ends), shape=(count, count))
    _, family = connected_components(copies, directed=False)
    _, first_row = np.unique(family, return_index=True)
    return first_row[family]


def _proposed_pairs(used: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Texts that agree on a whole band. Each is paired with the next, so the work stays linear."""
    rng = np.random.default_rng(0)
    columns = used.indices.astype(np.intp)
    bands = np.zeros((_BANDS, used.shape[0]), np.uint64)
    for band in bands:
        for _ in range(_HASHES_PER_BAND):
            hashes = rng.integers(2**32, size=used.shape[1], dtype=np.uint32)
            band *= np.uint64(0x9E3779B97F4A7C15)
            band += np.minimum.reduceat(hashes.take(columns), used.indptr[:-1])
    pairs = []
    for band, next_band in zip(bands, np.roll(bands, 1, axis=0), strict=True):
        # Common words put strangers in one bucket; a second band brings the copies in it together.
        order = np.argsort(band << np.uint64(24) | next_band % np.uint64(2**24 - 3), kind="stable")
        same = band[order[1:]] == band[order[:-1]]
        ends = order[:-1][same], order[1:][same]
        pairs.append(np.minimum(*ends) << 32 | np.maximum(*ends))
    proposed = distinct(np.concatenate(pairs))
    return proposed >> 32, proposed & 0xFFFFFFFF


def _likeness(used: sparse.csr_array, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The Jaccard index of each pair."""
    size, shared = np.diff(used.indptr), np.zeros(len(first))
    for start in range(0, len(first), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        shared[part] = np.diff(used[first[part]].multiply(used[second[part]]).indptr)
    return shared / (size[first] + size[second] - shared)
