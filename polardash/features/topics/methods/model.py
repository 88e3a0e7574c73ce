"""From a texts × words matrix to topics: how many, their words, and each text's."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.methods import factors

TOP_WORDS = 10
COUNTS_TRIED = (*range(3, 13), 14, 16, 18, 20)
TEXTS_PER_TOPIC = 5
# A text fits no topic below this cosine with its nearest one.
LEAST_FIT = 0.05
# Another sample of the texts moves a model's merit by about this share.
_AS_GOOD = 0.05
FITTED_TEXTS, _MOST_WORDS = 15_000, 4000


@dataclass(frozen=True)
class Model:
    """`topic` is each text's row of `words`, or −1. `words` holds each topic's top columns.

    If it was fitted to a sample, `stability` is the share of texts that a second one places alike.
    """

    topic: np.ndarray
    words: list[np.ndarray]
    coherence: np.ndarray
    tried: dict[int, tuple[float, float, float]]
    stability: float


def modelled_words(counts: sparse.csr_array) -> np.ndarray:
    """The columns worth modelling: in several texts, but not in a large share of them."""
    texts = counts.shape[0]
    used = np.bincount(counts.indices, minlength=counts.shape[1])
    least, most = np.clip(texts // 200, 2, 5), max(0.15 * texts, min(0.6 * texts, 300))
    kept = np.flatnonzero((used >= least) & (used <= most))
    return np.sort(kept[np.argsort(-used[kept], kind="stable")[:_MOST_WORDS]])


def most_topics(counts: sparse.csr_array) -> int:
    return min(
        int(np.count_nonzero(np.diff(counts.indptr))) // TEXTS_PER_TOPIC, counts.shape[1] // 2
    )


def fit(counts: sparse.csr_array, method: str, count: int, seed: int) -> Model:
    """A `count` of 0 tries several, and keeps the best."""
    weighted = factors.tf_idf(counts)(counts)
    worded = _long_enough(counts)
    shuffled = np.random.default_rng(seed).permutation(worded)
    sample, second = np.sort(shuffled[:FITTED_TEXTS]), np.sort(shuffled[-FITTED_TEXTS:])
    factor, factored = (factors.lda, counts) if method == "lda" else (factors.nmf, weighted)
    fitted, texts_by_word = factored[sample], sparse.csr_array(counts[worded].T).sign()

    candidates = [n for n in COUNTS_TRIED if n <= most_topics(counts)] or [2]
    models, tried, sampled = {}, {}, weighted[sample]
    for number in [count] if count else candidates:
        weights = factor(fitted, number, seed)
        words = top_words(weights)
        scores = np.array([coherence(texts_by_word[columns]) for columns in words])
        models[number] = weights, words, scores
        nearest = (sampled @ factors.unit_rows(weights).T).max(axis=1)
        diversity = len(np.unique(np.concatenate(words))) / sum(map(len, words))
        tried[number] = float(scores.mean()), float(np.mean(nearest**2)), diversity
    weights, words, scores = models[best_count(tried)]

    fits = weighted @ factors.unit_rows(weights).T
    topic = (factors.lda_mixtures(counts, weights) if method == "lda" else fits).argmax(axis=1)
    topic[fits[np.arange(len(topic)), topic] < LEAST_FIT] = -1
    stability = np.nan
    if len(worded) > FITTED_TEXTS:
        again = factor(factored[second], len(weights), seed)
        stability = placed_alike(weighted[second], weights, again)
    return Model(topic, words, scores, tried, stability)


def _long_enough(counts: sparse.csr_array) -> np.ndarray:
    """The texts with half the usual words or more. Otherwise “Thank you!” would be a topic."""
    length = np.diff(counts.indptr)
    return np.flatnonzero(length >= np.median(length[length > 0]) / 2)


def placed_alike(weighted: sparse.csr_array, one: np.ndarray, other: np.ndarray) -> float:
    """The share of texts with the same nearest topic in two models, with topics paired off."""
    from scipy.optimize import linear_sum_assignment

    nearest = [(weighted @ factors.unit_rows(model).T).argmax(axis=1) for model in (one, other)]
    shared = sparse.coo_array((np.ones(weighted.shape[0]), nearest)).toarray()
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / shared.sum())


def best_count(tried: dict[int, tuple[float, float, float]]) -> int:
    """The fewest topics whose coherence × fit × diversity is about the highest.

    Coherence alone favours a few tight topics that leave most texts unexplained, which lowers the
    fit. Halves of one topic share their top words, which lowers the diversity.
    """
    merit = {count: math.prod(figures) for count, figures in tried.items()}
    best = max(merit.values())
    return min(count for count in merit if merit[count] >= best - _AS_GOOD * abs(best))


def top_words(weights: np.ndarray) -> list[np.ndarray]:
    """By weight times the topic's share of the word, so that words of every topic name none."""
    relevance = weights**2 / np.maximum(weights.sum(axis=0), 1e-12)
    order = np.argsort(-relevance, axis=1, kind="stable")[:, :TOP_WORDS]
    return [top[row[top] >= 1e-3 * row.max()] for top, row in zip(order, relevance, strict=True)]


def coherence(occurrences: sparse.csr_array) -> float:
    """Mean normalised pointwise mutual information over the pairs of rows (words × texts, 0 or 1).

    1 if the words always occur together, 0 if they are independent, and −1 if they never do.
    """
    if occurrences.shape[0] < 2:
        return 0.0
    together = (occurrences @ occurrences.T).toarray().astype(float) / occurrences.shape[1]
    first, second = np.triu_indices(len(together), 1)
    joint = np.clip(together[first, second], 1e-12, 1 - 1e-12)
    alone = np.maximum(together.diagonal(), 1e-12)
    information = np.log(joint / (alone[first] * alone[second]))
    return float(np.where(together[first, second] > 0, information / -np.log(joint), -1).mean())
