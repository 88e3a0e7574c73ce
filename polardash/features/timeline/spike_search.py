"""The selected posts' spikes, in the usual windows and in shorter ones.

They are judged on all of time, so that a spike is still one after zooming in on it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from polardash.charts.plots import Figure
from polardash.core.dataset import NONE
from polardash.core.memoize import per_selection, per_view
from polardash.core.study import Study
from polardash.features.timeline.calendar import Calendar
from polardash.features.timeline.methods.spikes import Spikes, find_spikes, is_crowded, runs_of
from polardash.features.timeline.span import finest_unit, time_span, window_units
from polardash.features.timeline.volume import posts_between, selected_times, undated
from polardash.methods.windows import UNITS, Windows, calendar_windows

# A spike in shorter windows counts if it adds this share to a usual window.
LEAST_SURPLUS = 0.1
_SHORTER_UNITS, _MOST_SEARCHED = ("day", "hour"), 20_000
_FEW_POSTS = 2


@dataclass(frozen=True)
class Spike:
    """From the second `start` up to `stop`. `normal` is the posts that would be normal then."""

    start: int
    stop: int
    windows: int
    posts: int
    normal: float

    @property
    def rise(self) -> float:
        return self.posts / self.normal

    @property
    def from_nothing(self) -> bool:
        """Whether the normal is too near zero for a multiple of it to mean anything."""
        return self.normal < _FEW_POSTS * self.windows


@dataclass(frozen=True)
class _Search:
    """`normal` has, for each unit that could be judged, the normal posts by a window's start."""

    spikes: list[Spike]
    normal: dict[str, dict[int, float]]


@per_view
def shown_spikes(study: Study) -> list[Spike]:
    """Those that the filter's dates reach into, by their posts beyond the normal."""
    dates, found = study.scope.dates, _search(undated(study)).spikes
    shown = [spike for spike in found if spike.start < dates.stop and dates.start < spike.stop]
    shown = [spike for spike in shown if len(posts_between(study, spike.start, spike.stop))]
    return sorted(shown, key=lambda spike: spike.normal - spike.posts)


def every_spike(study: Study) -> list[Spike]:
    return _search(undated(study)).spikes


def could_search(study: Study) -> bool:
    return bool(_search(undated(study)).normal)


def normal_posts(study: Study, calendar: Calendar) -> np.ndarray:
    """Per window. It is unknown for a part of one."""
    known = _search(undated(study)).normal.get(calendar.unit, {})
    normal = [known.get(start, np.nan) for start in calendar.windows.edges[:-1].tolist()]
    return np.where(calendar.whole, normal, np.nan)


def holding_spikes(study: Study, calendar: Calendar) -> np.ndarray:
    """A mask of the windows that a spike reaches into."""
    flagged = np.zeros(len(calendar.windows), bool)
    for spike in shown_spikes(study):
        flagged[calendar.touching(spike.start, spike.stop)] = True
    return flagged


def spike_bands(study: Study, calendar: Calendar) -> list[Figure]:
    return [calendar.band(slice(*run)) for run in runs_of(holding_spikes(study, calendar))]


@per_selection
def _search(study: Study) -> _Search:
    search, least_surplus = _Search([], {}), 0.0
    for windows in _scales(study):
        posts = np.diff(selected_times(study).searchsorted(windows.edges))
        found = _in_windows(study, windows, posts)
        if np.isnan(found.normal).all():
            continue
        longer, edges = list(search.spikes), windows.edges.tolist()
        for first, stop in found.runs:
            size = int(posts[first:stop].sum()), float(found.normal[first:stop].sum())
            spike = Spike(edges[first], edges[stop], stop - first, *size)
            if search.normal and not _matters(study, spike, longer, least_surplus):
                continue
            authors = study.data.posts.author[posts_between(study, spike.start, spike.stop)]
            if is_crowded(authors, spike.normal):
                search.spikes.append(spike)
        search.normal[windows.unit] = dict(zip(edges, found.normal.tolist(), strict=False))
        least_surplus = least_surplus or LEAST_SURPLUS * float(posts.mean())
    return search


def _matters(study: Study, spike: Spike, longer: list[Spike], least_surplus: float) -> bool:
    """Of a spike in shorter windows. Any viral post makes a busy hour, so that is not enough."""
    overlaps = any(other.start < spike.stop and spike.start < other.stop for other in longer)
    if overlaps or spike.posts - spike.normal < least_surplus:
        return False
    posts = posts_between(study, spike.start, spike.stop)
    author, target = study.data.posts.author[posts], study.data.posts.target[posts]
    return is_crowded(np.where(target == NONE, author, target), spike.normal)


def _scales(study: Study) -> list[Windows]:
    """The chosen or usual windows, and then shorter ones."""
    data, asked = study.data, study.selection.get("window")
    (first, last), units = time_span(data), window_units(data)
    usual = asked if asked in units else units[0]
    shortest = max(UNITS[finest_unit(data)], (last - first) / _MOST_SEARCHED)
    shorter = [unit for unit in _SHORTER_UNITS if shortest <= UNITS[unit] < UNITS[usual]]
    return [calendar_windows(first, last, unit, data.facts.timezone) for unit in (usual, *shorter)]


def _in_windows(study: Study, windows: Windows, posts: np.ndarray) -> Spikes:
    collected = np.diff(study.data.posts.time.searchsorted(windows.edges)) > 0
    starts = pd.DatetimeIndex(windows.edges[:-1].astype("datetime64[s]"), tz="UTC")
    starts = starts.tz_convert(study.data.facts.timezone)
    hour = starts.hour.to_numpy() if windows.unit == "hour" else None
    weekday = starts.day_of_week.to_numpy() if windows.unit in _SHORTER_UNITS else None
    return find_spikes(posts, collected, hour, weekday)
