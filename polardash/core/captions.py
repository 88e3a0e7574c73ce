"""What an answer says of itself: the filter in words, its subtitle and its title."""

import textwrap

from polardash.charts.figures import without_links
from polardash.charts.plots import MUTED, Figure, plain
from polardash.charts.wording import sentence
from polardash.core.panel import Answer, Panel
from polardash.core.study import Study

_SUBTITLE_LETTERS = 150


def describe(study: Study) -> str:
    """The filter in words. Empty when nothing is filtered."""
    parts = [one.describe(study, asked) for one, asked in study.scope.filters]
    return " · ".join(filter(None, [*parts, study.scope.dates.describe()]))


def subtitle(study: Study, panel: Panel, answer: Answer) -> str:
    """The filter, and what was counted."""
    scope = ""
    if study.selection.filters().pairs:
        scope = describe(study) if panel.obeys_filter else "whole data set, not filtered"
    return sentence(" · ".join(filter(None, [scope, answer.basis])))


def titled_figure(study: Study, panel: Panel, answer: Answer) -> Figure:
    figure = without_links(answer.drawing).figure()
    lines = [
        *textwrap.wrap(answer.finding, _SUBTITLE_LETTERS),
        *textwrap.wrap(subtitle(study, panel, answer), _SUBTITLE_LETTERS),
    ]
    room = 52 + 17 * len(lines)
    layout = figure["layout"]
    height = layout["height"] + room
    title = {
        "text": plain(panel.title),
        "font": {"size": 18, "weight": 600},
        "subtitle": {"text": "<br>".join(map(plain, lines)), "font": {"size": 12, "color": MUTED}},
        "x": 0.012,
        "y": 1 - 24 / height,
        "yanchor": "top",
    }
    margin = layout["margin"] | {"t": layout["margin"]["t"] + room}
    framed = {"title": title, "height": height, "margin": margin, "paper_bgcolor": "#fff"}
    return {"data": figure["data"], "layout": layout | framed}
