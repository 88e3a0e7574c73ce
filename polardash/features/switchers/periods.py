"""The two periods as the reader chooses and reads them, and the communities' colours in both."""

import numpy as np

from polardash.charts.palette import CATEGORIES, NEUTRAL
from polardash.core.dataset import NONE
from polardash.core.memoize import per_view
from polardash.core.panel import DateRanges
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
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
from polardash.features.timeline.calendar import spell_span
from polardash.features.timeline.stages import time_span
from polardash.methods.windows import DAY

OTHERS = "Other communities"
NONE_PLACED = "No account here is firmly placed in a community in both periods."


def given(study: Study) -> list[str]:
    return [study.selection.get(name) for name in PERIOD_OPTIONS]


@per_view
def periods_of(study: Study) -> Periods:
    """Ask for this before a stage, so that a mistyped date is explained and starts no work."""
    return read_periods(study.data, *given(study))


def _by_clock(study: Study) -> bool:
    first, last = time_span(study.data)
    return last - first < DAYS_FOR_DATES * DAY or any("T" in value for value in given(study))


def spelled(study: Study) -> list[str]:
    chosen, span, local = periods_of(study), time_span(study.data), study.data.local
    ends = [np.clip(period, *span) for period in (chosen.before, chosen.after)]
    return [spell_span(local(first), local(last), _by_clock(study)) for first, last in ends]


def pickers(study: Study, chosen: Periods | None) -> DateRanges:
    """Without periods, it shows what was typed."""
    clock, values = _by_clock(study), given(study)
    if chosen:
        ends = [*chosen.before, *chosen.after]
        moments = map(study.data.local, np.clip(ends, *time_span(study.data)))
        shown = [moment.isoformat()[: 16 if clock else 10] for moment in moments]
        values = [v if len(v) == len(s) else s for v, s in zip(values, shown, strict=True)]
    fields = list(zip(PERIOD_OPTIONS, values, strict=True))
    ranges = {"First period": dict(fields[:2]), "Second period": dict(fields[2:])}
    return DateRanges("periods", ranges, "datetime-local" if clock else "date")


@per_view
def judged(study: Study) -> tuple[Switching, np.ndarray]:
    """The comparison of sides, and a mask of its accounts that the filter selects."""
    periods_of(study)
    found = study.get(side_switching)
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
    periods_of(study)
    found = study.get(community_moves)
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
    found = study.get(community_moves).moves
    rows = rows.compress(found.fate[rows] != UNJUDGED)
    return rows[named[found.label[:, rows]].all(axis=0)]


@per_view
def community_colors(study: Study) -> tuple[np.ndarray, list[tuple[str, str]]]:
    """Each community's place in a legend of (name, colour), the same in both periods."""
    names = community_names(study)
    size = study.get(community_moves).moves.sizes.sum(axis=0) * (names != "")
    largest = np.argsort(-size, kind="stable")[: min(len(CATEGORIES), np.count_nonzero(size))]
    place = np.full(len(size), len(largest))
    place[largest] = np.arange(len(largest))
    return place, [*zip(names[largest], CATEGORIES, strict=False), (OTHERS, NEUTRAL)]
