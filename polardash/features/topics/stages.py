"""The stage that gives each distinct text its topic. A repost shares its original's."""

from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE, Dataset
from polardash.core.privacy import HIDDEN, SMALLEST_GROUP, Veil
from polardash.core.stage import stage
from polardash.features.text.methods.breaking import UNSPACED, as_mask
from polardash.features.text.methods.repeats import without_repeats
from polardash.features.text.phrase_stages import Phrases, is_common
from polardash.features.text.stages import Terms, WordKinds
from polardash.features.text.word_kinds import HASHTAG
from polardash.features.topics.methods import describing, model
from polardash.features.topics.methods.regrouping import regrouped
from polardash.features.topics.model_stages import Found
from polardash.features.topics.sample_stages import Material
from polardash.methods import factors

TERMS_IN_NAME, _TERMS_KEPT, _TERMS_TRIED = 3, 8, 20
# A phrase says more than a word that is as telling, and a hashtag is harder to read.
_PHRASE_WEIGHT, _HASHTAG_WEIGHT = 1.5, 0.6


@dataclass(frozen=True)
class Topics:
    """`topic` is per distinct text, from 1. In every list, entry 0 stands for no topic.

    `words` are single, and `terms` are the phrases and words that name a topic, each with a number
    of accounts that it has at least. `typical` is a text, or NONE. `parts` has the words of each
    topic of the model that went into one. `unmatched` of the user's `edits` fit no topic now.
    """

    topic: np.ndarray
    names: list[str]
    words: list[list[str]]
    terms: list[dict[str, int]]
    typical: np.ndarray
    coherence: np.ndarray
    parts: list[list[list[str]]]
    edits: int
    unmatched: int
    tried: dict[int, tuple[float, float, float]]
    stability: float

    def of(self, text: np.ndarray) -> np.ndarray:
        """The topic of each of these text numbers, and 0 for NONE."""
        return np.append(self.topic, np.int8(0))[text]

    def label(self, number: int) -> str:
        return f"{number}. {self.names[number]}" if number else "No topic"


def _common_words(veil: Veil, topics: Topics) -> Topics:
    words = [[word for word in listed if veil.word(word) != HIDDEN] for listed in topics.words]
    terms = [{t: n for t, n in one.items() if is_common(veil, t, n)} for one in topics.terms]
    names = ["", *(_name(one) or HIDDEN for one in terms[1:])]
    if veil.settings.topic_keywords:
        names = list(map(veil.text, topics.names))
    return replace(topics, words=words, terms=terms, names=names, parts=[])


@stage("Naming topics", text=_common_words)
def text_topics(
    data: Dataset,
    terms: Terms,
    word_kinds: WordKinds,
    text_phrases: Phrases,
    topic_material: Material,
    found_topics: Found,
    work_topics: dict[str, Any],
) -> Topics:
    found = found_topics
    changes = work_topics.get("changes", [])
    groups, unmatched = regrouped(found.words, changes)
    if not found.names:  # Keyword topics keep the user's order.
        texts = data.posts.text[data.posts.text != NONE]
        posts = np.bincount(found.topic[texts] + 1, minlength=len(found.words) + 1)[1:]
        groups = [sorted(group, key=lambda part: -posts[part]) for group in groups]
        groups.sort(key=lambda group: -posts[group].sum())
    number = np.zeros(len(found.words) + 1, np.int8)
    for place, group in enumerate(groups, 1):
        number[group] = place
    topic, clear, sample = number[found.topic], number[found.clear] - 1, topic_material.sample

    parts = [[found.words[part] for part in group] for group in groups]
    words = [list(dict.fromkeys(filter(None, chain(*zip_longest(*one))))) for one in parts]
    naming = _naming_terms(terms, word_kinds, text_phrases, sample, clear, len(groups))
    names = [_name(one) or _name(listed) for one, listed in zip(naming, words, strict=True)]
    if found.names:
        names = [" and ".join(found.names[part] for part in group) for group in groups]
    typical, coherence = _fit(topic_material, clear, len(groups))
    return Topics(
        topic,
        ["", *names],
        [[], *words],
        [{}, *naming],
        np.r_[NONE, typical],
        np.r_[np.nan, coherence],
        [[], *parts],
        len(changes),
        unmatched,
        found.tried,
        found.stability,
    )


def _name(terms: dict[str, int] | list[str]) -> str:
    return ", ".join(list(terms)[:TERMS_IN_NAME])


def _naming_terms(
    terms: Terms,
    kinds: WordKinds,
    phrases: Phrases,
    sample: np.ndarray,
    topic: np.ndarray,
    count: int,
) -> list[dict[str, int]]:
    words, written = len(terms.words), phrases.spellings(terms)
    weight = np.where(phrases.telling, 1.0, 0)
    weight[words:] *= _PHRASE_WEIGHT
    weight[:words][kinds.kind == HASHTAG] = _HASHTAG_WEIGHT
    # One Chinese or Japanese character, or two letters, are more often a part of a word than one.
    weight[as_mask(pc.match_substring_regex(written, f"^(?:[{UNSPACED}]|[a-z]{{2}})$"))] = 0
    # A single word's accounts are the pseudonyms' own to count.
    authors = np.r_[np.full(words, SMALLEST_GROUP), phrases.authors]
    found = []
    for columns in describing.top_terms(phrases.counts[sample].sign(), topic, _TERMS_TRIED, weight):
        used_by = dict(zip(written.take(columns).to_pylist(), authors[columns], strict=True))
        kept = without_repeats(list(used_by))[:_TERMS_KEPT]
        found.append({term: int(used_by[term]) for term in kept})
    return (found + [{}] * count)[:count]


def _fit(material: Material, topic: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's typical text, and its coherence, in the sample."""
    counts, coherence = material.counts[material.sample], np.full(count, np.nan)
    if not counts.nnz or not count:
        return np.full(count, NONE), coherence
    by_word = sparse.csr_array(counts.T)
    top = describing.top_terms(counts, topic, model.TOP_WORDS)
    coherence[: len(top)] = [model.coherence(by_word[columns]) for columns in top]
    typical = describing.typical(factors.tf_idf(counts)(counts), topic, count)
    return np.append(material.sample, [NONE])[typical], coherence
