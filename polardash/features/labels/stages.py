"""Stages that order the texts for labelling, and extend a question's labels to all posts."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.core.privacy import Veil
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.camp_stages import AccountCamps
from polardash.features.labels.given import GivenLabels, current_question, given_to, learnt_texts
from polardash.features.labels.methods.classifier import (
    FEWEST_LABELS,
    Learning,
    chances,
    held_out,
    learning,
    trust,
)
from polardash.features.labels.methods.drawing import waiting_times
from polardash.features.labels.methods.word_axes import WordAxes, find_axes
from polardash.features.labels.questions import read_questions
from polardash.features.labels.samples import Queue, Sample, column_sample, page_sample
from polardash.features.text.stages import Terms
from polardash.methods.counting import occurrences

_QUEUED, _BATCH = 100_000, 50_000


@dataclass(frozen=True)
class ExtendedLabels:
    """`label` is per post: the given one, or else the likeliest, from 1. Without text it is 0.

    `predicted` is texts × categories, as in Checks, scaled by how far it can be trusted.
    `is_uneven` tells of a column whose filled posts are no random sample.
    """

    question: str
    categories: list[str]
    has_column: bool
    label: np.ndarray
    predicted: np.ndarray
    learning: Learning
    sample: Sample
    is_uneven: bool


@stage("Drawing posts to label")
def label_queue(data: Dataset) -> Queue:
    posts = data.posts
    copies = occurrences(posts.text, len(data.texts))
    if not copies.any():
        raise Unavailable("This data set has no text, so there is nothing to label.")
    times = waiting_times(data.texts, copies)
    texts = np.argsort(times, kind="stable")[: min(_QUEUED, int(np.count_nonzero(copies)))]
    rows = np.flatnonzero(np.isin(posts.text, texts, kind="table"))
    rows = rows[np.lexsort((posts.kind[rows] == REPOST, posts.text[rows]))]
    first = rows[posts.text[rows].searchsorted(texts)]
    return Queue(texts, times[texts], copies[texts], first)


@stage("Finding which words go together")
def word_axes(terms: Terms, seed: int) -> WordAxes:
    return find_axes(terms, seed)


@stage("Reading your labels")
def stored_answers(work_labels: dict[str, Any]) -> list[dict[str, str]]:
    """Of every question, whether or not its posts are still in the data set."""
    return [
        {"question": question.name, **asdict(answer)}
        for question in read_questions(work_labels)
        for answer in question.answers
        if answer.label
    ]


@stage("Matching your labels to the posts")
def question_labels(data: Dataset, post_labels: str, work_labels: dict[str, Any]) -> GivenLabels:
    question = current_question(data, read_questions(work_labels), post_labels)
    if question is None:
        raise Unavailable("No posts have been labelled yet.")
    return given_to(data, question)


def _own_words(veil: Veil, found: ExtendedLabels) -> ExtendedLabels:
    if found.has_column:
        raise Unavailable("Accounts are pseudonymous, so the posts' own columns are left out.")
    names = list(map(veil.text, found.categories))
    return replace(found, question=veil.text(found.question), categories=names)


@stage("Extending your labels to all posts", text=_own_words)
def extended_labels(
    data: Dataset,
    question_labels: GivenLabels,
    terms: Terms,
    word_axes: WordAxes,
    label_queue: Queue,
    seed: int,
    account_camps: AccountCamps | None = None,
) -> ExtendedLabels:
    given, classes = question_labels, len(question_labels.categories)
    known = given.by_text(data)
    texts = learnt_texts(known, seed)
    if len(texts) < FEWEST_LABELS:
        raise Unavailable(f"Results need at least {FEWEST_LABELS} labelled posts.")
    rows, label = word_axes.features(terms, texts), known[texts] - 1
    batches = np.array_split(np.arange(len(data.texts)), 1 + len(data.texts) // _BATCH)
    predicted = np.vstack(
        [chances(rows, label, classes, word_axes.features(terms, b)) for b in batches]
    )
    predicted[texts] = held_out(rows, label, classes, len(texts))

    by_text = np.where(known > 0, known, predicted.argmax(axis=1) + 1).astype(np.int8)
    per_post = np.where(data.posts.text != NONE, by_text[data.posts.text], 0)
    sample, is_uneven = page_sample(data, given, label_queue), False
    if given.in_column.any():
        camp = account_camps.camp if account_camps else np.zeros(data.account_count, int)
        filled = column_sample(data, given, terms, camp)
        is_uneven = filled is None
        sample = filled if filled and filled.size >= sample.size else sample
    return ExtendedLabels(
        given.question,
        given.categories,
        given.has_column,
        np.where(given.in_column > 0, given.in_column, per_post).astype(np.int8),
        predicted * trust(predicted[texts], label),
        learning(rows, label, classes),
        sample,
        is_uneven,
    )
