"""A stretch of time, from one second up to another: in words, as a filter and as a link."""

from datetime import time

from polardash.core.dataset import Dataset
from polardash.core.dates import spell
from polardash.core.study import Study


def spell_stretch(data: Dataset, start: int, stop: int) -> str:
    """With times of day unless these are whole days."""
    first, last, end = data.local(start), data.local(stop - 1).date(), data.local(stop)
    if starts_a_day(data, start) and starts_a_day(data, stop):
        if first.date() == last:
            return spell(last)
        if first.year != last.year:
            return f"{spell(first.date())} to {spell(last)}"
        month = "" if first.month == last.month else f" {first:%b}"
        return f"{first.day}{month} to {spell(last)}"
    clock = "midnight" if end.time() == time.min else f"{end:%H:%M}"
    ending = clock if first.date() == last else f"{spell(last)}, {clock}"
    return f"{spell(first.date())}, {first:%H:%M} to {ending}"


def stretch_filter(data: Dataset, start: int, stop: int) -> dict[str, str]:
    """The filter that selects exactly this stretch."""

    def end(second: int, inside: int) -> str:
        if starts_a_day(data, second):
            return data.local(inside).date().isoformat()
        moment = data.local(second)
        # The hour that repeats when summer time ends needs its offset.
        moment = moment if moment.fold else moment.replace(tzinfo=None)
        return moment.isoformat(timespec="seconds" if moment.second else "minutes")

    return {"from": end(start, start), "to": end(stop, stop - 1)}


def stretch_link(study: Study, start: int, stop: int, page: str | None = None, **more: str) -> str:
    return study.selection.link(page, **stretch_filter(study.data, start, stop), **more)


def starts_a_day(data: Dataset, second: int) -> bool:
    return data.local(second).date() != data.local(second - 1).date()
