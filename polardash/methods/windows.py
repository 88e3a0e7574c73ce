"""Calendar windows in a time zone. A day is 23 or 25 hours long when the clocks change."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np

HOUR, DAY = 3600, 86_400
# Each unit's usual length in seconds, from the finest.
UNITS = {
    "minute": 60,
    "hour": HOUR,
    "day": DAY,
    "week": 7 * DAY,
    "month": 2_629_800,
    "year": 31_557_600,
}
# Of the posts at either end of the time span, at most this share can be strays.
STRAY_SHARE = 0.01
_FEWEST_TO_TELL_STRAYS = 20
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Windows:
    """Window i runs from `edges[i]` up to but not including `edges[i + 1]`, in UTC seconds."""

    unit: str
    edges: np.ndarray

    def __len__(self) -> int:
        return len(self.edges) - 1

    @property
    def within_a_day(self) -> bool:
        return UNITS[self.unit] < DAY

    def of(self, times: np.ndarray) -> np.ndarray:
        """Each time's window, or −1 outside them all."""
        window = np.searchsorted(self.edges, times, side="right") - 1
        return np.where(window < len(self), window, -1)

    def of_sorted(self, times: np.ndarray) -> np.ndarray:
        """The same for times in order, which takes one search per window instead of per time."""
        lengths = np.diff(times.searchsorted(self.edges), prepend=0, append=len(times))
        return np.repeat(np.r_[-1 : len(self), -1].astype(np.int32), lengths)


def main_span(times: np.ndarray) -> tuple[int, int]:
    """The first and last of sorted times, less the few that a long silence parts from the rest.

    A silence is long if it lasts three days and a tenth of the rest's span, or outlasts that span.

    >>> main_span(np.r_[0, 10**9 : 10**9 + 50])
    (1000000000, 1000000049)
    """
    if len(times) < _FEWEST_TO_TELL_STRAYS:
        return int(times[0]), int(times[-1])
    few = max(1, int(STRAY_SHARE * len(times)))

    def last_kept(outwards: np.ndarray, far_end: int) -> int:
        span = np.abs(outwards[:-1] - far_end)
        silent = np.abs(np.diff(outwards)) > np.clip(3 * DAY, span / 10, span)
        return int(outwards[silent.argmax() if silent.any() else -1])

    return last_kept(times[few::-1], times[-few - 1]), last_kept(times[-few - 1 :], times[few])


def suitable_unit(first: int, last: int, most: int, finest: str = "minute") -> str:
    """The finest unit that cuts the span into no more than about `most` windows."""
    fitting = (
        u for u, length in UNITS.items() if length >= max(UNITS[finest], (last - first) / most)
    )
    return next(fitting, "year")


def day_start(day: date, timezone: str) -> int:
    return int(datetime.combine(day, time.min, ZoneInfo(timezone)).timestamp())


def calendar_windows(first: int, last: int, unit: str, timezone: str) -> Windows:
    """All the windows from the one that holds `first` to the one that holds `last`."""
    start = (_EPOCH + timedelta(seconds=int(first))).astimezone(ZoneInfo(timezone))
    if (length := UNITS[unit]) < DAY:
        edge = first - (start.minute * 60 + start.second) % length
        return Windows(unit, np.arange(edge, last + length + 1, length, dtype=np.int64))
    day = {
        "day": start.date(),
        "week": start.date() - timedelta(start.weekday()),
        "month": start.date().replace(day=1),
        "year": start.date().replace(month=1, day=1),
    }[unit]
    edges = [day_start(day, timezone)]
    while edges[-1] <= last:
        try:
            day = _following(day, unit)
            edges.append(day_start(day, timezone))
        except (OverflowError, ValueError):  # The calendar ends with the year 9999.
            edges.append(last + 1)
    return Windows(unit, np.unique(edges))


def _following(day: date, unit: str) -> date:
    if unit in ("day", "week"):
        return day + timedelta(seconds=UNITS[unit])
    year, month = divmod(12 * day.year + day.month - 1 + (1 if unit == "month" else 12), 12)
    return date(year, month + 1, 1)
