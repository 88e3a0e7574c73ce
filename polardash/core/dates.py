"""The filter by time. A day that ends it is included; a time of day is where it stops."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from polardash.core.dataset import NO_TIME, Dataset
from polardash.core.selection import DATES, Selection
from polardash.errors import InputError, Unavailable


@dataclass(frozen=True)
class Dates:
    """Each end is a day, a time in the data set's zone, or None."""

    first: date | None
    last: date | None
    timezone: str

    @classmethod
    def of(cls, selection: Selection, data: Dataset) -> "Dates":
        zone = data.facts.timezone
        first, last = (_parse(selection.get(name), zone) for name in DATES)
        dates = cls(first, last, zone)
        if first and last and dates.start >= dates.stop:
            raise InputError(f"The dates end ({last}) before they start ({first}).")
        return dates

    def __bool__(self) -> bool:
        return bool(self.first or self.last)

    @property
    def start(self) -> int:
        """The first second that is selected."""
        return self._seconds(self.first) if self.first else NO_TIME + 1

    @property
    def stop(self) -> int:
        """The first second that no longer is."""
        if self.last is None or self.last == date.max:
            return np.iinfo(np.int64).max
        is_time = isinstance(self.last, datetime)
        return self._seconds(self.last if is_time else self.last + timedelta(days=1))

    def rows(self, data: Dataset) -> slice:
        """The selected posts, which are in order of time."""
        if data.time_span is None:
            raise Unavailable("This data set has no times, so it cannot be filtered by date.")
        return slice(*data.posts.time.searchsorted([self.start, self.stop]).tolist())

    def describe(self) -> str:
        first, last = self.first, self.last
        if first is None:
            return f"until {spell(last)}" if last else ""
        if last is None:
            return f"from {spell(first)}"
        if isinstance(first, datetime) and isinstance(last, datetime):
            end = _clock(last) if first.date() == last.date() else spell(last)
            return f"{spell(first)} to {end}"
        return spell(first) if first == last else f"{spell(first)} to {spell(last)}"

    def _seconds(self, moment: date) -> int:
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time.min, ZoneInfo(self.timezone))
        return int(moment.timestamp())


def spell(moment: date) -> str:
    day = f"{moment.day} {moment:%b %Y}"
    return f"{day}, {_clock(moment)}" if isinstance(moment, datetime) else day


def _clock(moment: datetime) -> str:
    return f"{moment:%H:%M:%S}".removesuffix(":00")


def _parse(value: str, timezone: str) -> date | None:
    try:
        if len(value) <= len("2020-11-03"):
            return date.fromisoformat(value) if value else None
        moment, zone = datetime.fromisoformat(value), ZoneInfo(timezone)
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError):
        raise InputError(
            f"Write dates as 2020-11-03 or 2020-11-03T18:30, not as “{value}”."
        ) from None
