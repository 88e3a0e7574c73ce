"""Dates and times in the spellings that exports and spreadsheets use."""

import warnings
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.errors import InputError
from polardash.readers.cells import text, without_placeholders
from polardash.readers.table import AmbiguousCell, Table, flags

UTC_SECONDS = pa.timestamp("s", "UTC")
_NUMERIC_DATE = r"^(?P<a>\d\d?)[./-](?P<b>\d\d?)[./-](?P<year>\d{4}|\d\d)(?P<rest>$|[ ,T].*)"
_HAS_ZONE = r"(?i)\d:\d\d(:\d\d)?(\.\d+)? ?(z|utc|gmt|[+-]\d\d(:?\d\d)?)\b"
_HAS_DAY = r"(?i)^\d{4}[./-]\d\d?[./-]\d|^\d{8}(T|$)|\d.*[a-z]{3}.*\d\d|[a-z]{3}.*\d.*\d{4}"
# Spreadsheets count days from 30 December 1899. These are the years 1954 to 2119.
_SERIAL_DAYS, _SERIAL_AT_1970 = (20_000, 80_000), 25_569
_EPOCH_SECONDS = (1e8, 1e10)


DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class Clock:
    """What the user says of times: the zone of those without an offset, and how to read 3/4."""

    zone: str = "UTC"
    dates: str | None = None

    def __post_init__(self) -> None:
        if self.dates and self.dates not in DATE_ORDERS:
            raise InputError(f"Dates are day-first or month-first, not “{self.dates}”.")


def parse_times(table: Table, clock: Clock) -> None:
    """Turn the `time` column into UTC seconds. Times without an offset are in `timezone`."""
    table.columns["time"] = without_placeholders(table["time"])
    table.parse("time", lambda cells: times(cells, clock), "a date or time")


def times(cells: pa.Array, clock: Clock) -> pa.Array:
    timezone = clock.zone
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        stamps = cells if pa.types.is_timestamp(cells.type) else cells.cast(pa.timestamp("s"))
        return _in_utc(stamps, timezone)
    cells = text(cells) if not pa.types.is_floating(cells.type) else cells.cast(pa.large_string())
    for iso in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        try:
            # A failing cast is slow, so the first cells decide whether it is worth trying.
            cells[:100].cast(iso)
            return _in_utc(cells.cast(iso), timezone)
        except pa.ArrowInvalid:
            pass
    counted = flags(pc.match_substring_regex(cells, r"^(\d{5}|\d{9,19}|\d\.\d+[eE]\+\d+)(\.\d+)?$"))
    from_counts = _from_counts(pc.if_else(counted, cells, None).cast(pa.float64()), timezone)
    if counted.sum() + cells.null_count == len(cells):
        return from_counts
    return pc.if_else(counted, from_counts, _from_words(pc.if_else(counted, None, cells), clock))


def _in_utc(stamps: pa.Array, timezone: str) -> pa.Array:
    if stamps.type.tz is None and timezone != "UTC":
        stamps = pc.assume_timezone(stamps, timezone, ambiguous="earliest", nonexistent="latest")
    return stamps.cast(UTC_SECONDS, safe=False)


def _from_counts(counts: pa.Array, timezone: str) -> pa.Array:
    """Seconds since 1970 (or milli-, micro- or nanoseconds), or a spreadsheet's day number."""
    count = counts.to_numpy(zero_copy_only=False)
    seconds = np.full(len(count), np.nan)
    for unit in (1, 1e3, 1e6, 1e9):
        fits = (count / unit >= _EPOCH_SECONDS[0]) & (count / unit < _EPOCH_SECONDS[1])
        seconds[fits] = count[fits] // unit
    is_serial = (count >= _SERIAL_DAYS[0]) & (count < _SERIAL_DAYS[1])
    serial = np.where(is_serial, np.round((count - _SERIAL_AT_1970) * 86_400), np.nan)

    def stamps(values: np.ndarray) -> pa.Array:
        return pa.array(values, from_pandas=True).cast(pa.int64()).cast(pa.timestamp("s"))

    return pc.coalesce(_in_utc(stamps(seconds), "UTC"), _in_utc(stamps(serial), timezone))


def _from_words(cells: pa.Array, clock: Clock) -> pa.Array:
    import pandas as pd

    cells = _year_first(cells, clock.dates)
    # Without this, a bare "10:30" or "May" would borrow the rest from today.
    dated = pc.if_else(pc.match_substring_regex(cells, _HAS_DAY), cells, None)
    written = dated.to_numpy(zero_copy_only=False)
    parsed = np.full(len(written), "NaT", "datetime64[s]")
    todo = np.flatnonzero(flags(pc.is_valid(dated)))
    with warnings.catch_warnings(action="ignore"):
        for format in ("ISO8601", None, "mixed"):
            found = pd.to_datetime(written[todo], format=format, utc=True, errors="coerce")
            parsed[todo] = found.tz_localize(None).to_numpy()
            todo = todo[found.isna()]
    utc = pa.array(parsed, mask=np.isnat(parsed)).cast(UTC_SECONDS)
    local = _in_utc(utc.cast(pa.timestamp("s")), clock.zone)
    return pc.if_else(pc.match_substring_regex(cells, _HAS_ZONE), utc, local)


def _year_first(cells: pa.Array, dates: str | None) -> pa.Array:
    """Rewrite 13/02/2024 and 02/13/2024 as 2024-02-13, once the column shows which it uses."""
    parts = pc.extract_regex(cells, _NUMERIC_DATE)
    matched = flags(pc.is_valid(parts))
    if not matched.any():
        return cells
    first, second, year, rest = (field.filter(matched) for field in parts.flatten())
    a, b = (part.cast(pa.int64()).to_numpy() for part in (first, second))
    # No country writes the month first with dots.
    day_first = (a > 12).any() or pc.all(pc.match_substring_regex(cells, r"^\d\d?\.")).as_py()
    if dates:
        day_first = dates == "day-first"
    elif day_first == (b > 12).any() and (a != b).any():
        raise AmbiguousCell(
            int(np.flatnonzero(matched)[(a != b).argmax()]),
            "could be day/month or month/day. Say which comes first.\n"
            "Add --dates day-first or --dates month-first.",
        )
    month, day = (
        pc.utf8_lpad(p, 2, "0") for p in ((second, first) if day_first else (first, second))
    )
    dash, nothing = (pa.scalar(value, cells.type) for value in ("-", ""))
    year = pc.replace_substring_regex(year, r"^(\d\d)$", r"20\1")
    iso = pc.binary_join_element_wise(
        year, dash, month, dash, day, pc.utf8_ltrim(rest, ","), nothing
    )
    return pc.replace_with_mask(cells, pa.array(matched), iso)
