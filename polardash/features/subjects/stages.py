"""Stages on what divides: hashtags by controversy, their kin, and the texts' sentiment."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE, Dataset
from polardash.core.privacy import HIDDEN, Veil
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.stages import Scores
from polardash.features.subjects.methods.related_tags import related_tags
from polardash.features.subjects.methods.subject_divide import SubjectDivide, subject_divide
from polardash.features.text.hashtag_stages import Hashtags
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stages import WORD, WordKinds
from polardash.features.ties.stages import no_ties
from polardash.features.topics.stages import Topics
from polardash.features.verdict.methods.judgement import Verdict, judge
from polardash.methods.graph import largest_component

RANKED_HASHTAGS, COMPARED_HASHTAGS = 30, 1000
# VADER's constant, which maps a sum of valences onto −1 to +1.
_VADER_SCALE = 15


@dataclass(frozen=True)
class Subjects:
    """Hashtags or topics: their ties, the verdict on those alone, and how they divide."""

    names: list[str]
    ties: np.ndarray
    verdicts: list[Verdict]
    divides: list[SubjectDivide]


@dataclass(frozen=True)
class Kin:
    """The commonest hashtags, and for each the places of its nearest among them."""

    names: list[str]
    nearest: np.ndarray
    similarity: np.ndarray
    texts: np.ndarray


def _common_names(veil: Veil, found: Subjects | Kin) -> Subjects | Kin:
    return replace(found, names=list(map(veil.word, found.names)))


def _unnamed(veil: Veil, found: Subjects) -> Subjects:
    """Panels take the topics' names from the topics."""
    return replace(found, names=[HIDDEN] * len(found.names))


@stage("Ranking hashtags by controversy", text=_common_names)
def hashtag_controversy(
    data: Dataset, terms: Terms, hashtags: Hashtags, scores: Scores, relation: str, seed: int
) -> Subjects:
    text = data.posts.text[data.ties(relation).post]
    ties = np.bincount(text[text != NONE], minlength=len(data.texts)) @ hashtags.used
    if not len(text):
        raise no_ties(data, relation)
    chosen = np.argsort(-ties, kind="stable")[: min(RANKED_HASHTAGS, int(np.count_nonzero(ties)))]
    if not len(chosen):
        raise Unavailable("No post that ties two accounts has a hashtag.")
    names = terms.usual_spelling.take(hashtags.word[chosen]).to_pylist()
    used = sparse.csr_array(hashtags.used[:, chosen].T)
    masks = (used[[row]].toarray()[0] > 0 for row in range(len(chosen)))
    return _judge_subjects(data, scores, relation, names, masks, seed)


@stage("Ranking topics by controversy", text=_unnamed)
def topic_controversy(
    data: Dataset, text_topics: Topics, scores: Scores, relation: str, seed: int
) -> Subjects:
    if not len(data.ties(relation).post):
        raise no_ties(data, relation)
    masks = (text_topics.topic == number for number in range(1, len(text_topics.names)))
    return _judge_subjects(data, scores, relation, text_topics.names[1:], masks, seed)


def _judge_subjects(
    data: Dataset,
    scores: Scores,
    relation: str,
    names: list[str],
    texts: Iterable[np.ndarray],
    seed: int,
) -> Subjects:
    """`texts` has a mask over the texts per subject."""
    ties, sizes, verdicts, divides = data.ties(relation), [], [], []
    text = data.posts.text[ties.post]
    for mask in texts:
        in_subject = np.append(mask, False)[text]
        own = ties.where(in_subject)
        graph = largest_component(own.source, own.target, own.weight, data.facts.directed)
        sizes.append(len(own.post))
        verdicts.append(judge(graph, seed, quick=True))
        divides.append(subject_divide(ties.source, ties.target, in_subject, scores.side))
    return Subjects(names, np.array(sizes), verdicts, divides)


@stage("Relating hashtags", text=_common_names)
def hashtag_kin(terms: Terms, word_kinds: WordKinds, hashtags: Hashtags) -> Kin:
    texts = hashtags.used.sum(axis=0)
    chosen = np.argsort(-texts, kind="stable")[:COMPARED_HASHTAGS]
    if len(chosen) < 2:
        raise Unavailable("This data set has fewer than two hashtags.")
    found = related_tags(hashtags.used[:, chosen], terms.by_word[:, word_kinds.kind == WORD].sign())
    return Kin(terms.usual_spelling.take(hashtags.word[chosen]).to_pylist(), *found, texts[chosen])


@stage("Scoring sentiment")
def sentiment(terms: Terms, word_kinds: WordKinds) -> np.ndarray:
    """Each text's tone from −1 to +1, by the words of VADER's lexicon."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    if word_kinds.languages[0] != "en":
        raise Unavailable(
            f"Sentiment needs English text, and this is in “{word_kinds.languages[0]}”."
        )
    lexicon = SentimentIntensityAnalyzer().lexicon
    place = pc.index_in(terms.words, pa.array(list(lexicon), terms.words.type)).fill_null(NONE)
    total = terms.by_word @ np.array([*lexicon.values(), 0])[place.to_numpy()]
    if not total.any():
        raise Unavailable("Sentiment needs English text, and no word here is in its lexicon.")
    return total / np.sqrt(total**2 + _VADER_SCALE)
