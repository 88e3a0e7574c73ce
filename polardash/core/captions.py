"""What an answer says of itself: the filter in words, its subtitle and its title."""

import textwrap

from polardash.charts.figures import without_links
from polardash.charts.plots import MUTED, Figure, plain
from polardash.charts.wording import listing, sentence
from polardash.core.leaving_out import leaving_out
from polardash.core.panel import Answer, Panel
from polardash.core.study import Study

_SUBTITLE_LETTERS = 150


def describe(study: Study) -> str:
    """The filter in words. Empty when nothing is filtered."""
    parts = [one.describe(study, asked) for one, asked in study.scope.filters]
    return " · ".join(
        filter(None, [describe_left_out(study), *parts, study.scope.dates.describe()])
    )


def describe_left_out(study: Study) -> str:
    whom = [one.describe(study.whole, asked) for one, asked in leaving_out(study.selection)]
    return f"computed without {listing(whom)}" if whom else ""


def subtitle(study: Study, panel: Panel, answer: Answer) -> str:
    """The filter, and what was counted."""
    study = study.whole if panel.keeps_everyone else study
    scope = describe_left_out(study)
    if study.selection.filters().pairs and panel.obeys_filter:
        scope = describe(study)
    elif study.selection.filters().pairs:
        scope = f"{scope or 'whole data set'}, not filtered"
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
