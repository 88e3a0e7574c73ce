"""What the Timeline's panels share: the windows, the attention in each, and the spikes.

The dates of the filter only choose which windows are shown. What is normal, and who is new, is
judged on all of time, so that a spike is still one after zooming in on it.
"""

from dataclasses import dataclass, replace

import numpy as np

from polardash.charts.plots import Figure
from polardash.core.dataset import rows_of
from polardash.core.memoize import per_selection, per_view
from polardash.core.panel import Choice
from polardash.core.selected import selected_posts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.timeline.calendar import Calendar, side_counts
from polardash.features.timeline.methods.spikes import Spikes, attention_spikes
from polardash.features.timeline.stages import NO_TIMES, timeline
from polardash.methods.counting import marked
from polardash.methods.windows import Windows

_FEW_POSTS = 2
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

    def from_nothing(self, start: int, stop: int) -> bool:
        """Whether the normal is too near zero for a multiple of it to mean anything."""
        return bool(self.spikes.normal[start:stop].mean() < _FEW_POSTS)

    def rise(self, start: int, stop: int) -> float:
        """How many times the normal number of posts these windows hold."""
        return self.posts[start:stop].sum() / self.spikes.normal[start:stop].sum()


def window_choice(study: Study) -> Choice:
    return Choice("window", "Window", {u: f"{u.capitalize()}s" for u in study.get(timeline).units})


def undated(study: Study) -> Study:
    return study.without("from", "to")


@per_view
def post_windows(study: Study) -> np.ndarray:
    """The window of each selected post, in order. Those without a time come first, as −1."""
    selected_posts(study)
    window = study.scope.of_posts(study.get(timeline).window)
    if window[-1] < 0:
        raise Unavailable(NO_TIMES)
    return window


def posts_in(study: Study, start: int, stop: int) -> np.ndarray:
    """The selected posts in a run of windows."""
    window = post_windows(study)
    return study.scope.posts[slice(*window.searchsorted(np.array([start, stop], window.dtype)))]


@per_view
def visits(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """The window and the author of each visit in which a selected post was made."""
    line = study.get(timeline)
    seen = rows_of(marked(study.scope.of_posts(line.visit), len(line.visit_window)))
    return line.visit_window[seen], line.visit_author[seen]


@per_selection
def volume(study: Study) -> dict[str, dict[int, np.ndarray]]:
    """Posts and active accounts, per side, in every window."""
    count, (window, author) = len(study.get(timeline).windows), visits(study)
    return {
        "posts": side_counts(post_windows(study), accounts.selected_sides(study), count),
        "accounts": side_counts(window, accounts.side(study)[author], count),
    }


@per_view
def frame_of(study: Study) -> Frame:
    windows = study.get(timeline).windows
    post_windows(study)
    posts, active = (np.sum(list(c.values()), axis=0) for c in volume(undated(study)).values())
    collected = np.diff(study.data.posts.time.searchsorted(windows.edges)) > 0
    spikes = attention_spikes(posts, active, collected, _CYCLES.get(windows.unit, 1))
    calendar, shown = within_dates(study, windows)
    here = Spikes(spikes.normal[shown], spikes.flagged[shown])
    return Frame(calendar, shown, posts[shown], active[shown], here)


def within_dates(study: Study, windows: Windows) -> tuple[Calendar, slice]:
    """The windows that the filter's dates touch."""
    dates, starts = study.scope.dates, windows.edges[:-1]
    start = max(int(starts.searchsorted(dates.start, "right")) - 1, 0)
    stop = int(starts.searchsorted(dates.stop))
    shown = Windows(windows.unit, windows.edges[start : stop + 1])
    # A copy of the view, which keeps this calendar and should not be kept alive by it.
    return Calendar(replace(study), shown), slice(start, stop)
