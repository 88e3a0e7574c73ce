"""The labels that a question has so far, from the page and from its column."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import NONE, Dataset
from polardash.features.labels.questions import (
    Question,
    answered_texts,
    categories_of,
    find_question,
)

# More would take long, and change little.
_MOST_LEARNT = 10_000


@dataclass(frozen=True)
class GivenLabels:
    """Labels run from 1. `in_column` is per post, with 0 for empty.

    `texts` were answered on the page, each with its label in `answers`, or 0 if skipped.
    """

    question: str
    categories: list[str]
    has_column: bool
    in_column: np.ndarray
    texts: np.ndarray
    answers: np.ndarray

    def by_text(self, data: Dataset) -> np.ndarray:
        """Each text's answer, or else its commonest label in the column, or 0."""
        label = np.zeros(len(data.texts), np.int8)
        filled = np.flatnonzero((self.in_column > 0) & (data.posts.text != NONE))
        pairs = np.c_[data.posts.text[filled], self.in_column[filled]]
        pairs, votes = np.unique(pairs, axis=0, return_counts=True)
        ranked = pairs[np.argsort(-votes, kind="stable")]
        texts, first = np.unique(ranked[:, 0], return_index=True)
        label[texts] = ranked[first, 1]
        label[self.texts[self.answers > 0]] = self.answers[self.answers > 0]
        return label


def current_question(data: Dataset, questions: list[Question], name: str) -> Question | None:
    """The one that is named, or else the newest."""
    if name:
        return find_question(data, questions, name)
    return questions[-1] if questions else None


def given_to(data: Dataset, question: Question) -> GivenLabels:
    categories, in_column = categories_of(data, question)
    number = {name: place for place, name in enumerate(categories, 1)}
    rows = answered_texts(data, question.answers).tolist()
    found = {row: number.get(one.label, 0) for row, one in zip(rows, question.answers, strict=True)}
    found.pop(NONE, None)
    texts, answers = np.array([*found], np.int64), np.array([*found.values()], np.int8)
    return GivenLabels(question.name, categories, bool(question.column), in_column, texts, answers)


def learnt_texts(label: np.ndarray, seed: int) -> np.ndarray:
    """The labelled texts that the classifier learns from, in random order."""
    return np.random.default_rng(seed).permutation(np.flatnonzero(label))[:_MOST_LEARNT]
