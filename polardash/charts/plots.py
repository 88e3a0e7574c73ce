"""Plotly figures as plain dictionaries: building Plotly's objects would cost more than a query."""

import html
from dataclasses import dataclass
from typing import Any

import numpy as np

from polardash.charts.palette import NEUTRAL

Figure = dict[str, Any]
FONT = "Inter, system-ui, sans-serif"
INK, MUTED, RULE = "#1d1d1f", "#66666b", "#e6e4df"
_TARGET_PIXELS = 6


class _Plain(str):
    """Text that is escaped already."""


def plain(text: str) -> str:
    """Users' text for Plotly, which would read tags in it."""
    return text if isinstance(text, _Plain) else _Plain(html.escape(text, quote=False))


def axis(title: str = "", **more: Any) -> Figure:
    return {
        "title": {"text": plain(title), "font": {"size": 12, "color": MUTED}, "standoff": 10},
        "gridcolor": RULE,
        "zeroline": False,
        "automargin": True,
        "fixedrange": True,
        "tickfont": {"color": MUTED},
        "ticks": "",
        "ticklabelstandoff": 5,
        "separatethousands": True,
        **more,
    }


def hover(lines: list[str]) -> Figure:
    """A trace's hover labels, from plain text with line breaks."""
    return {"hovertext": [plain(text).replace("\n", "<br>") for text in lines], "hoverinfo": "text"}


def click_targets(
    x: np.ndarray, y: np.ndarray, scale: tuple[float, float], links: list[str], notes: list[str]
) -> Figure:
    """Unseen points that take the clicks for overlapping circles, given the largest first.

    Plotly would choose the smallest circle under the pointer. With these the nearest centre wins,
    and a shared centre is the larger circle's. `scale` is about how many pixels a unit takes.
    """
    apart = np.hypot(scale[0] * (x[:, None] - x), scale[1] * (y[:, None] - y))
    kept: list[int] = []
    for place in range(len(x)):
        if (apart[place, kept] >= _TARGET_PIXELS).all():
            kept.append(place)
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x[kept].tolist(),
        "y": y[kept].tolist(),
        "marker": {"size": _TARGET_PIXELS, "opacity": 0},
        "customdata": [links[place] for place in kept],
        "showlegend": False,
        "cliponaxis": False,
        **hover([notes[place] for place in kept]),
    }


def guide(at: float, along: str = "x", label: str = "", color: str = NEUTRAL) -> Figure:
    """A reference line across the plot."""
    across = "y" if along == "x" else "x"
    text = {"text": plain(label), "textposition": "end", "textangle": 0, "yanchor": "bottom"}
    return {
        "type": "line",
        f"{along}0": at,
        f"{along}1": at,
        f"{across}0": 0,
        f"{across}1": 1,
        f"{across}ref": "paper",
        "line": {"color": color, "width": 1.2, "dash": "dot"},
        "label": text | {"xanchor": "center" if along == "x" else "right", "font": {"size": 11}},
    }


@dataclass(frozen=True)
class Chart:
    """A point whose `customdata` is a link leads there when clicked.

    `on_a_phone` stands in for a chart whose labels were placed for a wide screen.
    """

    traces: list[Figure]
    layout: Figure
    height: int = 320
    on_a_phone: "Chart | None" = None
    # What the largest bubble's area stands for, if there are any.
    largest: float = 0

    def figure(self) -> Figure:
        base = {
            "height": self.height,
            "margin": {"l": 8, "r": 12, "t": 28, "b": 8},
            "font": {"family": FONT, "size": 12, "color": INK},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "traceorder": "normal",
            },
            "hoverlabel": {
                "bgcolor": INK,
                "bordercolor": INK,
                "font": {"color": "#fff"},
                "align": "left",
            },
            "hovermode": "closest",
            "dragmode": False,
        }
        named = [
            trace | {"name": plain(trace["name"])} if "name" in trace else trace
            for trace in self.traces
        ]
        return {"data": named, "layout": base | self.layout}


def multiples(titles: list[str], plots: list[Chart], row_height: int = 250) -> Chart:
    """Small plots two abreast, as one chart. Titles are Plotly markup."""
    across = min(len(plots), 2)
    down = -(-len(plots) // across)
    traces: list[Figure] = []
    layout: Figure = {"annotations": [], "shapes": [], "showlegend": False, "bargap": 0.08}
    for place, (title, plot) in enumerate(zip(titles, plots, strict=True)):
        row, column = divmod(place, across)
        x, y = (f"{letter}{place + 1 if place else ''}" for letter in "xy")
        spans = _span(column, across, 0.22), _span(down - 1 - row, down, 0.5)
        for name, other, span in ((x, y, spans[0]), (y, x, spans[1])):
            layout[f"{name[0]}axis{name[1:]}"] = plot.layout[f"{name[0]}axis"] | {
                "domain": span,
                "anchor": other,
            }
        traces += [trace | {"xaxis": x, "yaxis": y} for trace in plot.traces]
        for shape in plot.layout.get("shapes", []):
            refs = {f"{n[0]}ref": f"{n} domain" if shape.get(f"{n[0]}ref") else n for n in (x, y)}
            layout["shapes"].append(shape | refs)
        corner = {
            "xref": f"{x} domain",
            "yref": f"{y} domain",
            "x": 0,
            "y": 1,
            "xanchor": "left",
            "yanchor": "bottom",
        }
        layout["annotations"].append({"text": title, "showarrow": False, **corner})
    return Chart(traces, layout, 30 + row_height * down)


def stacked(chart: Chart) -> Chart:
    """For a phone: `multiples` one below the other. Any other chart stays as it is."""
    if chart.on_a_phone:
        return chart.on_a_phone
    count = plots_in(chart)
    if count < 2:
        return chart
    height = 30 + count * (chart.height - 30) // -(-count // 2)
    return Chart(chart.traces, regridded(chart, across=1, gap=0.5), height)


def plots_in(chart: Chart) -> int:
    """How many small plots `multiples` has put in it."""
    return sum(name.startswith("xaxis") and "anchor" in part for name, part in chart.layout.items())


def regridded(chart: Chart, across: int, gap: float) -> Figure:
    """The layout of `multiples` with another number abreast, and `gap` between the rows."""
    count, layout = plots_in(chart), dict(chart.layout)
    down = -(-count // across)
    for place in range(count):
        row, column = divmod(place, across)
        spans = {"x": _span(column, across, 0.09 * across), "y": _span(down - 1 - row, down, gap)}
        for letter, span in spans.items():
            name = f"{letter}axis{place + 1 if place else ''}"
            layout[name] = layout[name] | {"domain": span}
    return layout


def _span(place: int, count: int, gap: float) -> list[float]:
    """One of `count` equal stretches of 0 to 1, with `gap` times a stretch between them."""
    length = 1 / (count + gap * (count - 1))
    return [place * (1 + gap) * length, min(1, (place * (1 + gap) + 1) * length)]
