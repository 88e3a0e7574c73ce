"""What the Timeline's panels share: the windows, the attention in each, and the spikes.

The dates of the filter only choose which windows are shown. What is normal, and who is new, is
judged on all of time, so that a spike is still one after zooming in on it.
"""

from dataclasses import dataclass

import numpy as np

from polardash.analysis.change.spikes import Spikes, attention_spikes
from polardash.analysis.change.windows import Windows, day_start
from polardash.errors import Unavailable
from polardash.panels import accounts
from polardash.panels.kit.charts import Figure
from polardash.panels.kit.panel import Choice
from polardash.panels.timeline.calendar import Calendar, by_side
from polardash.pipeline.study import Study, per_view
from polardash.pipeline.timeline import NO_TIMES, timeline

_CYCLES = {"hour": 24, "day": 7}


@dataclass(frozen=True)
class Frame:
    """The shown windows. `shown` is their place among all, and the arrays cover only them."""

    calendar: Calendar
    shown: slice
    posts: np.ndarray
    accounts: np.ndarray
    spikes: Spikes

    @property
    def unit(self) -> str:
        return self.calendar.windows.unit

    @property
    def bands(self) -> list[Figure]:
        return [self.calendar.band(*run) for run in self.spikes.runs]

    def rise(self, start: int, stop: int) -> float:
        """How many times the normal number of posts these windows hold."""
        return self.posts[start:stop].sum() / self.spikes.normal[start:stop].sum()


def window_choice(study: Study) -> Choice:
    return Choice("window", "Window", {u: f"{u.capitalize()}s" for u in study.get(timeline).units})


@per_view
def undated(study: Study) -> Study:
    dated = any(study.selection.dates)
    return study.view(study.selection.change({"from": None, "to": None})) if dated else study


@per_view
def timed_posts(study: Study) -> np.ndarray:
    window, posts = study.get(timeline).window, accounts.selected_posts(study)
    if not len(posts := posts[window[posts] >= 0]):
        raise Unavailable(NO_TIMES)
    return posts


@per_view
def visits(study: Study) -> np.ndarray:
    """The visits in which a selected post was made."""
    line = study.get(timeline)
    seen = np.zeros(len(line.visit_window), bool)
    seen[line.visit[timed_posts(study)]] = True
    return np.flatnonzero(seen)


@per_view
def volume(study: Study) -> dict[str, dict[int, np.ndarray]]:
    """Posts and active accounts, per side, in every window."""
    line, posts, seen = study.get(timeline), timed_posts(study), visits(study)
    count = len(line.windows)
    return {
        "posts": by_side(study, line.window[posts], study.data.posts.author[posts], count),
        "accounts": by_side(study, line.visit_window[seen], line.visit_author[seen], count),
    }


@per_view
def frame_of(study: Study) -> Frame:
    windows = study.get(timeline).windows
    timed_posts(study)
    posts, active = (np.sum(list(c.values()), axis=0) for c in volume(undated(study)).values())
    collected = np.bincount(study.get(timeline).visit_window, minlength=len(windows)) > 0
    spikes = attention_spikes(posts, active, collected, _CYCLES.get(windows.unit, 1))
    calendar, shown = within_dates(study, windows)
    here = Spikes(spikes.normal[shown], spikes.flagged[shown])
    return Frame(calendar, shown, posts[shown], active[shown], here)


def within_dates(study: Study, windows: Windows) -> tuple[Calendar, slice]:
    """The windows that the filter's dates touch."""
    first, last = study.selection.dates
    starts, zone = windows.edges[:-1], study.data.facts.timezone
    start = max(np.searchsorted(starts, day_start(first, zone), "right") - 1, 0) if first else 0
    stop = sum(study.data.local(edge).date() <= last for edge in starts) if last else len(windows)
    return Calendar(study, Windows(windows.unit, windows.edges[start : stop + 1])), slice(
        start, stop
    )
