"""Topics as groups of neighbouring texts.

Leiden divides the graph of nearest neighbours too finely, so groups with much the same words are
joined. A mixture of word distributions then sharpens the groups and extends them to every text.
A group whose own top words do not occur together is a heap of strays, and is dissolved.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.features.topics.methods.describing import top_terms
from polardash.features.topics.methods.model import coherence
from polardash.features.topics.methods.neighbours import membership, nearest
from polardash.methods.community_detection import seeded_igraph

NEIGHBOURS, MOST_TOPICS, LEAST_SHARE = 15, 20, 0.005
# Groups are one topic if what sets them apart from the average text has this cosine.
ALIKE, _ALIKE_IN_MEANING = 0.15, 0.25
# A topic's first few words must occur together, at least this share as surely as the median's.
_TESTED_WORDS, _LEAST_COHERENCE = 4, 0.25
# Finer groups are purer, and those of one subject are joined again.
_FINE = 2
_FEWEST_TO_TEST = 200
# A large topic may have so many words that any four seldom meet.
_LARGE_SHARE = 0.05
# Of any text's words, this share could be from any topic.
_COMMON_SHARE = 0.1
# A word's uses in a topic count less this many standard errors, so that chance adds up to nothing.
_DOUBT = 1.25
# Topics are learnt from texts with this much evidence, or strays would pull them to common words.
_CLEAR_EVIDENCE = 2
_BAR_RANGE = (-2, -0.3)
_ROUNDS, _TEXTS_AT_ONCE = 4, 200_000


@dataclass(frozen=True)
class Sample:
    """Texts × words, as 0 or 1 and as TF-IDF. The first texts also have `vectors`.

    `thread` numbers each text's thread, or is −1.
    """

    counts: sparse.csr_array
    weighted: sparse.csr_array
    thread: np.ndarray
    vectors: np.ndarray


@dataclass(frozen=True)
class Mixture:
    """`evidence` is words × topics: the log-odds of a word in a topic against in any text.

    A text has a topic if its words' evidence adds up to more than the `bar`.
    """

    evidence: np.ndarray
    bar: float = 0


def words_go_together(counts: sparse.csr_array) -> bool:
    """Whether pairs of words recur more than if words were dealt to texts at random.

    Any method finds groups in noise, and their top words then seem to belong together. A few
    texts cannot tell, and get the benefit of the doubt.
    """
    if counts.shape[0] < _FEWEST_TO_TEST:
        return True
    uses, length = counts.sum(axis=0).astype(float), counts.sum(axis=1).astype(float)
    met, pairs = sparse.triu(counts.T @ counts, 1), length @ (length - 1) / 2
    expected = 2 * pairs * uses[met.row] * uses[met.col] / uses.sum() ** 2
    # For a Poisson count c with mean m, c(c − 1) / m has mean m and variance 2 + 4m.
    spread = np.sqrt(np.count_nonzero(uses) ** 2 + 4 * pairs)
    return bool(np.sum(met.data * (met.data - 1) / expected) > pairs + 3 * spread)


def fit(sample: Sample, count: int, seed: int) -> Mixture:
    """A `count` of 0 keeps the coherent topics, up to MOST_TOPICS. There may be none."""
    group = np.full(len(sample.thread), -1)
    group[: len(sample.vectors)] = neighbourhoods(sample.vectors, 2 * count, seed, _FINE)
    group = joined(sample.weighted, _sharpened(sample, group), ALIKE, fewest=max(count, 2))
    if count:
        group = joined(sample.weighted, group, 0, fewest=count + count // 4)
    for _ in range(_ROUNDS):
        group = _strongest(sample.counts, _sharpened(sample, group), count)
    return mixture_of(sample, group)


def by_meaning(sample: Sample, count: int, seed: int) -> np.ndarray:
    """Each text's group or −1, for a sentence model's vectors, which words would only blur."""
    group = np.full(len(sample.thread), -1)
    group[: len(sample.vectors)] = neighbourhoods(sample.vectors, count + count // 4, seed)
    group = joined(sample.weighted, group, 0 if count else _ALIKE_IN_MEANING, fewest=max(count, 2))
    return _strongest(sample.counts, group, count)


def mixture_of(sample: Sample, group: np.ndarray) -> Mixture:
    evidence = _evidence(sample.counts, group)
    # Where nearly every text has a topic, a doubtful one probably has one too.
    without = np.mean(assign(sample.counts, Mixture(evidence), sample.thread) < 0)
    odds = (without * evidence.shape[1] + 1e-9) / (1 - without + 1e-9)
    return Mixture(evidence, float(np.clip(np.log(odds), *_BAR_RANGE)))


def assign(counts: sparse.csr_array, mixture: Mixture, thread: np.ndarray) -> np.ndarray:
    """Each text's likeliest topic, or −1. A reply leans to the topics of its thread."""
    from scipy.special import softmax

    def odds_in(part: slice) -> np.ndarray:
        odds = counts[part] @ mixture.evidence
        return np.c_[np.full(len(odds), mixture.bar, np.float32), odds]

    parts = [slice(at, at + _TEXTS_AT_ONCE) for at in range(0, len(thread), _TEXTS_AT_ONCE)]
    member = membership(thread)
    if member.nnz:
        in_thread = sum(member[part].T @ softmax(odds_in(part), axis=1) for part in parts)
    best = []
    for part in parts:
        odds = odds_in(part)
        if member.nnz:
            odds += np.log1p(np.maximum(member[part] @ in_thread - softmax(odds, axis=1), 0))
        topic = odds.argmax(axis=1) - 1
        # One of its own words has to speak for the topic.
        telling = np.c_[counts[part] @ (mixture.evidence > 0), np.zeros(len(topic))]
        best.append(np.where(telling[np.arange(len(topic)), topic] > 0, topic, -1))
    return np.concatenate(best)


def clear_cases(sample: Sample, evidence: np.ndarray) -> np.ndarray:
    """The topic of each text that is clearly on one, or −1."""
    strength = (sample.counts @ evidence).max(axis=1, initial=0)
    # In very little text no evidence is strong, and the best there is has to do.
    bar = min(_CLEAR_EVIDENCE, np.quantile(strength, 0.9) / 2)
    return assign(sample.counts, Mixture(evidence, bar), sample.thread)


def neighbourhoods(vectors: np.ndarray, least: int, seed: int, resolution: float = 1) -> np.ndarray:
    """Each row's group in the graph of nearest neighbours, with `least` groups if it can."""
    near = nearest(vectors, min(NEIGHBOURS, max(2, len(vectors) // 10)))
    ends = np.c_[np.repeat(np.arange(len(near)), near.shape[1]), near.ravel()]
    with seeded_igraph(seed) as igraph:
        graph = igraph.Graph(len(near), ends)
        for finer in resolution * 1.5 ** np.arange(10):
            group = np.array(graph.community_leiden("modularity", resolution=finer).membership)
            if group.max() + 1 >= min(least, len(near) // NEIGHBOURS):
                break
    return group


def joined(
    rows: sparse.csr_array | np.ndarray, group: np.ndarray, alike: float, fewest: int
) -> np.ndarray:
    """The groups after joining the two most alike, for as long as any are `alike`."""
    member = membership(group)
    sums, sizes = member.T @ rows, member.sum(axis=0)
    sums = sums.toarray() if sparse.issparse(sums) else sums
    beyond_average = sums - np.outer(sizes, rows.mean(axis=0))
    products = beyond_average @ beyond_average.T
    into, apart = np.arange(len(sizes)), sizes > 0
    while apart.sum() > fewest:
        length = np.sqrt(np.maximum(products.diagonal(), 1e-12))
        pairs = np.triu(np.outer(apart, apart), 1)
        cosine = np.where(pairs, products / np.outer(length, length), -2)
        kept, gone = np.unravel_index(cosine.argmax(), cosine.shape)
        if cosine[kept, gone] < alike:
            break
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        into[into == gone], apart[gone] = kept, False
    return np.append((np.cumsum(apart) - 1)[into], -1)[group]


def _strongest(counts: sparse.csr_array, group: np.ndarray, count: int) -> np.ndarray:
    """The groups to keep: the coherent ones whose words explain most, or else `count` of them."""
    member, by_word = membership(group), sparse.csr_array(counts.T)
    explained = ((by_word @ member).toarray() * _evidence(counts, group)).sum(axis=0)
    top = top_terms(counts, group, _TESTED_WORDS)
    together = np.array([coherence(by_word[words]) for words in top])
    usual = np.median(together[together > 0]) if (together > 0).any() else 0
    share = member.mean(axis=0)
    sound = ((together > _LEAST_COHERENCE * usual) & (share >= LEAST_SHARE)) | (
        share >= _LARGE_SHARE
    )
    kept = np.lexsort((-explained, ~sound))[: count or min(sound.sum(), MOST_TOPICS)]
    number = np.full(len(explained) + 1, -1)
    number[kept] = np.arange(len(kept))
    return number[group]


def _sharpened(sample: Sample, group: np.ndarray) -> np.ndarray:
    return clear_cases(sample, _evidence(sample.counts, group))


def _evidence(counts: sparse.csr_array, group: np.ndarray) -> np.ndarray:
    uses = (counts.T @ membership(group)).toarray()
    usual = np.maximum(counts.sum(axis=0), 1) / max(counts.nnz, 1)
    sure = np.maximum(uses - _DOUBT * np.sqrt(uses), 0)
    own = (1 - _COMMON_SHARE) * sure / np.maximum(uses.sum(axis=0), 1)
    return np.log(own / usual[:, None] + 1 - own.sum(axis=0)).astype(np.float32)
