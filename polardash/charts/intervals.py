"""Shares with their intervals: as dots in rows, or as lines over time."""

from dataclasses import dataclass

import numpy as np

from polardash.charts.palette import NEUTRAL, translucent
from polardash.charts.plots import Chart, Figure, axis, hover, plain
from polardash.charts.wording import percent

_ROW_HEIGHT, _LINE_HEIGHT = 12, 16


@dataclass(frozen=True)
class Series:
    """An entry per row or period, and NaN for no estimate. `colors` may hold just one."""

    name: str
    share: np.ndarray
    low: np.ndarray
    high: np.ndarray
    links: list[str]
    colors: list[str]
    hollow: bool = False

    def notes(self, places: list[str]) -> list[str]:
        entries = zip(places, self.share, self.low, self.high, strict=True)
        return [f"{place}\n{self.name}: {with_interval(*values)}" for place, *values in entries]


def with_interval(share: float, low: float, high: float) -> str:
    if np.isnan(low) or low == high:
        return percent(share)
    return f"{percent(share)} ({percent(low)} to {percent(high)})"


def dot_rows(rows: list[str], series: list[Series], measure: str) -> Chart:
    traces: list[Figure] = []
    for place, one in enumerate(series):
        y = np.arange(len(rows)) + (place - (len(series) - 1) / 2) * 0.7 / len(series)
        colors = np.resize(one.colors, len(rows)).tolist()
        symbol = "circle-open" if one.hollow else "circle"
        for row in np.flatnonzero(~np.isnan(one.share)):
            line = {"color": translucent(colors[row], 0.45), "width": 3}
            ends = {"x": _numbers([one.low[row], one.high[row]]), "y": [y[row]] * 2, "line": line}
            traces.append({"type": "scatter", "mode": "lines", "hoverinfo": "skip", **ends})
        marker = {"size": 10, "symbol": symbol, "line": {"width": 2 if one.hollow else 0}}
        dots = {"type": "scatter", "mode": "markers", "marker": marker | {"color": colors}}
        points = {"x": _numbers(one.share), "y": y.tolist(), "customdata": one.links}
        traces.append(dots | points | {"cliponaxis": False} | hover(one.notes(rows)))
        key = colors[0] if len(set(colors)) == 1 else NEUTRAL
        entry = {"x": [None], "y": [None], "marker": marker | {"color": key}, "name": one.name}
        traces.append(dots | entry)
    layout = {
        "xaxis": axis(measure, tickformat="~%", range=[0, 1.05 * _largest(series)]),
        "yaxis": axis(
            tickvals=list(range(len(rows))),
            ticktext=[plain(row) for row in rows],
            range=[len(rows) - 0.5, -0.5],
            showgrid=False,
        ),
        "shapes": [_rule(row + 0.5) for row in range(len(rows) - 1)],
        "showlegend": len(series) > 1,
    }
    height = 100 + len(rows) * (_ROW_HEIGHT + _LINE_HEIGHT * len(series) ** 0.7)
    listed = [trace | {"showlegend": "name" in trace} for trace in traces]
    return Chart(listed, layout, max(220, round(height)))


def banded_lines(times: list[str], periods: list[str], series: list[Series], measure: str) -> Chart:
    """`times` place the periods on the axis. A period without an estimate breaks its line."""
    traces: list[Figure] = []
    for one in series:
        color, known = one.colors[0], np.flatnonzero(~np.isnan(one.low))
        for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
            band = {
                "x": [times[n] for n in (*run, *run[::-1])],
                "y": [*one.high[run].tolist(), *one.low[run[::-1]].tolist()],
                "fill": "toself",
                "fillcolor": translucent(color, 0.13),
                # A period that stands alone has no band, only this line.
                "line": {"width": 0 if len(run) > 1 else 3, "color": translucent(color, 0.3)},
            }
            unlisted = {"hoverinfo": "skip", "showlegend": False}
            traces.append({"type": "scatter", "mode": "lines", **band, **unlisted})
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": one.name,
                "x": times,
                "y": _numbers(one.share),
                "customdata": one.links,
                "line": {"color": color, "width": 2, "dash": "dot" if one.hollow else "solid"},
                "marker": {"size": 6, "symbol": "circle-open" if one.hollow else "circle"},
                **hover(one.notes(periods)),
            }
        )
    layout = {
        "xaxis": axis(type="date", showgrid=False),
        "yaxis": axis(measure, tickformat="~%", rangemode="tozero"),
        "showlegend": len(series) > 1,
    }
    return Chart(traces, layout, 380)


def _largest(series: list[Series]) -> float:
    return float(np.nanmax([0.01, *np.ravel([(one.share, one.high) for one in series])]))


def _rule(y: float) -> Figure:
    line = {"color": translucent(NEUTRAL, 0.25), "width": 1}
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y, "line": line}


def _numbers(values: np.ndarray | list[float]) -> list[float | None]:
    return [None if np.isnan(value) else float(value) for value in values]
