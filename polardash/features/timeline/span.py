"""The stretch of time that a data set covers, and the units that it can be cut into."""

from polardash.core.dataset import NO_TIME, Dataset, Ties
from polardash.errors import Unavailable
from polardash.methods.windows import DAY, HOUR, UNITS, main_span, suitable_unit

NO_TIMES = "These posts have no times. Import them with a time column."
USUAL_WINDOWS, MOST_WINDOWS = 200, 2000
_CLOCK_SAMPLE = 10_000


def time_span(data: Dataset) -> tuple[int, int]:
    """The first and the last second, without stray dates."""
    times = data.posts.time[data.posts.time.searchsorted(NO_TIME, "right") :]
    if not len(times):
        raise Unavailable(NO_TIMES)
    return main_span(times)


def finest_unit(data: Dataset) -> str:
    """Times that all fall at one hour of the day, give or take summer time, are really dates."""
    (first, last), times = time_span(data), data.posts.time
    times = times[slice(*times.searchsorted([first, last + 1]))]
    clock = (times[:: 1 + len(times) // _CLOCK_SAMPLE] - first + HOUR) % DAY
    one_hour = not (clock % HOUR).any() and clock.max() <= 2 * HOUR
    return "day" if one_hour and not 0 < last - first < DAY / 2 else "minute"


def window_units(data: Dataset) -> list[str]:
    """The units that the span can be cut into, the usual one first."""
    first, last = time_span(data)
    finest = suitable_unit(first, last, MOST_WINDOWS, finest_unit(data))
    usual = suitable_unit(first, last, USUAL_WINDOWS, finest)
    fitting = [unit for unit, length in UNITS.items() if UNITS[finest] <= length <= last - first]
    return list(dict.fromkeys([usual, *fitting]))


def timed_ties(data: Dataset, relation: str) -> Ties:
    ties, (first, last) = data.ties(relation), time_span(data)
    time = data.posts.time[ties.post]
    return ties.where((first <= time) & (time <= last) & (ties.weight > 0))
