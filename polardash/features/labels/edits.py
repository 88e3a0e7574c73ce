"""The changes that the labelling bench makes to the stored questions."""

from collections.abc import Callable, Mapping
from typing import Any

from polardash.core.dataset import Dataset
from polardash.core.study import Study
from polardash.errors import InputError
from polardash.features.labels.methods.drawing import digest
from polardash.features.labels.questions import (
    SKIPPED,
    Answer,
    Question,
    answered_texts,
    categories_of,
    find_question,
    key_of,
    read_questions,
    write_questions,
)

Form = Mapping[str, str]
MOST_CATEGORIES, LONGEST_NAME = 9, 60


def edit_labels(work: dict[str, Any], study: Study, form: Form) -> str:
    if form.get("do") not in _EDITS:
        raise InputError(f"Labels can be changed by: {', '.join(_EDITS)}.")
    questions = read_questions(work)
    message = _EDITS[form["do"]](questions, study.data, form)
    write_questions(work, questions)
    return message


def _ask(questions: list[Question], data: Dataset, form: Form) -> str:
    name = _name(form.get("question", ""), "question")
    if key_of(name) in map(key_of, [*(one.name for one in questions), *data.post_columns]):
        raise InputError(f"There is a question or column “{name}” already. Choose another name.")
    questions.append(Question(name, _categories(form)))
    return f"“{name}” is ready for labelling."


def _extend(questions: list[Question], data: Dataset, form: Form) -> str:
    question = _stored(questions, data, form)
    categories_of(data, question)
    return f"The labels in “{question.name}” are extended to all posts."


def _answer(questions: list[Question], data: Dataset, form: Form) -> str:
    question, label = _stored(questions, data, form), form.get("label", SKIPPED)
    if label not in (SKIPPED, *categories_of(data, question)[0]):
        raise InputError(f"“{label}” is no category of “{question.name}”. Reload the page.")
    post = _post(data, form)
    text = int(data.posts.text[post])
    rows = answered_texts(data, question.answers)
    question.answers = [one for one, row in zip(question.answers, rows, strict=True) if row != text]
    author = data.handles[int(data.posts.author[post])].as_py()
    id = data.post_ids[post].as_py() or ""
    question.answers.append(Answer(data.texts[text].as_py(), label, id, author))
    return "Saved."


def _rename(questions: list[Question], data: Dataset, form: Form) -> str:
    """Categories are matched by name, and then a changed one by its place."""
    question, new = _stored(questions, data, form), _categories(form)
    if question.column:
        raise InputError("These categories come from a column, and cannot be changed here.")
    renamed = {SKIPPED: SKIPPED} | {name: name for name in new}
    if len(new) >= len(question.categories):
        pairs = zip(question.categories, new, strict=False)
        renamed |= {a: b for a, b in pairs if a not in new and b not in question.categories}
    if lost := [one.label for one in question.answers if one.label not in renamed]:
        raise InputError(f"“{lost[0]}” has labels, so it can be renamed but not removed.")
    for answer in question.answers:
        answer.label = renamed[answer.label]
    question.categories = new
    return "Categories saved."


def _remove(questions: list[Question], data: Dataset, form: Form) -> str:
    question = _stored(questions, data, form)
    if form.get("answers") != str(len(question.answers)):
        raise InputError("Labels were added since this page was loaded, so nothing was removed.")
    questions.remove(question)
    return f"“{question.name}” and its labels are removed."


def _stored(questions: list[Question], data: Dataset, form: Form) -> Question:
    question = find_question(data, questions, form.get("question", ""))
    if question not in questions:
        questions.append(question)
    return question


def _post(data: Dataset, form: Form) -> int:
    """A row means another post after an addition, so the form also has its text's digest."""
    row = form.get("post", "")
    if row.isdecimal() and len(row) < 12 and int(row) < len(data.posts):
        text = int(data.posts.text[int(row)])
        if text >= 0 and digest(data.texts[text].as_py()).hex() == form.get("digest"):
            return int(row)
    raise InputError("The data set has changed, so this label was not saved. Reload the page.")


def _categories(form: Form) -> list[str]:
    parts = form.get("categories", "").split(",")
    names = [_name(part, "category") for part in parts if part.strip()]
    if not 2 <= len(names) <= MOST_CATEGORIES:
        raise InputError(f"Give from 2 to {MOST_CATEGORIES} categories, with commas between them.")
    if len(set(map(key_of, names))) < len(names):
        raise InputError("Two categories have the same name.")
    return names


def _name(typed: str, kind: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"A {kind} needs a name of at most {LONGEST_NAME} characters.")
    return name


_EDITS: dict[str, Callable[[list[Question], Dataset, Form], str]] = {
    "ask": _ask,
    "extend": _extend,
    "answer": _answer,
    "rename": _rename,
    "remove": _remove,
}
