"""A drawing away from its page: on a slide, or without links."""

import textwrap
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from polardash.charts.plots import Chart, Figure, plots_in, regridded

T = TypeVar("T")
_SLIDE_LETTERS = 160
_LINK_FIELDS = {"link": "", "trail": [], "previous": "", "next": ""}


def on_a_slide(chart: Chart, factor: float) -> Figure:
    """With larger text. Many small plots instead spread out, in two rows at most."""
    count = plots_in(chart)
    if count <= 2:
        return enlarged(chart.figure(), factor if count < 2 else factor**0.5)
    across = count if count == 3 else -(-count // 2)
    layout = regridded(chart, across, gap=0.8)
    layout["annotations"] = [
        note | {"text": _wrapped(note["text"], _SLIDE_LETTERS // across), "align": "left"}
        for note in layout["annotations"]
    ]
    lines = max(note["text"].count("<br>") for note in layout["annotations"]) + 1
    layout["margin"] = {"l": 8, "r": 12, "t": 12 + 16 * lines, "b": 8}
    return replace(chart, layout=layout).figure()


def _wrapped(markup: str, letters: int) -> str:
    lines = (textwrap.wrap(line, letters, break_long_words=False) for line in markup.split("<br>"))
    return "<br>".join(part for line in lines for part in line)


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
