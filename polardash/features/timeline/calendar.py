"""Windows as a reader sees them: their names, links and time axis, and bars of counts by side."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from polardash.charts.plots import Chart, Figure, axis, hover
from polardash.charts.wording import counted, sentence
from polardash.core.dates import spell
from polardash.core.study import Study
from polardash.features.camps.side_names import sides_of
from polardash.methods.counting import by_side
from polardash.methods.windows import DAY, Windows


@dataclass(frozen=True)
class Calendar:
    study: Study
    windows: Windows

    @cached_property
    def starts(self) -> list[datetime]:
        return [self.study.data.local(edge) for edge in self.windows.edges[:-1]]

    @cached_property
    def ends(self) -> list[datetime]:
        return [self.study.data.local(edge - 1) for edge in self.windows.edges[1:]]

    @cached_property
    def x(self) -> list[str]:
        """Local clock times without a zone, which Plotly then leaves as they are."""
        return [start.replace(tzinfo=None).isoformat(" ", "minutes") for start in self.starts]

    @cached_property
    def spelled(self) -> list[str]:
        return [self.stretch(place, place + 1) for place in range(len(self.windows))]

    @cached_property
    def links(self) -> list[str]:
        return [self.link(place, place + 1) for place in range(len(self.windows))]

    @property
    def zone(self) -> str:
        return f"{self.study.data.facts.timezone.replace('_', ' ')} time"

    def stretch(self, start: int, stop: int) -> str:
        first, last, unit = self.starts[start], self.ends[stop - 1], self.windows.unit
        if stop == start + 1 and unit in ("week", "month", "year"):
            forms = {"month": f"{first:%B %Y}", "year": f"{first:%Y}"}
            return forms.get(unit, f"the week from {spell(first)}")
        if stop == start + 1 and self.windows.within_a_day:
            return f"{spell(first)}, {first:%H:%M}"
        return spell_span(first, last, self.windows.within_a_day)

    def link(self, start: int, stop: int, page: str | None = None, **more: str) -> str:
        days = {"from": self.starts[start].date(), "to": self.ends[stop - 1].date()}
        return self.study.selection.link(page, **days, **more)

    def table(self, columns: dict[str, Any]) -> pd.DataFrame:
        starts = [s.isoformat() if self.windows.within_a_day else s.date() for s in self.starts]
        return pd.DataFrame({self.windows.unit: starts} | columns)

    def axis(self, **more: Any) -> Figure:
        days = (self.windows.edges[-1] - self.windows.edges[0]) / DAY
        ticks: Figure = {"tickformat": "%-d %b" if days < 250 else "%b %Y"}
        if self.windows.within_a_day and days < 7:
            ticks = {"tickformat": "%H:%M\n%-d %b"}
        elif len(self.windows) < 8 and days < 8:
            ticks["dtick"] = 1000 * DAY
        return axis(type="date", showgrid=False, tickangle=0, **ticks | more)

    @property
    def extent(self) -> list[str]:
        return self._around(0, len(self.windows))

    def band(self, start: int, stop: int) -> Figure:
        """A shaded stretch of the plot."""
        x0, x1 = self._around(start, stop)
        paint = {"fillcolor": "rgba(150,150,140,0.2)", "line": {"width": 0}, "layer": "below"}
        return {"type": "rect", "x0": x0, "x1": x1, "y0": 0, "y1": 1, "yref": "paper", **paint}

    def _around(self, start: int, stop: int) -> list[str]:
        """A window is drawn around its start."""
        half = (self.ends[0] - self.starts[0]) / 2
        ends = self.starts[start] - half, self.starts[stop - 1] + half
        return [moment.replace(tzinfo=None).isoformat(" ", "seconds") for moment in ends]


def spell_span(first: datetime, last: datetime, clock: bool = False) -> str:
    if clock:
        same_day = first.date() == last.date()
        return (
            f"{spell(first)}, {first:%H:%M} to {'' if same_day else spell(last) + ', '}{last:%H:%M}"
        )
    if first.date() == last.date():
        return spell(first)
    if first.year != last.year:
        return f"{spell(first)} to {spell(last)}"
    return f"{first.day}{'' if first.month == last.month else f' {first:%b}'} to {spell(last)}"


def side_names(study: Study) -> dict[int, str]:
    return {pole: sides_of(study).name(pole) or "No side" for pole in (-1, 1, 0)}


def side_counts(window: np.ndarray, side: np.ndarray, count: int) -> dict[int, np.ndarray]:
    counts = by_side(window, side, count)
    return {pole: counts[:, pole + 1].astype(np.int64) for pole in (-1, 1, 0)}


def side_bars(calendar: Calendar, counts: dict[int, np.ndarray], noun: str, height: int) -> Chart:
    """Stacked bars that set the date filter when they are clicked or dragged across."""
    sides = sides_of(calendar.study)
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": calendar.x,
            "y": counts[pole].tolist(),
            "marker": {"color": sides.color(pole), "line": {"width": 0}},
            "customdata": calendar.links,
            **hover(
                [
                    f"{sentence(when)}\n{name}: {counted(n, noun)}"
                    for when, n in zip(calendar.spelled, counts[pole], strict=True)
                ]
            ),
        }
        for pole, name in side_names(calendar.study).items()
        if counts[pole].any()
    ]
    layout = {
        "barmode": "stack",
        "bargap": 0.15 if len(calendar.windows) <= 200 else 0,
        "showlegend": True,
        "xaxis": calendar.axis(),
        "yaxis": axis(f"{sentence(noun)}s per {calendar.windows.unit}"),
        "dragmode": "select",
        "selectdirection": "h",
        "meta": {"brush": True},
    }
    return Chart(traces, layout, height)
