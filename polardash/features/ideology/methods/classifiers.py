"""Ways to score accounts from labelled ones, after Rao et al.

A method takes a label per account (−1, +1, or 0 for none) and the accounts to score. It gives the
log-odds of +1 for each of those, or NaN where it has nothing to go on. Accounts that posted alike
share a row of features, and `row` gives each account's.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from polardash.methods import factors
from polardash.methods.logistic import fit_logistic
from polardash.methods.word_contrast import log_odds

Method = Callable[[np.ndarray, np.ndarray], np.ndarray]

SEED_TAGS, BAG_TAGS = 5, 100
LDA_TOPICS, LDA_LEAST_USERS, LDA_LARGEST_SHARE = 20, 10, 0.75
EMBEDDING_SIZE = 100
_STEPS = 20
FITTED_ACCOUNTS, _BATCH = 4000, 50_000


def distinct_rows(counts: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """The different rows, and each row's place among them. Most accounts pass on one popular text.

    >>> rows, place = distinct_rows(sparse.csr_array([[1, 0], [0, 2], [1, 0]]))
    >>> rows.shape[0], rows[place].toarray().tolist()
    (2, [[1, 0], [0, 2], [1, 0]])
    """
    key = counts @ np.random.default_rng(0).random(counts.shape[1])
    _, first, place = np.unique(key, return_index=True, return_inverse=True)
    return counts[first], place


def propagation(graph: sparse.csr_array) -> Method:
    """On a symmetric weighted graph: where a walk from the account first meets a labelled one."""
    step = (sparse.diags_array(1 / np.maximum(graph.sum(axis=1), 1e-12)) @ graph).astype(np.float32)

    def walk(seeds: np.ndarray, of_pole: np.ndarray) -> np.ndarray:
        reached = np.zeros(graph.shape[0], np.float32)
        for _ in range(_STEPS):
            reached[seeds] = of_pole
            reached = step @ reached
        return reached

    def score(label: np.ndarray, rows: np.ndarray) -> np.ndarray:
        seeds = np.flatnonzero(label)
        if len(np.unique(label[seeds])) < 2:
            return np.full(len(rows), np.nan)
        # One pole at a time: scipy multiplies two vectors twice as fast as one of two columns.
        low, high = (walk(seeds, label[seeds] == pole)[rows].astype(float) for pole in (-1, 1))
        doubt = np.where(low + high > 0, 0.05 * (low + high), np.nan)
        return np.log((high + doubt) / (low + doubt))

    return score


def hashtag_bag(tags: sparse.csr_array, row: np.ndarray) -> Method:
    """TF-IDF over the hashtags that go most with each pole's most distinctive ones."""

    def score(label: np.ndarray, rows: np.ndarray) -> np.ndarray:
        known = np.flatnonzero(label)
        used = tags[row[known]].sign()
        low, high = ((label[known] == pole) @ used for pole in (-1, 1))
        present = np.flatnonzero(low + high)
        if not len(present):
            return np.full(len(rows), np.nan)
        order = present[np.argsort(log_odds(low[present], high[present])[1], kind="stable")]
        together = used[:, np.r_[order[:SEED_TAGS], order[-SEED_TAGS:]]].sum(axis=1) @ used
        bag = present[np.argsort(-together[present], kind="stable")[:BAG_TAGS]]
        features = factors.tf_idf(used[:, bag])(tags[:, bag])
        return regression(features, np.diff(features.indptr) > 0, row)(label, rows)

    return score


def hashtag_lda(tags: sparse.csr_array, row: np.ndarray, seed: int) -> Method:
    """Each account's mix of 20 topics, with its hashtags as its document."""
    users = np.bincount(row) @ tags.sign()
    most = LDA_LARGEST_SHARE * np.count_nonzero(np.diff(tags.indptr)[row])
    tags = tags[:, np.flatnonzero((users >= LDA_LEAST_USERS) & (users <= most))]
    covered, sample = np.diff(tags.indptr) > 0, _fullest(tags)
    mixtures = np.zeros((tags.shape[0], count := min(LDA_TOPICS, *sample.shape)), np.float32)
    if count < 2:
        return regression(mixtures, np.zeros_like(covered), row)
    mixtures[covered] = factors.lda_mixtures(tags[covered], factors.lda(sample, count, seed))
    return regression(mixtures, covered, row)


def learnt_embedding(posted: sparse.csr_array, words: sparse.csr_array, seed: int) -> np.ndarray:
    """Latent semantic analysis of each account's words, from accounts × texts and texts × words."""
    from sklearn.utils.extmath import randomized_svd

    sample = _fullest(posted) @ words
    common = np.flatnonzero(np.bincount(sample.indices, minlength=sample.shape[1]) >= 3)
    size = min(EMBEDDING_SIZE, sample.shape[0], len(common))
    vectors = np.zeros((posted.shape[0], size), np.float32)
    if size:
        sample, words = sample[:, common], words[:, common]
        weigh = factors.tf_idf(sample, least=1)
        axes = randomized_svd(weigh(sample), size, n_iter=3, random_state=seed)[2]
        for start in range(0, len(vectors), _BATCH):
            batch = slice(start, start + _BATCH)
            vectors[batch] = factors.unit_rows(weigh(posted[batch] @ words) @ axes.T)
    return vectors


def regression(
    features: np.ndarray | sparse.csr_array, covered: np.ndarray, row: np.ndarray
) -> Method:
    """Logistic regression, for the accounts that have features."""

    def score(label: np.ndarray, rows: np.ndarray) -> np.ndarray:
        known = np.flatnonzero(label)
        known = known[covered[row[known]]]
        known = np.sort(np.random.default_rng(0).permutation(known)[:FITTED_ACCOUNTS])
        if len(set(label[known])) < 2:
            return np.full(len(rows), np.nan)
        model = fit_logistic(features[row[known]], label[known], penalty=1 / 3, max_iter=500)
        odds = features @ model.coef_[0].astype(np.float32) + model.intercept_[0]
        return np.where(covered, odds.astype(float), np.nan)[row[rows]]

    return score


def _fullest(counts: sparse.csr_array) -> sparse.csr_array:
    """The rows with most entries, which say most about what goes together."""
    entries = np.diff(counts.indptr)
    rows = np.argsort(-entries, kind="stable")[:FITTED_ACCOUNTS]
    return counts[rows[entries[rows] > 0]]
