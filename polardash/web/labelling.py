"""The bench at the top of the Labels page. Its labels are saved through `work/labels`."""

from typing import Any

import flask
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NONE, Dataset
from polardash.core.selection import Selection
from polardash.core.study import Study
from polardash.errors import InputError
from polardash.features.labels.given import GivenLabels, current_question, given_to, learnt_texts
from polardash.features.labels.methods.classifier import FEWEST_LABELS, learning
from polardash.features.labels.methods.drawing import digest
from polardash.features.labels.panels.checking import accuracy_sentence
from polardash.features.labels.questions import MOST_VALUES, WORK, Question, read_questions
from polardash.features.labels.stages import label_queue, word_axes
from polardash.features.text.stages import terms
from polardash.web.library import Library
from polardash.web.markup import render

_POSTS_AHEAD = 20


def add_routes(server: flask.Flask, library: Library) -> None:
    # A POST, which is refused where the dashboard cannot be changed: it sends whole posts.
    @server.post("/labelling/next")
    def next_posts() -> dict[str, Any]:
        selection = Selection.parse(flask.request.query_string.decode(errors="replace"))
        return library.view(selection).ask(_progress, wait=True)


def controls(study: Study) -> str:
    """The HTML above the results."""
    data, questions = study.whole.data, read_questions(study.work.get(WORK))
    if not len(data.texts):
        return ""
    question = current_question(data, questions, study.settings.post_labels)
    start = Selection().change({"dataset": study.selection.get("dataset")})
    asked = {one.column for one in questions}
    return render(
        "labelling",
        question=question,
        names=[one.name for one in questions],
        columns=[name for name in _partly_filled(data) if name not in asked],
        start=start,
        query=start.change({"post_labels": question.name if question else None}).query,
    )


def _partly_filled(data: Dataset) -> list[str]:
    def values(column: pa.Array) -> int:
        is_text = pa.types.is_dictionary(column.type)
        return len(column.dictionary) if is_text else pc.count_distinct(column).as_py()

    columns = data.post_columns.items()
    return [name for name, one in columns if one.null_count and 2 <= values(one) <= MOST_VALUES]


def _question(study: Study) -> Question:
    questions = read_questions(study.work.get(WORK))
    if question := current_question(study.data, questions, study.settings.post_labels):
        return question
    raise InputError("There is no question yet. Reload the page.")


def _progress(study: Study) -> dict[str, Any]:
    """The next posts to label, and how far the labels have come."""
    data, queue, question = study.data, study.get(label_queue), _question(study)
    given = given_to(data, question)
    waiting = queue.posts[~np.isin(queue.texts, given.texts)][:_POSTS_AHEAD]
    counts = np.bincount(given.answers, minlength=len(given.categories) + 1).tolist()
    return {
        "categories": given.categories,
        "counts": counts[1:],
        "answers": len(question.answers),
        "posts": [_post(data, post) for post in waiting.tolist()],
        **_accuracy(study, given),
    }


def _accuracy(study: Study, given: GivenLabels) -> dict[str, Any]:
    known = given.by_text(study.data)
    texts = learnt_texts(known, study.settings.seed)
    if len(texts) < FEWEST_LABELS:
        return {
            "accuracy": f"From {FEWEST_LABELS} labels, you see how well they extend.",
            "curve": [],
        }
    rows = study.get(word_axes).features(study.get(terms), texts)
    found = learning(rows, known[texts] - 1, len(given.categories))
    curve = list(zip(found.labels.tolist(), found.accuracy.tolist(), strict=True))
    return {"accuracy": accuracy_sentence(found), "curve": curve}


def _post(data: Dataset, post: int) -> dict[str, Any]:
    """Without its author or the classifier's guess, which would sway the label."""
    text, parent = data.texts[int(data.posts.text[post])].as_py(), data.parents[post]
    before = NONE if parent == NONE else int(data.posts.text[parent])
    answers = "" if before in (NONE, data.posts.text[post]) else data.texts[before].as_py()
    return {"post": post, "digest": digest(text).hex(), "text": text, "context": answers}
