"""Which subjects the camps disagree on, and what each says."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell, Post, PostList
from polardash.charts.wording import counted, decimal, percent
from polardash.core.dataset import NONE, REPOST
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.panel import Answer, Choice, panel
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.accounts import account_cell
from polardash.features.camps.camp_names import camps_of
from polardash.features.posts.cards import post_card, require_texts_shown
from polardash.features.subjects.disagreement_stages import (
    hashtag_disagreement,
    topic_disagreement,
)
from polardash.features.subjects.methods.disagreement import FEWEST_AUTHORS, Disagreement
from polardash.features.subjects.panels.networks import SUBJECTS, subject_networks
from polardash.features.topics.stages import text_topics

DIVIDES_FROM = 0.2
_FEW_HASHTAGS, _MOST_CAMPS_SHOWN = 3, 4


@dataclass(frozen=True)
class _Subject:
    name: str
    filter: dict[str, str | int]
    found: Disagreement


def _subjects(study: Study) -> tuple[list[_Subject], Choice]:
    """The most divisive first. Where few hashtags can be judged, topics are the default."""
    tags, choice = study.get(hashtag_disagreement), SUBJECTS
    subjects = [
        _Subject(name, {"q": name}, found)
        for name, found in zip(tags.names, tags.found, strict=True)
        if name != HIDDEN
    ]
    if len(subjects) < _FEW_HASHTAGS:
        choice = replace(SUBJECTS, options=dict(reversed([*SUBJECTS.options.items()])))
    if choice.of(study) == "topics":
        judged, topics = study.get(topic_disagreement), study.get(text_topics)
        subjects = [
            _Subject(topics.label(number), {"topic": number}, found)
            for number, found in zip(judged.subject.tolist(), judged.found, strict=True)
        ]
    if not subjects:
        raise Unavailable(
            f"No {choice.of(study).removesuffix('s')} has {FEWEST_AUTHORS} authors in each of two "
            "camps, so it could not be tested which subjects divide them."
        )
    return sorted(subjects, key=lambda one: -one.found.divides), choice


@panel(
    "Which subjects divide",
    "A subject divides when the camps write about it in different words, and not only in praise. "
    "“Wording” is 0 when two authors from different camps are as alike as two from one, and 1 when "
    "they share no word. “Divides” is the low end of its interval, raised by a gap in tone, and "
    "marked down if hardly anyone is negative. From 0.2 a subject is said to divide. Every "
    "author counts once. Click a subject to read its posts.",
    wide=True,
    obeys_filter=False,
)
def divisive_subjects(study: Study) -> Answer:
    camps = camps_of(study)
    if not camps.count:
        return subject_networks.answer(study)
    subjects, choice = _subjects(study)
    links = {one.name: study.selection.link("posts", **one.filter) for one in subjects}
    table = pd.DataFrame({"subject": list(links)})
    for name in ("divides", "wording", "low", "high"):
        table[name] = [getattr(one.found, name) for one in subjects]
    table["interval"] = table.low.map(decimal) + " to " + table.high.map(decimal)
    columns = [
        text_column("subject", "Subject", lambda name: Cell(name, links[name])),
        Column("divides", "Divides", lambda value: Cell(decimal(value), bar=value, value=value)),
        Column("wording", "Wording", decimal),
        Column("interval", "95% interval", str),
    ]
    for place, name in enumerate(camps.names[1:]):
        key = f"negative_in_{name}"
        table[key] = [one.found.negative[place] for one in subjects]
        if place < _MOST_CAMPS_SHOWN and table[key].notna().any():
            columns.append(Column(key, f"Negative: {name}", percent))
    table["authors"] = [int(one.found.authors.sum()) for one in subjects]
    columns.append(Column("authors", "Authors"))
    paging = Paging(study, "subjects", ("divides", "wording", "authors"), size=10)
    values = table[paging.order[0]].to_numpy()
    drawing = grid(table.iloc[paging.rows(values)], columns, paging, len(table))
    ranked = table.iloc[paging.ranked(values)].drop(columns="interval")
    return Answer(ranked, drawing, _finding(subjects), _basis(study, subjects, choice), (choice,))


def _finding(subjects: list[_Subject]) -> str:
    most = [one.name for one in subjects if one.found.divides >= DIVIDES_FROM][:3]
    if not most:
        if any(one.found.high >= DIVIDES_FROM for one in subjects):
            return "No subject is shown to divide the camps, though some may: read their posts."
        return "The camps word each of these subjects much alike."
    verb = "differ" if any(map(_has_tone, subjects)) else "differ in wording"
    return f"The camps {verb} most on {wording.quoted(most)}."


def _has_tone(subject: _Subject) -> bool:
    return not np.isnan(subject.found.negative).all()


def _basis(study: Study, subjects: list[_Subject], choice: Choice) -> str:
    noun = choice.of(study).removesuffix("s")
    parts = [f"{counted(len(subjects), noun)} that two camps both write about"]
    if not all(map(_has_tone, subjects)):
        parts.append("by wording alone where the posts are not in English")
    return " · ".join(parts)


@panel(
    "In each camp's words",
    "For each subject, the post that is most like the rest of its camp's, and unlike the other "
    "camps'. One post cannot speak for all: click the subject in the table to read more.",
    wide=True,
    obeys_filter=False,
)
def subject_voices(study: Study) -> Answer:
    require_texts_shown(study)
    camps, data = camps_of(study), study.data
    if not camps.count:
        raise Unavailable("No camps were found, so their posts cannot be compared.")
    subjects, choice = _subjects(study)
    paging = Paging(study, "voices", size=3)
    shown = [subjects[row] for row in paging.rows(-np.arange(len(subjects)))]
    speaking = np.any([one.found.typical != NONE for one in shown], axis=0)
    places = np.flatnonzero(speaking)[:_MOST_CAMPS_SHOWN]

    def card(subject: _Subject, place: int) -> Post:
        post, camp = subject.found.typical[place], camps.names[place + 1]
        if post == NONE:
            return Post(
                Cell(camp, tone=camps.tones[place + 1]), "", [], f"Too few on {subject.name}"
            )
        found = post_card(study, post, f"{camp} on {subject.name}")
        return replace(found, author=account_cell(study, writer(post)))

    def writer(post: int) -> int:
        return int(
            (data.posts.target if data.posts.kind[post] == REPOST else data.posts.author)[post]
        )

    table = pd.DataFrame(
        [
            {"subject": one.name, "camp": camps.names[place + 1]}
            | {"author": data.handles[writer(post)].as_py()}
            | {"text": data.texts[int(data.posts.text[post])].as_py()}
            for one in subjects
            for place, post in enumerate(one.found.typical)
            if post != NONE
        ]
    )
    cards = [card(one, place) for one in shown for place in places]
    finding = f"Each camp's typical post on {wording.quoted([one.name for one in shown])}."
    drawing = PostList(cards, paging.pager(len(subjects)), abreast=len(places))
    return Answer(table, drawing, finding, _basis(study, subjects, choice))
