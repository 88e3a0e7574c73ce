"""What an answer says of itself: the filter in words, its subtitle and its title."""

import textwrap

from polardash.charts.figures import without_links
from polardash.charts.plots import MUTED, Figure, plain
from polardash.charts.wording import sentence
from polardash.core.panel import Answer, Panel
from polardash.core.study import Study
from polardash.features.camps.side_names import sides_of
from polardash.features.communities.stages import community_names
from polardash.features.topics.stages import text_topics

_SUBTITLE_LETTERS = 150


def group_names(study: Study, kind: str) -> list[str]:
    """Of each community or topic, from entry 1. Empty if the data has none."""
    if kind == "community":
        return study.optional(community_names) or []
    return topics.names if (topics := study.optional(text_topics)) else []


def describe(study: Study) -> str:
    """The filter in words. One or two communities or topics go by name, and more by number."""
    selection, named = study.selection, []
    for kind, numbers in (("community", selection.communities), ("topic", selection.topics)):
        names = group_names(study, kind) if 0 < len(numbers) <= 2 else []
        if names and 0 < numbers[0] <= numbers[-1] < len(names):
            named.append(" or ".join(f"{kind} {n} ({names[n]})" for n in numbers))
            selection = selection.change({kind: None})
    return " · ".join(filter(None, [*named, selection.describe(sides_of(study).names)]))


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
