"""The two periods as the reader chooses and reads them, and the communities' colours in both."""

from dataclasses import replace
from datetime import timedelta

import numpy as np

from polardash.charts.palette import CATEGORIES, NEUTRAL
from polardash.core.dataset import NONE
from polardash.core.memoize import per_view
from polardash.core.panel import DateRanges
from polardash.core.selected import selected_accounts
from polardash.core.selection import DATES
from polardash.core.stretches import spell_stretch
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.stages import scores
from polardash.features.switchers.methods.moves import UNJUDGED
from polardash.features.switchers.methods.switching import Switching
from polardash.features.switchers.stages import (
    DAYS_FOR_DATES,
    PERIOD_OPTIONS,
    Periods,
    community_moves,
    read_periods,
    side_switching,
)
from polardash.features.ties.degrees import tie_noun
from polardash.features.timeline.volume import shown_span
from polardash.methods.windows import DAY, day_start

OTHERS = "Other communities"
NONE_PLACED = "No account here is firmly placed in a community in both periods."
# Up to this many posts, comparing the sides is quicker than handing that to a worker.
_MOST_POSTS_AT_ONCE = 200_000


def given(study: Study) -> list[str]:
    return [study.selection.get(name) for name in PERIOD_OPTIONS]


@per_view
def periods_of(study: Study) -> Periods:
    """Ask for this before a stage, so that a mistyped date is explained and starts no work."""
    return read_periods(
        study.data, *given(study), within=_span(study) if study.scope.dates else None
    )


@per_view
def in_periods(study: Study) -> Study:
    """The view that the stages run on: no filter, but periods that keep to its dates."""
    chosen, selection = periods_of(study), study.selection.unfiltered()
    if study.scope.dates:
        ends = [study.data.local(end).isoformat() for end in (*chosen.before, *chosen.after)]
        selection = selection.change(dict(zip(PERIOD_OPTIONS, ends, strict=True)))
    return study.view(selection)


@per_view
def _span(study: Study) -> tuple[int, int]:
    """The same whatever else the filter selects."""
    dates = {name: study.selection.get(name) for name in DATES}
    return shown_span(study.view(study.selection.unfiltered().change(dates)))


def _by_clock(study: Study) -> bool:
    (first, last), typed = _span(study), [*given(study), *map(study.selection.get, DATES)]
    return last - first < DAYS_FOR_DATES * DAY or any("T" in value for value in typed)


def spelled(study: Study) -> list[str]:
    chosen, data, zone = periods_of(study), study.data, study.data.facts.timezone

    def stretch(period: tuple[int, int]) -> str:
        first, last = np.clip(period, *_span(study)).tolist()
        if _by_clock(study):
            return spell_stretch(data, first, last + 1)
        days = data.local(first).date(), data.local(last).date() + timedelta(days=1)
        return spell_stretch(data, *(day_start(day, zone) for day in days))

    return [stretch(chosen.before), stretch(chosen.after)]


def pickers(study: Study, chosen: Periods | None) -> DateRanges:
    """Without periods, it shows what was typed."""
    clock, values = _by_clock(study), given(study)
    if chosen:
        ends = [*chosen.before, *chosen.after]
        moments = map(study.data.local, np.clip(ends, *_span(study)))
        shown = [moment.isoformat()[: 16 if clock else 10] for moment in moments]
        values = [v if len(v) == len(s) else s for v, s in zip(values, shown, strict=True)]
    fields = list(zip(PERIOD_OPTIONS, values, strict=True))
    ranges = {"First period": dict(fields[:2]), "Second period": dict(fields[2:])}
    return DateRanges("periods", ranges, "datetime-local" if clock else "date")


@per_view
def judged(study: Study) -> tuple[Switching, np.ndarray]:
    """The comparison of sides, and a mask of its accounts that the filter selects."""
    view = in_periods(study)
    view.get(scores)
    if len(study.data.posts) <= _MOST_POSTS_AT_ONCE:
        view = replace(view, computes=True)
    found = view.get(side_switching)
    selected_accounts(study)
    return found, study.scope.accounts[found.accounts]


def too_few_judged(study: Study) -> Unavailable:
    noun = tie_noun(study)
    return Unavailable(
        f"No account here has two or more {noun} in each period, so none can be judged."
    )


@per_view
def community_names(study: Study) -> np.ndarray:
    """Each by its two leaders. One that is too small to show has no name."""
    found = in_periods(study).get(community_moves)
    return np.array(
        [
            ", ".join(study.data.names(rows[rows != NONE])) if size >= study.smallest_group else ""
            for rows, size in zip(found.leaders, found.moves.sizes.max(axis=0), strict=True)
        ],
        object,
    )


@per_view
def firmly_placed(study: Study) -> np.ndarray:
    """The selected accounts that can be judged on their community."""
    named, rows = community_names(study) != "", selected_accounts(study)
    found = in_periods(study).get(community_moves).moves
    rows = rows.compress(found.fate[rows] != UNJUDGED)
    return rows[named[found.label[:, rows]].all(axis=0)]


@per_view
def community_colors(study: Study) -> tuple[np.ndarray, list[tuple[str, str]]]:
    """Each community's place in a legend of (name, colour), the same in both periods."""
    names = community_names(study)
    size = in_periods(study).get(community_moves).moves.sizes.sum(axis=0) * (names != "")
    largest = np.argsort(-size, kind="stable")[: min(len(CATEGORIES), np.count_nonzero(size))]
    place = np.full(len(size), len(largest))
    place[largest] = np.arange(len(largest))
    return place, [*zip(names[largest], CATEGORIES, strict=False), (OTHERS, NEUTRAL)]
