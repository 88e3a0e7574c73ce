"""Which labelled posts are a random sample, and so can correct the classifier's shares."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import NO_TIME, NONE, REPOST, Dataset
from polardash.features.labels.given import GivenLabels
from polardash.features.labels.methods.drawing import chances_of_drawn
from polardash.features.labels.methods.evenness import is_uneven
from polardash.features.text.methods.tokens import Terms
from polardash.methods.counting import occurrences

_PERIODS, _TESTED_WORDS = 8, 1000


@dataclass(frozen=True)
class Queue:
    """The texts that are offered first, each with its waiting time, posts, and first post."""

    texts: np.ndarray
    times: np.ndarray
    copies: np.ndarray
    posts: np.ndarray


@dataclass(frozen=True)
class Sample:
    """Posts in order, each with its label and, as in Checks, its chance and unit.

    Without `has_reposts`, it stands only for the posts that are no reposts.
    """

    posts: np.ndarray
    label: np.ndarray
    chance: np.ndarray
    unit: np.ndarray
    has_reposts: bool = True

    @property
    def size(self) -> int:
        return len(np.unique(self.unit))


def page_sample(data: Dataset, given: GivenLabels, queue: Queue) -> Sample:
    chance, label = np.zeros((2, len(data.texts) + 1))
    is_answered = np.isin(queue.texts, given.texts)
    chance[queue.texts] = chances_of_drawn(queue.times, queue.copies, is_answered)
    label[given.texts] = given.answers
    posts = np.flatnonzero((chance * label > 0)[data.posts.text])
    text = data.posts.text[posts]
    return Sample(posts, label[text].astype(np.int8), chance[text], text)


def column_sample(
    data: Dataset, given: GivenLabels, terms: Terms, camp: np.ndarray
) -> Sample | None:
    """None if the filled posts differ from the rest in their words, kind, camp or time."""
    posts, has_text = data.posts, data.posts.text != NONE
    filled = np.flatnonzero(has_text & (given.in_column > 0))
    if not len(filled):
        return None
    has_reposts = bool(np.any(posts.kind[filled] == REPOST))
    everyone = np.flatnonzero(has_text & (has_reposts | (posts.kind != REPOST)))
    copies, chosen = (occurrences(posts.text[rows], len(data.texts)) for rows in (everyone, filled))
    words = np.argsort(-np.diff(terms.texts_by_word.indptr), kind="stable")[:_TESTED_WORDS]
    having = terms.texts_by_word[words].sign().astype(float)
    times = posts.time[everyone][posts.time[everyone] != NO_TIME]
    edges = times[np.arange(_PERIODS) * len(times) // _PERIODS] if len(times) else times

    def traits(rows: np.ndarray, per_text: np.ndarray) -> np.ndarray:
        return np.r_[
            having @ per_text,
            np.bincount(camp[posts.author[rows]], minlength=camp.max() + 1),
            np.bincount(edges.searchsorted(posts.time[rows], "right"), minlength=_PERIODS + 1),
            np.count_nonzero(posts.kind[rows] == REPOST),
        ]

    if is_uneven(traits(filled, chosen), traits(everyone, copies), len(filled), len(everyone)):
        return None
    text = posts.text[filled]
    # Copies that are all filled were labelled together, and count as one draw.
    unit = np.where((chosen == copies)[text], text, len(data.texts) + np.arange(len(filled)))
    chance = np.full(len(filled), len(filled) / len(everyone))
    return Sample(filled, given.in_column[filled], chance, unit, has_reposts)
