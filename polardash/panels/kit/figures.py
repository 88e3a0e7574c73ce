"""An answer away from its page: with its own title and subtitle, larger, or without links."""

import textwrap
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from polardash.panels.kit.charts import MUTED, Figure, plain
from polardash.panels.kit.palette import sides_of
from polardash.panels.kit.panel import Answer, Panel
from polardash.panels.kit.wording import sentence
from polardash.pipeline import network
from polardash.pipeline.study import Study
from polardash.pipeline.topics import text_topics

T = TypeVar("T")
_LINK_FIELDS = {"link": "", "trail": [], "previous": "", "next": ""}
_SUBTITLE_LETTERS = 150


def group_names(study: Study, kind: str) -> list[str]:
    """Of each community or topic, from entry 1. Empty if the data has none."""
    if kind == "community":
        return study.optional(network.community_names) or []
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


def enlarged(part: T, factor: float, key: str = "") -> T:
    """A figure whose text can be read from the back of a room."""
    if isinstance(part, list) and key in ("data", "annotations", "shapes"):
        return [enlarged(item, factor) for item in part]  # type: ignore[return-value]
    if not isinstance(part, dict):
        return part
    larger = {name: enlarged(value, factor, name) for name, value in part.items()}
    # Labels inside a plot were placed for their size, so they grow less.
    if key.endswith("font") and isinstance(part.get("size"), int | float):
        larger["size"] = part["size"] * (factor**0.5 if key == "textfont" else factor)
    return larger  # type: ignore[return-value]


def without_links(part: Any) -> Any:
    """For a file, where there is no page to go to."""
    if is_dataclass(part) and not isinstance(part, type):
        changes = {
            f.name: _LINK_FIELDS.get(f.name, without_links(getattr(part, f.name)))
            for f in fields(part)
        }
        return replace(part, **changes)
    if isinstance(part, dict):
        return {name: value for name, value in part.items() if name != "customdata"}
    if isinstance(part, list | tuple):
        return type(part)(map(without_links, part))
    return part
