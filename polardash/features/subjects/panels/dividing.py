"""Which subjects the camps disagree on, and what each says."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell, Post, PostList
from polardash.charts.wording import counted, decimal, percent
from polardash.core.dataset import NONE
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.panel import Answer, Choice, panel
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import Camp, camp_noun, shown_camps
from polardash.features.camps.evidence_notes import circular_words_note
from polardash.features.camps.stages import scores
from polardash.features.debates.methods.pattern import ACROSS
from polardash.features.debates.stages import debate
from polardash.features.posts.cards import post_card, require_texts_shown, writers
from polardash.features.stance.placing import OTHERS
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

    @property
    def divides(self) -> bool:
        return self.found.divides >= DIVIDES_FROM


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
    camps = shown_camps(study)
    if not camps:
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
        Column("interval", "95% interval", str, minor=True),
    ]
    for place, camp in enumerate(camps):
        key = f"negative_in_{camp.name}"
        table[key] = [one.found.negative[camp.number - 1] for one in subjects]
        if place < _MOST_CAMPS_SHOWN and table[key].notna().any():
            columns.append(Column(key, f"Negative: {camp.name}", percent, minor=True))
    table["authors"] = [int(one.found.authors.sum()) for one in subjects]
    columns.append(Column("authors", "Authors"))
    paging = Paging(study, "subjects", ("divides", "wording", "authors"), size=10)
    values = table[paging.order[0]].to_numpy()
    drawing = grid(table.iloc[paging.rows(values)], columns, paging, len(table))
    ranked = table.iloc[paging.ranked(values)].drop(columns="interval")
    finding, basis = _finding(study, subjects), _basis(study, subjects, choice)
    return Answer(ranked, drawing, finding, basis, (choice,), notable=subjects[0].divides)


def _finding(study: Study, subjects: list[_Subject]) -> str:
    noun, tested = camp_noun(study), study.optional(debate)
    most = [one.name for one in subjects if one.divides][:3]
    if not most:
        if tested and tested.pattern.kind == ACROSS:
            return (
                "Opponents answer in each other's words, so wording does not show which subjects "
                "divide them. The Threads page shows where they clash."
            )
        if any(one.found.high >= DIVIDES_FROM for one in subjects):
            return f"No subject is shown to divide the {noun}s, though some may: read their posts."
        return f"The {noun}s word each of these subjects much alike."
    verb = "differ" if any(map(_has_tone, subjects)) else "differ in wording"
    return f"The {noun}s {verb} most on {wording.quoted(most)}."


def _has_tone(subject: _Subject) -> bool:
    return not np.isnan(subject.found.negative).all()


def _basis(study: Study, subjects: list[_Subject], choice: Choice) -> str:
    noun = choice.of(study).removesuffix("s")
    parts = [f"{counted(len(subjects), noun)} that two camps both write about"]
    if not all(map(_has_tone, subjects)):
        parts.append("by wording alone where the posts are not in English")
    placed = study.get(scores).text
    # Authors whom words merely add to the sides are left out.
    if not (placed and placed.basis == OTHERS):
        parts.append(circular_words_note(study))
    return " · ".join(filter(None, parts))


@panel(
    "In each camp's words",
    "For each subject, the post that is most like the rest of its camp's, and unlike the other "
    "camps'. One post cannot speak for all: click the subject in the table to read more.",
    wide=True,
    obeys_filter=False,
)
def subject_voices(study: Study) -> Answer:
    require_texts_shown(study)
    camps, data = shown_camps(study), study.data
    if not camps:
        raise Unavailable("No camps were found, so their posts cannot be compared.")
    subjects, choice = _subjects(study)
    paging = Paging(study, "voices", size=3)
    shown = [subjects[row] for row in paging.rows(-np.arange(len(subjects)))]
    speaking = np.any([one.found.typical != NONE for one in shown], axis=0)
    abreast = [camp for camp in camps if speaking[camp.number - 1]][:_MOST_CAMPS_SHOWN]

    def card(subject: _Subject, camp: Camp) -> Post:
        if (post := subject.found.typical[camp.number - 1]) == NONE:
            return Post(Cell(camp.name, tone=camp.tone), "", [], f"Too few on {subject.name}")
        return replace(post_card(study, post, f"Typical {camp.place}"), when=subject.name)

    rows = [
        (one.name, camp.name, post)
        for one in subjects
        for camp in camps
        if (post := one.found.typical[camp.number - 1]) != NONE
    ]
    table = pd.DataFrame(rows, columns=["subject", "camp", "post"])
    posts = table.pop("post").to_numpy()
    table["author"] = data.names(writers(data, posts))
    table["text"] = data.texts.take(data.posts.text[posts]).to_pylist()
    cards = [card(one, camp) for one in shown for camp in abreast]
    names = wording.quoted([one.name for one in shown])
    finding = f"Each {camp_noun(study)}'s typical post on {names}."
    basis = _basis(study, subjects, choice)
    drawing = PostList(cards, paging.pager(len(subjects)), abreast=len(abreast))
    return Answer(table, drawing, finding, basis, notable=subjects[0].divides)
