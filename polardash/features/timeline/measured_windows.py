"""The windows in which the network and the words are measured.

The filter's dates only choose which are shown. Who is new is judged on all of time, and a window
that the dates cut is not measured.
"""

from dataclasses import dataclass, replace

import numpy as np

from polardash.charts.plots import Figure
from polardash.core.memoize import per_view
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.timeline.calendar import Calendar
from polardash.features.timeline.span import window_units
from polardash.features.timeline.spike_search import holding_spikes, spike_bands
from polardash.features.timeline.stages import timeline
from polardash.features.timeline.volume import (
    selected_times,
    shown_span,
    undated,
    visits,
    window_choice,
)
from polardash.methods.counting import occurrences
from polardash.methods.windows import UNITS, Windows


@dataclass(frozen=True)
class Frame:
    """The shown windows. `shown` is their place among all, and the arrays cover only them."""

    calendar: Calendar
    shown: slice
    posts: np.ndarray
    accounts: np.ndarray
    in_spike: np.ndarray
    bands: list[Figure]

    @property
    def unit(self) -> str:
        return self.calendar.unit

    def of_whole_windows(self, values: np.ndarray) -> np.ndarray:
        """From values for all windows, along the last axis."""
        return np.where(self.calendar.whole, values[..., self.shown], np.nan)


@per_view
def measured(study: Study) -> Study:
    """The view that the stages run on: all of time, in the windows nearest to those shown."""
    unit, units = window_choice(study).of(study), window_units(study.data)
    unit = unit if unit in units else min(units, key=UNITS.__getitem__)
    wider = undated(study)
    return wider.view(wider.selection.change({"window": None if unit == units[0] else unit}))


@per_view
def frame_of(study: Study) -> Frame:
    windows = measured(study).get(timeline)
    start, last = windows.of(np.array(shown_span(study))).tolist()
    if min(start, last) < 0:
        raise Unavailable("These posts are dated far from the rest, so they are not measured.")
    calendar = Calendar(replace(study), Windows(windows.unit, windows.edges[start : last + 2]))
    return Frame(
        calendar,
        slice(start, last + 1),
        np.diff(selected_times(study).searchsorted(calendar.edges)),
        occurrences(visits(study, calendar)[0], len(calendar.windows)),
        holding_spikes(study, calendar),
        spike_bands(study, calendar),
    )
