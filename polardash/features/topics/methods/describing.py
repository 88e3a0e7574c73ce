"""What sets each topic apart: its terms, a name, and a typical text."""

import numpy as np
from scipy import sparse

from polardash.features.topics.methods.neighbours import membership
from polardash.methods.factors import unit_rows


def top_terms(
    counts: sparse.csr_array, topic: np.ndarray, most: int, weight: np.ndarray | None = None
) -> list[np.ndarray]:
    """Each topic's columns, by their part in its divergence from all texts.

    With a `weight` for each they are for a name, and being the topic's own counts twice over.
    `topic` is each text's, or −1. A term must be in two of the topic's texts, if any is.

    >>> counts = sparse.csr_array([[1, 1, 0], [1, 1, 0], [1, 0, 1], [1, 0, 1]])
    >>> top_terms(counts, np.array([0, 0, 1, 1]), 3)
    [array([1]), array([2])]
    """
    member, usual = membership(topic), counts.sum(axis=0) / max(counts.shape[0], 1)
    in_topic, found = sparse.csr_array(member.T @ counts), []
    in_topic.sort_indices()
    for row, texts in enumerate(member.sum(axis=0)):
        part = slice(*in_topic.indptr[row : row + 2])
        columns, uses = in_topic.indices[part], in_topic.data[part]
        lift = np.log(uses / texts / usual[columns])
        score = uses * lift if weight is None else uses * lift * np.abs(lift) * weight[columns]
        score[uses < min(2, uses.max(initial=0))] = 0
        order = np.argsort(-score, kind="stable")[:most]
        found.append(columns[order[score[order] > 1e-6]])
    return found


def typical(weighted: sparse.csr_array, topic: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` topics, the row of a TF-IDF matrix that is nearest its mean, or −1."""
    member = membership(topic)
    centres = unit_rows((member.T @ weighted).toarray())
    cosine = (weighted @ centres.T)[np.arange(len(topic)), topic]
    # A bare hashtag is near the mean too, but shows nothing.
    words = np.diff(weighted.indptr)
    cosine *= np.minimum(words / max(float(np.median(words)), 1), 1)
    best = np.full(count + 1, -1)
    order = np.argsort(cosine, kind="stable")
    best[topic[order]] = order
    return best[:-1]
