"""The user's questions, with their categories and answers, as they are stored.

An answer is kept with the post's words, and so outlasts any addition to the data set.
"""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NONE, Dataset
from polardash.errors import InputError, PolardashError

WORK, FORMAT = "labels", 1
MOST_VALUES, SKIPPED = 20, ""


@dataclass
class Answer:
    """`id` and `author` find the post again if a cut text is made whole later."""

    text: str
    label: str
    id: str
    author: str


@dataclass
class Question:
    """With a `column`, that column's values are labels too, and are its categories."""

    name: str
    categories: list[str] = field(default_factory=list)
    column: str = ""
    answers: list[Answer] = field(default_factory=list)


def key_of(name: str) -> str:
    """Names with one key are the same name. A filter spells a category so."""
    return "-".join(name.lower().split())


def read_questions(work: dict[str, Any]) -> list[Question]:
    """The oldest first."""
    if work.get("format", FORMAT) != FORMAT:
        raise PolardashError("These labels were saved by a newer polardash. Upgrade to open them.")
    try:
        return [
            Question(**one | {"answers": [Answer(**answer) for answer in one["answers"]]})
            for one in work.get("questions", [])
        ]
    except (KeyError, TypeError) as error:
        raise PolardashError(
            f"The data set's file {WORK}.work.json is damaged ({error}). Mend it, or move it away."
        ) from None


def write_questions(work: dict[str, Any], questions: list[Question]) -> None:
    work.update(format=FORMAT, questions=[asdict(one) for one in questions])


def find_question(data: Dataset, questions: list[Question], name: str) -> Question:
    """A stored question, or else a new one about the column of that name."""
    for question in questions:
        if key_of(question.name) == key_of(name):
            return question
    for column in data.post_columns:
        if key_of(column) == key_of(name):
            return Question(column, column=column)
    known = ", ".join(dict.fromkeys([*(one.name for one in questions), *data.post_columns]))
    raise InputError(f"There is no question or column “{name}”. There are: {known or 'none'}.")


def categories_of(data: Dataset, question: Question) -> tuple[list[str], np.ndarray]:
    """The categories, and each post's number among them by the column: from 1, or 0 if empty."""
    column = data.post_columns.get(question.column)
    if column is None:
        return question.categories, np.zeros(len(data.posts), np.int8)
    column = pc.dictionary_encode(column)
    if len(column.dictionary) > MOST_VALUES:
        raise InputError(
            f"The column “{question.column}” has {len(column.dictionary):,} different values. "
            f"Labels can be extended from at most {MOST_VALUES}."
        )
    values = [v.strip() if isinstance(v, str) else f"{v:g}" for v in column.dictionary.to_pylist()]
    names: dict[str, str] = {}
    for name in sorted(filter(None, values)):
        names.setdefault(key_of(name), name)
    number = np.array([["", *names].index(key_of(value)) for value in [*values, ""]], np.int8)
    return list(names.values()), number[column.indices.fill_null(NONE).to_numpy()]


def answered_texts(data: Dataset, answers: list[Answer]) -> np.ndarray:
    """Each answer's row among the texts, or NONE if its post is no longer there."""
    wanted = pa.array([answer.text for answer in answers], data.texts.type)
    present = pc.indices_nonzero(pc.is_in(data.texts, wanted))
    row = dict(zip(data.texts.take(present).to_pylist(), present.to_pylist(), strict=True))
    rows = np.array([row.get(answer.text, NONE) for answer in answers], np.int64)
    lost = {(a.id, data.find(a.author)): n for n, a in enumerate(answers) if a.text not in row}
    if ids := [id for id, _ in lost if id]:
        having = pc.is_in(data.post_ids, pa.array(ids, data.post_ids.type))
        for post in pc.indices_nonzero(having).to_pylist():
            place = lost.get((data.post_ids[post].as_py(), data.posts.author[post]))
            if place is not None:
                rows[place] = data.posts.text[post]
    return rows
