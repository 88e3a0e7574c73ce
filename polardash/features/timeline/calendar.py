"""Windows as a reader sees them: their names, links and time axis, and bars of counts by camp."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from polardash.charts.plots import Chart, Figure, axis, hover
from polardash.charts.wording import counted, sentence
from polardash.core.dates import Dates, spell
from polardash.core.stretches import spell_stretch, starts_a_day, stretch_link
from polardash.core.study import Study
from polardash.features.camps.camp_counts import camps_and_rest
from polardash.methods.windows import DAY, Windows

_MOST_BARS_WITH_GAPS = 200


@dataclass(frozen=True)
class Calendar:
    """A window that the study's dates cut is named, and linked, as the part that is left."""

    study: Study
    windows: Windows

    @cached_property
    def edges(self) -> np.ndarray:
        dates = Dates.of(self.study.selection, self.study.data)
        return self.windows.edges.clip(dates.start, dates.stop)

    @cached_property
    def whole(self) -> np.ndarray:
        return np.diff(self.edges) == np.diff(self.windows.edges)

    @cached_property
    def starts(self) -> list[datetime]:
        return [self.study.data.local(edge) for edge in self.windows.edges[:-1]]

    @cached_property
    def x(self) -> list[str]:
        """Local clock times without a zone, which Plotly then leaves as they are."""
        return [start.replace(tzinfo=None).isoformat(" ", "minutes") for start in self.starts]

    @cached_property
    def spelled(self) -> list[str]:
        return [self._name(place) for place in range(len(self.windows))]

    @cached_property
    def links(self) -> list[str]:
        return [stretch_link(self.study, *ends) for ends in pairwise(self.edges.tolist())]

    @property
    def unit(self) -> str:
        return self.windows.unit

    @property
    def zone(self) -> str:
        return f"{self.study.data.facts.timezone.replace('_', ' ')} time"

    def _name(self, place: int) -> str:
        first = self.starts[place]
        if not self.whole[place] or self.unit in ("hour", "day"):
            return spell_stretch(self.study.data, *self.edges[place : place + 2].tolist())
        if self.unit == "minute":
            return spell(first)
        if self.unit == "week":
            return f"the week from {spell(first.date())}"
        return f"{first:%B %Y}" if self.unit == "month" else f"{first:%Y}"

    def touching(self, start: int, stop: int) -> slice:
        """The windows that a stretch of time reaches into."""
        first = max(int(self.edges.searchsorted(start, "right")) - 1, 0)
        return slice(first, min(int(self.edges.searchsorted(stop)), len(self.windows)))

    def table(self, columns: dict[str, Any]) -> pd.DataFrame:
        data, edges = self.study.data, self.edges[:-1]
        by_clock = self.windows.within_a_day or not starts_a_day(data, edges[0])
        starts = [s.isoformat() if by_clock else s.date() for s in map(data.local, edges)]
        return pd.DataFrame({self.unit: starts} | columns)

    def axis(self, **more: Any) -> Figure:
        days = (self.windows.edges[-1] - self.windows.edges[0]) / DAY
        ticks: Figure = {"tickformat": "%-d %b" if days < 250 else "%b %Y"}
        if self.windows.within_a_day and days < 7:
            ticks = {"tickformat": "%H:%M\n%-d %b"}
        if len(self.windows) < 8:
            ticks["tickvals"] = self.x[:: 1 + len(self.windows) // 5]
        return axis(type="date", showgrid=False, tickangle=0, **ticks | more)

    @property
    def extent(self) -> list[str]:
        return self._around(slice(0, len(self.windows)))

    def band(self, windows: slice) -> Figure:
        """A shaded stretch of the plot."""
        x0, x1 = self._around(windows)
        paint = {"fillcolor": "rgba(150,150,140,0.2)", "line": {"width": 0}, "layer": "below"}
        return {"type": "rect", "x0": x0, "x1": x1, "y0": 0, "y1": 1, "yref": "paper", **paint}

    def _around(self, windows: slice) -> list[str]:
        """A window is drawn around its start."""
        half = (self.study.data.local(self.windows.edges[1] - 1) - self.starts[0]) / 2
        ends = self.starts[windows.start] - half, self.starts[windows.stop - 1] + half
        return [moment.replace(tzinfo=None).isoformat(" ", "seconds") for moment in ends]


def camp_columns(study: Study, counts: np.ndarray, prefix: str = "") -> dict[str, np.ndarray]:
    """For a table, from counts with a column per camp."""
    return {f"{prefix}{camp.name}": counts[:, camp.number] for camp in camps_and_rest(study)}


def camp_bars(calendar: Calendar, counts: np.ndarray, noun: str, height: int) -> Chart:
    """Stacked bars that set the date filter when they are clicked or dragged across."""
    camps = camps_and_rest(calendar.study)
    traces = [
        {
            "type": "bar",
            "name": camp.name,
            "x": calendar.x,
            "y": counts[:, camp.number].tolist(),
            "marker": {"color": camp.color, "line": {"width": 0}},
            "customdata": calendar.links,
            "showlegend": len(camps) > 1,
            **hover(
                [
                    f"{sentence(when)}\n{camp.name}: {counted(n, noun)}"
                    for when, n in zip(calendar.spelled, counts[:, camp.number], strict=True)
                ]
            ),
        }
        for camp in camps
        if counts[:, camp.number].any()
    ]
    layout = {
        "barmode": "stack",
        "bargap": 0.15 if len(calendar.windows) <= _MOST_BARS_WITH_GAPS else 0,
        "showlegend": True,
        "xaxis": calendar.axis(),
        "yaxis": axis(f"{sentence(noun)}s per {calendar.unit}"),
        "dragmode": "select",
        "selectdirection": "h",
        "meta": {"brush": True},
    }
    return Chart(traces, layout, height)
