"""The stage that gives each distinct text its topic. A repost shares its original's."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE, Dataset
from polardash.core.privacy import HIDDEN, Veil
from polardash.core.settings import keyword_topics
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.text.methods.keywords import matching_texts
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stages import HASHTAG, WORD, WordKinds
from polardash.features.topics.methods import model

_WORDS_IN_NAME = 3


@dataclass(frozen=True)
class Topics:
    """`topic` is per distinct text, from 1. In every list, entry 0 stands for no topic.

    `tried` has the coherence, fit and diversity of each number of topics that was tried.
    """

    topic: np.ndarray
    names: list[str]
    words: list[list[str]]
    coherence: np.ndarray
    tried: dict[int, tuple[float, float, float]]
    stability: float = np.nan

    def of(self, text: np.ndarray) -> np.ndarray:
        """The topic of each of these text numbers, and 0 for NONE."""
        return np.append(self.topic, np.int8(0))[text]

    def label(self, number: int) -> str:
        return f"{number}. {self.names[number]}" if number else "No topic"


def _common_words(veil: Veil, topics: Topics) -> Topics:
    words = [[word for word in listed if veil.word(word) != HIDDEN] for listed in topics.words]
    names = [", ".join(top[:_WORDS_IN_NAME]) for top in words]
    if veil.settings.topic_keywords:
        names = list(map(veil.text, topics.names))
    return replace(topics, words=words, names=names)


@stage("Finding topics", text=_common_words)
def text_topics(
    data: Dataset,
    terms: Terms,
    word_kinds: WordKinds,
    topic_model: str,
    topic_count: int,
    topic_keywords: str,
    seed: int,
) -> Topics:
    if topic_keywords:
        return _listed(data, terms, keyword_topics(topic_keywords))
    counts, words = _vocabulary(terms, word_kinds)
    if (most := model.most_topics(counts)) < max(topic_count, 2):
        advice = f"Ask for at most {most}" if most > 1 else "Import more posts"
        raise Unavailable(
            f"There is too little text to find {topic_count or 'any'} topics. {advice}, or list "
            "keywords under Topic in the filter bar or with --topic-keywords."
        )
    found = model.fit(counts, topic_model, topic_count, seed)
    # Numbered by posts, the largest first. A factor that is no text's nearest is no topic.
    posts = np.bincount(
        found.topic[data.posts.text[data.posts.text != NONE]] + 1, minlength=len(found.words) + 1
    )[1:]
    order = np.argsort(-posts, kind="stable")[: np.count_nonzero(posts)]
    number = np.zeros(len(posts) + 1, np.int8)
    number[order] = 1 + np.arange(len(order))
    listed: list[list[str]] = [[], *(words.take(found.words[row]).to_pylist() for row in order)]
    names = [", ".join(top[:_WORDS_IN_NAME]) for top in listed]
    coherence = np.r_[np.nan, found.coherence[order]]
    return Topics(number[found.topic], names, listed, coherence, found.tried, found.stability)


def _vocabulary(terms: Terms, kinds: WordKinds) -> tuple[sparse.csr_array, pa.Array]:
    """Texts × words, 0 or 1, with #vote counted as vote, and each word's commonest spelling."""
    kept = np.flatnonzero(np.isin(kinds.kind, (WORD, HASHTAG)))
    counts = terms.by_word[:, kept]
    word = pc.utf8_ltrim(terms.words.take(kept), "#").dictionary_encode().indices.to_numpy()
    order = np.lexsort((-counts.sum(axis=0), word))
    commonest = kept[order[np.diff(word[order], prepend=-1) != 0]]
    shape = (len(kept), len(commonest))
    merge = sparse.csr_array((np.ones(len(kept), np.float32), (np.arange(len(kept)), word)), shape)
    counts = (counts @ merge).sign()
    columns = model.modelled_words(counts)
    return counts[:, columns].sorted_indices(), terms.usual_spelling.take(commonest[columns])


def _listed(data: Dataset, terms: Terms, lists: dict[str, str]) -> Topics:
    """A text takes the topic of which it has most keywords, and of equals the first listed."""
    words = [keywords.split(", ") for keywords in lists.values()]
    topic, most = np.zeros(len(data.texts), np.int8), np.zeros(len(data.texts), int)
    for number, keywords in enumerate(words, 1):
        hits = np.sum([matching_texts(terms, data.texts, word) for word in keywords], axis=0)
        topic[hits > most], most = number, np.maximum(hits, most)
    return Topics(topic, ["", *lists], [[], *words], np.full(len(words) + 1, np.nan), {})
