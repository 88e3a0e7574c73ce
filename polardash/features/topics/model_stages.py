"""The stage that finds topics, before the user has merged or dropped any."""

from dataclasses import dataclass, field

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.settings import keyword_topics
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.text.methods.keywords import matching_texts
from polardash.features.text.stages import Terms
from polardash.features.topics.methods import clusters, model
from polardash.features.topics.methods.describing import top_terms
from polardash.features.topics.sample_stages import LINKED_TEXTS, Material, Vectors
from polardash.methods import factors

LISTED_WORDS = 20
_NO_TOPICS = "These texts fall into no topics: no words go together in them."


@dataclass(frozen=True)
class Found:
    """`topic` is each distinct text's place in `words`, or −1. `clear` is the same for the
    sample's texts, without the doubtful cases. Keyword topics have `names`.

    NMF and LDA tell the coherence, fit and diversity of each number of topics that they `tried`,
    and the share of texts that a second sample places alike.
    """

    topic: np.ndarray
    clear: np.ndarray
    words: list[list[str]]
    names: list[str] = field(default_factory=list)
    tried: dict[int, tuple[float, float, float]] = field(default_factory=dict)
    stability: float = np.nan


@stage("Finding topics")
def found_topics(
    data: Dataset,
    terms: Terms,
    topic_material: Material,
    topic_model: str,
    topic_count: int,
    topic_keywords: str,
    seed: int,
    text_vectors: Vectors | None = None,
) -> Found:
    if topic_keywords:
        return _listed(data, terms, keyword_topics(topic_keywords), topic_material.sample)
    counts, thread, sample = topic_material.counts, topic_material.thread, topic_material.sample
    sampled = counts[sample]
    most = model.most_topics(sampled)
    if text_vectors is None or most < topic_count:
        advice = f"Ask for at most {most}" if most > 1 else "Import more posts"
        raise Unavailable(
            f"There is too little text to find {topic_count or 'any'} topics. {advice}, or list "
            "keywords under Topic in the filter bar."
        )
    is_asked_for = topic_count or topic_model != "words"
    if not (is_asked_for or clusters.words_go_together(sampled[:LINKED_TEXTS])):
        raise Unavailable(_NO_TOPICS)
    tried, stability = {}, np.nan
    if topic_model in ("nmf", "lda"):
        fitted = model.fit(counts[:, model.modelled_words(counts)], topic_model, topic_count, seed)
        topic, tried, stability = fitted.topic, fitted.tried, fitted.stability
        clear = topic[sample]
    else:
        weighted = factors.tf_idf(sampled)(sampled)
        prepared = clusters.Sample(sampled, weighted, thread[sample], text_vectors.rows)
        if topic_model == "embeddings":
            clear = clusters.by_meaning(prepared, topic_count, seed)
            topic = clusters.assign(counts, clusters.mixture_of(prepared, clear), thread)
            # The model also places the texts that it read and whose words tell nothing.
            topic[sample] = np.where(topic[sample] < 0, clear, topic[sample])
        else:
            mixture = clusters.fit(prepared, topic_count, seed)
            topic = clusters.assign(counts, mixture, thread)
            clear = clusters.clear_cases(prepared, mixture.evidence)
    top = top_terms(sampled, clear, LISTED_WORDS)
    words = [terms.usual_spelling.take(topic_material.word[own]).to_pylist() for own in top]
    if not any(words):
        raise Unavailable(_NO_TOPICS)
    # What no word sets apart is no topic.
    real = np.flatnonzero(list(map(bool, words)))
    number = np.full(max(topic.max(), len(words)) + 2, -1, np.int8)
    number[real] = np.arange(len(real))
    return Found(number[topic], number[clear], [words[n] for n in real], [], tried, stability)


def _listed(data: Dataset, terms: Terms, lists: dict[str, str], sample: np.ndarray) -> Found:
    """A text takes the topic of which it has most keywords, and of equals the first listed."""
    words = [keywords.split(", ") for keywords in lists.values()]
    topic, most = np.full(len(data.texts), -1, np.int8), np.zeros(len(data.texts), int)
    for number, keywords in enumerate(words):
        hits = np.sum([matching_texts(terms, data.texts, word) for word in keywords], axis=0)
        topic[hits > most], most = number, np.maximum(hits, most)
    return Found(topic, topic[sample], words, list(lists))
