"""The windows that the filter's dates show, and the posts and accounts in each."""

from dataclasses import replace

import numpy as np

from polardash.charts.wording import counted
from polardash.core.dataset import NO_TIME
from polardash.core.memoize import per_view
from polardash.core.panel import Choice
from polardash.core.selected import selected_posts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import camp_of, count_by_camp, post_camps
from polardash.features.timeline.calendar import Calendar
from polardash.features.timeline.methods import structure
from polardash.features.timeline.span import (
    NO_TIMES,
    USUAL_WINDOWS,
    finest_unit,
    time_span,
    window_units,
)
from polardash.methods.windows import UNITS, calendar_windows, suitable_unit

# Dates that hold fewer of the usual windows than this are shown in shorter ones.
_FEWEST_WINDOWS = 2.5


def undated(study: Study) -> Study:
    return study.without("from", "to")


@per_view
def selected_times(study: Study) -> np.ndarray:
    """Of each selected post, in order. Those without a time come first."""
    selected_posts(study)
    times = study.scope.of_posts(study.data.posts.time)
    if times[-1] == NO_TIME:
        raise Unavailable(NO_TIMES)
    return times


def posts_between(study: Study, start: int, stop: int) -> np.ndarray:
    return study.scope.posts[slice(*selected_times(study).searchsorted([start, stop]))]


@per_view
def shown_span(study: Study) -> tuple[int, int]:
    """The first and the last second. Stray dates show only where nothing else is selected."""
    (first, last), dates = time_span(study.data), study.scope.dates
    if len(posts_between(study, first, last + 1)):
        return max(first, dates.start), min(last, dates.stop - 1)
    times = selected_times(study)
    return int(times[times.searchsorted(NO_TIME, "right")]), int(times[-1])


@per_view
def window_choice(study: Study) -> Choice:
    units, (first, last) = window_units(study.data), shown_span(study)
    if not _FEWEST_WINDOWS < (last - first) / UNITS[units[0]] <= USUAL_WINDOWS:
        units = [suitable_unit(first, last, USUAL_WINDOWS, finest_unit(study.data)), *units]
    return Choice("window", "Window", {unit: f"{unit.capitalize()}s" for unit in units})


@per_view
def shown_calendar(study: Study) -> Calendar:
    unit, zone = window_choice(study).of(study), study.data.facts.timezone
    # A copy of the view, which keeps this calendar and should not be kept alive by it.
    return Calendar(replace(study), calendar_windows(*shown_span(study), unit, zone))


def visits(study: Study, calendar: Calendar) -> tuple[np.ndarray, np.ndarray]:
    """The distinct pairs of window and author among the selected posts."""
    window = calendar.windows.of_sorted(selected_times(study))
    inside = slice(*selected_times(study).searchsorted(calendar.windows.edges[[0, -1]]))
    author = study.scope.of_posts(study.data.posts.author)
    return structure.visits(window[inside], author[inside], len(calendar.windows))


@per_view
def posts_by_camp(study: Study) -> np.ndarray:
    """A row per shown window."""
    windows, camp = shown_calendar(study).windows, study.scope.of_posts(post_camps(study))
    return count_by_camp(study, windows.of_sorted(selected_times(study)), camp, len(windows))


def accounts_by_camp(study: Study) -> np.ndarray:
    calendar = shown_calendar(study)
    window, author = visits(study, calendar)
    return count_by_camp(study, window, camp_of(study)[author], len(calendar.windows))


def volume_note(study: Study) -> str:
    """What the bars count, and what they leave out."""
    times, shown = selected_times(study), int(posts_by_camp(study).sum())
    parts = [counted(shown, "post"), shown_calendar(study).zone]
    if strays := len(times) - int(times.searchsorted(NO_TIME, "right")) - shown:
        parts.append(f"without {counted(strays, 'post')} dated far from the rest")
    return " · ".join(parts)
