"""Stages that tell how far the camps disagree on each hashtag and topic."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.core.privacy import Veil
from polardash.core.stage import stage
from polardash.features.camps.camp_stages import AccountCamps
from polardash.features.camps.stages import Scores
from polardash.features.hostility.stages import HOSTILE
from polardash.features.hostility.tone_stages import Tone
from polardash.features.stance.placing import OTHERS
from polardash.features.subjects.methods.disagreement import (
    FEWEST_AUTHORS,
    Disagreement,
    disagreement,
)
from polardash.features.text.hashtag_stages import Hashtags
from polardash.features.text.methods.word_weights import weighted_words
from polardash.features.text.origin_stages import Origins
from polardash.features.text.stages import Languages, Terms, WordKinds
from polardash.features.text.word_kinds import HASHTAG, WORD
from polardash.features.topics.stages import Topics
from polardash.methods.counting import marked

RANKED_HASHTAGS = 30
# More would change little.
_MOST_TEXTS = 5000


@dataclass(frozen=True)
class Disagreements:
    """Of the subjects that could be judged, whose `typical` entries are posts.

    `subject` has each one's topic, or its place among the hashtags. Hashtags have `names`.
    """

    subject: np.ndarray
    names: list[str]
    found: list[Disagreement]


@dataclass(frozen=True)
class Writers:
    """Per distinct text: its first post, its author, and their camp.

    The camp is 0 for none, and for a camp's further near-copies of one text.
    """

    post: np.ndarray
    author: np.ndarray
    camp: np.ndarray
    camps: int


@stage("Finding who wrote each text")
def text_writers(
    data: Dataset, scores: Scores, account_camps: AccountCamps, text_origins: Origins
) -> Writers:
    posts, is_repost = data.posts, data.posts.kind == REPOST
    rows = np.argsort(is_repost, kind="stable")
    rows = rows[posts.text[rows] != NONE]
    post = np.full(len(data.texts), NONE)
    texts, first = np.unique(posts.text[rows], return_index=True)
    post[texts] = rows[first]
    author = np.append(np.where(is_repost, posts.target, posts.author), [NONE])[post]
    camp, camps = account_camps.camp, account_camps.count
    if scores.text and scores.text.basis == OTHERS:
        # Their words gave them their camp, and would only confirm it.
        camp = np.where(scores.text.placed, 0, camp)
    camp = np.append(camp, [0])[author]
    family = text_origins.family.astype(np.int64) * (camps + 1) + camp
    _, once = np.unique(family, return_index=True)
    return Writers(post, author, camp * marked(once, len(camp)), camps)


def _common_names(veil: Veil, found: Disagreements) -> Disagreements:
    return replace(found, names=list(map(veil.word, found.names)))


@stage("Comparing the camps on each hashtag", text=_common_names)
def hashtag_disagreement(
    terms: Terms,
    word_kinds: WordKinds,
    text_languages: Languages,
    hashtags: Hashtags,
    text_writers: Writers,
    seed: int,
    text_tone: Tone | None = None,
) -> Disagreements:
    """Of the hashtags with the most authors in the camp that has their second most."""
    placed = np.flatnonzero(text_writers.camp)
    authors, first, author = np.unique(
        text_writers.author[placed], return_index=True, return_inverse=True
    )
    shape = len(authors), terms.text_count
    wrote = sparse.csr_array((np.ones(len(placed), np.float32), (author, placed)), shape)
    member = np.eye(text_writers.camps + 1, dtype=np.float32)[text_writers.camp[placed[first]]]
    second = np.sort((wrote @ hashtags.used).sign().T @ member, axis=1)[:, -2]
    chosen = np.argsort(-second, kind="stable")[:RANKED_HASHTAGS]
    chosen = chosen[second[chosen] >= FEWEST_AUTHORS]
    judge = _Judge(terms, word_kinds, text_languages, text_writers, text_tone, seed)
    words = hashtags.word[chosen]
    found = _judged(chosen, (judge(terms.texts_by_word[[word]].indices, [word]) for word in words))
    return replace(found, names=terms.usual_spelling.take(hashtags.word[found.subject]).to_pylist())


@stage("Comparing the camps on each topic")
def topic_disagreement(
    terms: Terms,
    word_kinds: WordKinds,
    text_languages: Languages,
    text_topics: Topics,
    text_writers: Writers,
    seed: int,
    text_tone: Tone | None = None,
) -> Disagreements:
    judge = _Judge(terms, word_kinds, text_languages, text_writers, text_tone, seed)
    topics = np.arange(1, len(text_topics.names))

    def own_words(topic: int) -> list[int]:
        return [
            place for word in text_topics.words[topic] for place in terms.equal_to(word.lower())
        ]

    results = (judge(np.flatnonzero(text_topics.topic == n), own_words(n)) for n in topics.tolist())
    return _judged(topics, results)


def _judged(subjects: np.ndarray, results: Iterable[Disagreement | None]) -> Disagreements:
    found = {int(subject): one for subject, one in zip(subjects, results, strict=True) if one}
    return Disagreements(np.array([*found], int), [], [*found.values()])


@dataclass(frozen=True)
class _Judge:
    terms: Terms
    kinds: WordKinds
    languages: Languages
    writers: Writers
    tone: Tone | None
    seed: int

    def __call__(self, texts: np.ndarray, own_words: list[int]) -> Disagreement | None:
        """`own_words` put a text in the subject, so all camps share them."""
        texts = texts[self.writers.camp[texts] > 0]
        # In one language: camps that speak different ones do not therefore disagree.
        language = self.languages.language[texts]
        texts = texts[language == np.bincount(language, minlength=1).argmax()]
        if len(texts) > _MOST_TEXTS:
            texts = np.sort(np.random.default_rng(self.seed).choice(texts, _MOST_TEXTS, False))
        counted = (self.kinds.kind == WORD) | (self.kinds.kind == HASHTAG)
        counted[own_words] = False
        rows = weighted_words(self.terms, texts, counted)
        has_words = np.diff(rows.indptr) > 0
        rows, texts = rows[has_words], texts[has_words]
        negativity = self.tone.negativity[texts] if self.tone else np.full(len(texts), np.nan)
        negative = np.where(np.isnan(negativity), np.nan, negativity >= HOSTILE)
        author, camp = self.writers.author[texts], self.writers.camp[texts] - 1
        found = disagreement(rows, author, camp, negative, self.writers.camps)
        if found is None:
            return None
        posts = np.where(found.typical < 0, NONE, self.writers.post[texts[found.typical]])
        return replace(found, typical=posts)
