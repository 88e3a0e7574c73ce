"""A map of posts by what they say."""

from dataclasses import replace

import numpy as np
import pandas as pd

from polardash.charts.drawings import PostList
from polardash.charts.labels import label_trace
from polardash.charts.palette import CATEGORIES, COLORS, NEUTRAL, translucent
from polardash.charts.plots import Chart, Figure, axis, hover
from polardash.charts.wording import counted
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selected import selected_posts
from polardash.core.study import Study
from polardash.errors import InputError, Unavailable
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.posts.text_list import post_list
from polardash.features.text.origin_stages import text_origins
from polardash.features.topics import topic_counts
from polardash.features.topics.sample_stages import text_map
from polardash.features.topics.stages import text_topics
from polardash.methods.counting import marked

_EXCERPT, _NEAR_POSTS, _HEIGHT = 70, 5, 560
_LABEL_SPOTS = ("top center", "bottom center", "middle right", "middle left")


def _colouring(study: Study) -> Choice:
    count = camps_of(study).count
    options = {"topic": "Topic"} | ({"camp": "Side" if count == 2 else "Camp"} if count else {})
    return Choice("map_colour", "Colour by", options, strict=False)


def _selected(study: Study) -> np.ndarray:
    """A mask over the map's texts."""
    text = study.data.posts.text[selected_posts(study)]
    return marked(text, len(study.data.texts))[study.get(text_map).texts]


@panel(
    "A map of the posts",
    "Each dot is one of a random sample of the texts, placed near those that say most nearly the "
    "same. Only nearness counts: directions and long distances mean nothing. Texts outside the "
    "filter are faint. Click a dot to read it and its neighbours.",
    wide=True,
)
def topic_map(study: Study) -> Answer:
    found, topics, selected = study.get(text_map), study.get(text_topics), _selected(study)
    if not selected.any():
        raise Unavailable("None of the selected posts is in the map's sample. Widen the filter.")
    topic, (x, y) = topics.topic[found.texts], found.place.T.astype(float).round(3)
    numbers = np.unique(topic[selected & (topic > 0)])
    centres = np.array([_densest(found.place[selected & (topic == n)]) for n in numbers])
    centres = centres.reshape(-1, 2)
    table = pd.DataFrame({"x": x, "y": y, "topic": topic})
    by_camp = _colouring(study).of(study) == "camp"
    if by_camp:
        camps = camps_of(study)
        code = study.get(account_camps).camp[study.get(text_origins).writer[found.texts]]
        names, colours = (
            ["No camp" if camps.count > 2 else "No side", *camps.names[1:]],
            {n: COLORS[tone] for n, tone in enumerate(camps.tones)},
        )
        table["camp"] = code
    else:
        code, names = topic, [topics.label(n) for n in range(len(topics.names))]
        colours = {0: NEUTRAL} | dict(
            zip(numbers.tolist(), _unlike_neighbours(centres), strict=True)
        )

    def dots(rows: np.ndarray, colour: str, opacity: float) -> Figure:
        marker = {"size": 6, "color": translucent(colour, opacity)}
        points = {"x": x[rows].tolist(), "y": y[rows].tolist(), "marker": marker}
        return {"type": "scatter", "mode": "markers", "showlegend": False, **points}

    traces = [dots(~selected, NEUTRAL, 0.12) | {"hoverinfo": "skip"}]
    link = study.selection.link(open=[*study.selection.values("open"), map_posts.name], near=None)
    to_topic = [study.selection.link(topic=n) for n in range(len(topics.names))]
    texts = study.data.texts.take(found.texts).to_pylist()
    for value in np.unique(code[selected]).tolist():
        rows = np.flatnonzero(selected & (code == value))
        trace = dots(rows, colours[value], 0.65 if value else 0.3)
        notes = [
            topic_counts.excerpt(texts[row], _EXCERPT) or topics.label(topic[row]) for row in rows
        ]
        links = [f"{link}&near={row}#{map_posts.name}" for row in rows]
        if study.mask:
            links = [to_topic[n] for n in topic[rows]]
        trace |= {"name": names[value], "showlegend": by_camp, "customdata": links}
        traces.append(trace | hover(notes))

    labels = topic_counts.short_labels(study, numbers, longest=18)
    named = label_trace(
        labels,
        centres[:, 0],
        centres[:, 1],
        (760, _HEIGHT - 100),
        0,
        _LABEL_SPOTS,
        most=len(labels),
    )
    named["textfont"] |= {"size": 12, "weight": 600}
    layout = {name: axis(visible=False, range=[-0.06, 1.06]) for name in ("xaxis", "yaxis")}
    basis = f"a sample of {counted(len(selected), 'text')}"
    basis += "" if selected.all() else f", {selected.sum():,} of them selected"
    basis += " · coloured by who wrote each" if by_camp else ""
    drawing = Chart([*traces, named], layout, _HEIGHT)
    return Answer(table[selected].reset_index(drop=True), drawing, "", basis, (_colouring(study),))


@panel("Posts on the map", "The text that you clicked on the map, and then its nearest.", wide=True)
def map_posts(study: Study) -> Answer:
    found, asked = study.get(text_map), study.selection.get("near", "0")
    if asked not in map(str, range(len(found.texts))):
        raise InputError("That point is not on the map. Click one that is.")
    distance = np.linalg.norm(found.place - found.place[int(asked)], axis=1)
    order = np.argsort(distance, kind="stable")
    texts, posts = found.texts[order[_selected(study)[order]]], selected_posts(study)
    if not len(texts):
        raise Unavailable("None of the selected posts is in the map's sample. Widen the filter.")
    tables, cards, topics = [], [], study.get(text_topics)
    for text in texts[: 1 + _NEAR_POSTS]:
        one = post_list(study, posts[study.data.posts.text[posts] == text], "near", "", 1)
        assert isinstance(one.drawing, PostList)
        card, label = one.drawing.posts[0], topics.label(topics.topic[text])
        cards.append(replace(card, reach=" · ".join(filter(None, [label, card.reach]))))
        tables.append(one.table)
    return Answer(pd.concat(tables, ignore_index=True), PostList(cards), "", "")


def _densest(points: np.ndarray) -> np.ndarray:
    """The point with most others close by. The mean of two islands would lie in the sea."""
    place = points[:300, 0] + 1j * points[:300, 1]
    return points[np.exp(-((np.abs(place[:, None] - place) / 0.06) ** 2)).sum(axis=1).argmax()]


def _unlike_neighbours(centres: np.ndarray) -> list[str]:
    """There are more topics than colours, so each takes the colour last used furthest away."""
    given: list[int] = []
    for centre in centres:
        nearest = np.full(len(CATEGORIES), np.inf)
        np.minimum.at(nearest, np.array(given, int), np.hypot(*(centres[: len(given)] - centre).T))
        given.append(int(nearest.argmax()))
    return [CATEGORIES[number] for number in given]
