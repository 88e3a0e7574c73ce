"""Stages that judge each subject's own network, and find each hashtag's kin."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from polardash.core.dataset import NONE, Dataset
from polardash.core.privacy import Veil, fixed_terms
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.subjects.methods.related_tags import related_tags
from polardash.features.text.hashtag_stages import Hashtags
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stages import WordKinds
from polardash.features.text.word_kinds import WORD
from polardash.features.ties.stages import no_ties
from polardash.features.topics.stages import Topics
from polardash.features.verdict.methods.judgement import Verdict, judge
from polardash.methods.graph import sizeable_components

RANKED_HASHTAGS, COMPARED_HASHTAGS = 30, 1000


@dataclass(frozen=True)
class TiedHashtags:
    """The hashtags on the most ties, with their places among all."""

    names: list[str]
    places: np.ndarray


@dataclass(frozen=True)
class OwnVerdicts:
    """Per hashtag or topic: its ties, and the verdict on those alone."""

    ties: np.ndarray
    verdicts: list[Verdict]


@dataclass(frozen=True)
class Kin:
    """The commonest hashtags, and for each the places of its nearest among them."""

    names: list[str]
    nearest: np.ndarray
    similarity: np.ndarray
    texts: np.ndarray


def _common_names(veil: Veil, found: TiedHashtags | Kin) -> TiedHashtags | Kin:
    return replace(found, names=list(map(veil.word, found.names)))


@stage("Counting each hashtag's ties", text=_common_names)
def tied_hashtags(data: Dataset, terms: Terms, hashtags: Hashtags, relation: str) -> TiedHashtags:
    text = data.posts.text[data.ties(relation).post]
    ties = np.bincount(text[text != NONE], minlength=len(data.texts)) @ hashtags.used
    if not len(text):
        raise no_ties(data, relation)
    chosen = np.argsort(-ties, kind="stable")[: min(RANKED_HASHTAGS, int(np.count_nonzero(ties)))]
    if not len(chosen):
        raise Unavailable("No post that ties two accounts has a hashtag.")
    return TiedHashtags(terms.usual_spelling.take(hashtags.word[chosen]).to_pylist(), chosen)


@stage("Ranking hashtags by controversy", text=fixed_terms)
def hashtag_controversy(
    data: Dataset, hashtags: Hashtags, tied_hashtags: TiedHashtags, relation: str, seed: int
) -> OwnVerdicts:
    used = sparse.csr_array(hashtags.used[:, tied_hashtags.places].T)
    masks = (used[[row]].toarray()[0] > 0 for row in range(used.shape[0]))
    return _judge_subjects(data, relation, masks, seed)


@stage("Ranking topics by controversy", text=fixed_terms)
def topic_controversy(data: Dataset, text_topics: Topics, relation: str, seed: int) -> OwnVerdicts:
    if not len(data.ties(relation).post):
        raise no_ties(data, relation)
    masks = (text_topics.topic == number for number in range(1, len(text_topics.names)))
    return _judge_subjects(data, relation, masks, seed)


def _judge_subjects(
    data: Dataset,
    relation: str,
    texts: Iterable[np.ndarray],
    seed: int,
) -> OwnVerdicts:
    """`texts` has a mask over the texts per subject."""
    ties, sizes, verdicts = data.ties(relation), [], []
    text = data.posts.text[ties.post]
    for mask in texts:
        in_subject = np.append(mask, False)[text]
        own = ties.where(in_subject)
        graph = sizeable_components(own.source, own.target, own.weight, data.facts.directed)
        sizes.append(len(own.post))
        verdicts.append(judge(graph, seed, quick=True))
    return OwnVerdicts(np.array(sizes), verdicts)


@stage("Relating hashtags", text=_common_names)
def hashtag_kin(terms: Terms, word_kinds: WordKinds, hashtags: Hashtags) -> Kin:
    texts = hashtags.used.sum(axis=0)
    chosen = np.argsort(-texts, kind="stable")[:COMPARED_HASHTAGS]
    if len(chosen) < 2:
        raise Unavailable("This data set has fewer than two hashtags.")
    found = related_tags(hashtags.used[:, chosen], terms.by_word[:, word_kinds.kind == WORD].sign())
    return Kin(terms.usual_spelling.take(hashtags.word[chosen]).to_pylist(), *found, texts[chosen])
