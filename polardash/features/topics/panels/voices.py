"""Who talks about each topic, and in what words."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell, Grid, Heading
from polardash.charts.wording import counted, number, percent, share_of
from polardash.core.grids import Paging, top
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_names import camps_of
from polardash.features.text.methods.repeats import without_repeats
from polardash.features.topics import topic_counts
from polardash.features.topics.methods.neighbours import membership
from polardash.features.topics.stages import text_topics
from polardash.features.words.groups import Group, camp_groups, community_groups, crowds
from polardash.features.words.term_counts import caveat, contrast_of, evidence_in, phrase_vocabulary

_MOST_COMMUNITIES, _TOPICS_WORDED, _WORDS_LISTED, _MOST_CAMPS_WORDED = 7, 6, 4, 4
# A group must give a topic this many times the others' share before the finding names it.
_CLEAR_RATIO = 1.2
_SHOWN_AS = Choice(
    "topics_as",
    "Show",
    {"group": "Share of the group's posts", "topic": "Share of the topic", "posts": "Posts"},
)


def _by(study: Study) -> Choice:
    count = camps_of(study).count
    options = {"camps": "Sides" if count == 2 else "Camps"} if count else {}
    return Choice("topics_by", "By", options | {"communities": "Communities"}, strict=False)


def _groups(study: Study, most: int) -> list[Group]:
    """Those with selected posts."""
    by_camp = _by(study).of(study) == "camps"
    found = crowds(study, camp_groups(study) if by_camp else community_groups(study, most))
    if not any(len(group.posts) for group in found if group.shown):
        raise Unavailable("No camp or community wrote any of the selected posts.")
    return [group for group in found if len(group.posts)]


@panel(
    "Who talks about what",
    "Each group's posts and reposts on a topic: as a share of all its posts, as a share of the "
    "topic's, or in number. The communities are those with most of the selected posts. Click a "
    "figure to filter to that topic and group.",
    wide=True,
)
def topic_groups(study: Study) -> Answer:
    numbers, topics = topic_counts.shown_topics(study), study.get(text_topics)
    groups = [group for group in _groups(study, _MOST_COMMUNITIES) if group.shown]
    wider = topic_counts.every_topic(study).selection
    whole = [study.view(wider.change(group.filters)).scope.posts for group in groups]
    text, count = study.data.posts.text, len(topics.names)
    posts = np.array([np.bincount(topics.of(text[rows]), minlength=count) for rows in whole])
    on_topic = topic_counts.posts_by_side(study).sum(axis=1)
    table = pd.DataFrame(
        [
            (n, topics.names[n], group.name, own[n], own[n] / own.sum(), own[n] / on_topic[n])
            for n in numbers
            for group, own in zip(groups, posts, strict=True)
        ],
        columns=["topic", "name", "group", "posts", "share_of_group", "share_of_topic"],
    )
    shown_as = _SHOWN_AS.of(study)
    values = table["posts" if shown_as == "posts" else f"share_of_{shown_as}"].to_numpy()
    show, largest = number if shown_as == "posts" else percent, values.max() or 1
    rows = []
    for n, row in zip(numbers, values.reshape(len(numbers), -1).tolist(), strict=True):
        cells = [topic_counts.topic_cell(study, n)]
        for group, value in zip(groups, row, strict=True):
            link = study.selection.link("posts", topic=n, **group.filters) if value else ""
            bar = value / largest if len(groups) <= 3 else None
            shade = 0 if len(groups) <= 3 else value / largest
            cells.append(Cell(show(value), link, "", "", bar, group.tone, shade, value))
        rows.append(cells)
    headings = [
        Heading(wording.shortened(g.name.partition(", ")[0], 16), numeric=True, help=g.name)
        for g in groups
    ]
    basis = f"{counted(posts[:, numbers].sum(), 'post')} on {counted(len(numbers), 'topic')}"
    finding, notable = _favourites(study, groups, whole, posts, numbers)
    drawing = Grid([Heading("Topic"), *headings], rows)
    controls = (_by(study), _SHOWN_AS)
    return Answer(table, drawing, finding, basis, controls, notable=notable)


def _favourites(
    study: Study,
    groups: list[Group],
    whole: list[np.ndarray],
    posts: np.ndarray,
    numbers: np.ndarray,
) -> tuple[str, bool]:
    """The finding, and whether it names a topic: one where a lead holds among writers too."""
    text, topic = study.data.posts.text, study.get(text_topics).topic
    texts = [np.flatnonzero(np.bincount(text[rows] + 1)[1:]) for rows in whole]
    by_topic = membership(topic)
    found = contrast_of(study, by_topic, texts, length=np.ones(len(topic)))
    holds = np.zeros(posts.shape, bool)
    holds[:, : by_topic.shape[1]] = found.holds
    parts = []
    for row, group in enumerate(groups):
        others = posts.sum(axis=0) - posts[row]
        own, usual = posts[row] / posts[row].sum(), others * share_of(1, others.sum())
        clear = numbers[(holds[row] & (own > _CLEAR_RATIO * usual))[numbers]]
        if len(clear):
            name = topic_counts.quoted_name(study, clear[(own - usual)[clear].argmax()])
            parts.append(f"{group.phrase} dwells more on {name}")
    if parts:
        return wording.sentence("; ".join(parts[:2])) + ".", True
    if not found.testable.any():
        return "", False
    return "No group clearly dwells more on a topic than the others.", False


@panel(
    "How each group words a topic",
    "Within each topic, the words and phrases that a group uses more than the others, beyond "
    "chance. Copies of a text count once, and no single account can carry a word. Click a list "
    "for the group's posts on the topic that have its words.",
    wide=True,
)
def topic_wording(study: Study) -> Answer:
    groups, numbers = _groups(study, _MOST_CAMPS_WORDED), topic_counts.shown_topics(study)
    if len(groups) < 2:
        raise Unavailable("Comparing wordings needs two groups, and these posts are all by one.")
    shown = [(row, group) for row, group in enumerate(groups) if group.shown][:_MOST_CAMPS_WORDED]
    topics, vocabulary = study.get(text_topics), phrase_vocabulary(study)
    posted = evidence_in(study, groups)

    def worded(topic: int) -> list[tuple[int, str, str, bool]]:
        texts = [own[topics.topic[own] == topic] for own in posted]
        found = contrast_of(study, vocabulary.counts, texts)
        rows = []
        for row, group in shown:
            places = np.flatnonzero(found.holds[row] & vocabulary.shown)
            best = vocabulary.written.take(
                places[top(found.strength[row, places], 3 * _WORDS_LISTED)]
            )
            words = ", ".join(without_repeats(best.to_pylist())[:_WORDS_LISTED])
            rows.append((topic, group.name, words, bool(found.testable[row])))
        return rows

    def table_of(chosen: np.ndarray) -> pd.DataFrame:
        rows = [row for topic in chosen for row in worded(topic)]
        return pd.DataFrame(rows, columns=["topic", "group", "words", "tested"])

    def cell(topic: int, group: Group, words: str, tested: bool) -> Cell:
        if not words:
            return Cell("none beyond chance" if tested else "too few writers to tell")
        link = study.selection.link("posts", topic=topic, q=words, **group.filters)
        return Cell(words, link, group.tone)

    paging = Paging(study, "wording", size=_TOPICS_WORDED)
    table = table_of(numbers[paging.rows(topic_counts.posts_by_side(study).sum(axis=1)[numbers])])
    rows = [
        [
            topic_counts.topic_cell(study, topic),
            *(
                cell(topic, g, *said)
                for (_, g), *said in zip(shown, part.words, part.tested, strict=True)
            ),
        ]
        for topic, part in table.groupby("topic", sort=False)
    ]
    headings = [Heading("Topic"), *(Heading(group.name) for _, group in shown)]
    drawing = Grid(headings, rows, paging.pager(len(numbers)))
    finding = _widest_gap(study, table, {group.name: group.phrase for group in groups})
    return Answer(
        table, drawing, finding, caveat(study, groups), (_by(study),), lambda: table_of(numbers)
    )


def _widest_gap(study: Study, table: pd.DataFrame, phrases: dict[str, str]) -> str:
    """Of the largest topic in which two groups have words of their own."""
    for topic, part in table[table.words != ""].groupby("topic", sort=False):
        if len(part) > 1:
            said = [
                f"{phrases[row.group]} says {wording.quoted(row.words.split(', ')[:2])}"
                for row in part.head(2).itertuples()
            ]
            return f"On {topic_counts.quoted_name(study, topic)}, {'; '.join(said)}."
    return ""
