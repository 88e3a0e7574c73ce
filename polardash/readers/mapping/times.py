"""Dates and times in the spellings that exports and spreadsheets use."""

import warnings
from dataclasses import dataclass
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.errors import InputError
from polardash.readers.cells import TEXT, text, without_placeholders
from polardash.readers.table import UTC_SECONDS, AmbiguousCell, Table, flags

DATE_ORDERS = ("day-first", "month-first")
# 1 November 2022, before the first post.
BLUESKY_LAUNCH = 1_667_260_800
_NUMERIC_DATE = r"^(?P<a>\d\d?)[./-](?P<b>\d\d?)[./-](?P<year>\d{4}|\d\d)(?P<rest>$|[ ,T].*)"
_CLOCK = r"\d:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AaPp][Mm])?"
_HAS_OFFSET = rf"{_CLOCK} ?([Zz]|[+-]\d\d(:?\d\d)?)\b"
_ZONE_NAME = rf"{_CLOCK} ?\(?(?P<zone>[A-Z]{{1,4}}T|UTC|MES?Z|MSK|WIB|[A-Z][A-Za-z. ]+ Time)\b"
_HAS_DAY = r"(?i)^\d{4}[./-]\d\d?[./-]\d|^\d{8}(T|$)|\d.*[a-z]{3}.*\d\d|[a-z]{3}.*\d.*\d{4}"
# Spreadsheets count days from 30 December 1899. These are the years 1954 to 2119.
_SERIAL_DAYS, _SERIAL_AT_1970 = (20_000, 80_000), 25_569
_EPOCH_SECONDS = (1e8, 1e10)
# CST, IST and AST are missing because each names several zones.
_ZONES_AT = {
    "-10:00": "HST",
    "-09:00": "AKST",
    "-08:00": "PST AKDT",
    "-07:00": "PDT MST",
    "-06:00": "MDT",
    "-05:00": "EST CDT",
    "-04:00": "EDT",
    "-03:00": "ADT BRT ART",
    "+00:00": "UTC GMT WET",
    "+01:00": "CET MEZ BST WEST WAT",
    "+02:00": "CEST MESZ EET SAST",
    "+03:00": "EEST MSK EAT",
    "+05:00": "PKT",
    "+07:00": "WIB ICT",
    "+08:00": "HKT SGT AWST",
    "+09:00": "JST KST",
    "+10:00": "AEST",
    "+11:00": "AEDT",
    "+12:00": "NZST",
    "+13:00": "NZDT",
}
_OFFSETS = {name: offset for offset, names in _ZONES_AT.items() for name in names.split()}


class DateOrderNeeded(InputError):
    """Dates such as 3/4/2024, in a column that does not show which number is the day."""


class _AmbiguousDate(AmbiguousCell):
    refusal = DateOrderNeeded


@dataclass(frozen=True)
class Clock:
    """What the user says of times: the zone of those without an offset, and how to read 3/4."""

    zone: str | None = None
    dates: str | None = None

    def __post_init__(self) -> None:
        if self.dates and self.dates not in DATE_ORDERS:
            raise InputError(f"Dates are day-first or month-first, not “{self.dates}”.")
        try:
            ZoneInfo(self.zone or "UTC")
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise InputError(
                f"“{self.zone}” is no time zone. Name one like Europe/Berlin."
            ) from None


def parse_times(table: Table, clock: Clock) -> None:
    """Turn `time` into UTC seconds, with the help of any `clock`, `zone` and `seen` columns."""
    written = without_placeholders(table["time"])
    if "clock" in table:
        day = pc.replace_substring_regex(text(written), r"[ T]00:00:00.*", "")
        written = _followed_by(day, table["clock"])
    if "zone" in table:
        written = _followed_by(written, table["zone"])
    table.columns["time"] = written
    seen = None
    if "seen" in table:
        seen = _since_launch(_times(without_placeholders(table["seen"]), Clock()))

    def parse(cells: pa.Array) -> pa.Array:
        claimed = _times(cells, clock)
        if seen is None:
            return claimed
        # On Bluesky, clients set the time. An impossible one yields to when the network saw it.
        possible = _since_launch(claimed)
        earlier = pc.if_else(pc.greater(possible, seen), seen, possible)
        return pc.coalesce(earlier, possible, seen, claimed)

    table.parse("time", parse, "a date or time")


def _followed_by(cells: pa.Array, more: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(text(cells), text(more).fill_null(""), pa.scalar(" ", TEXT))


def _since_launch(times: pa.Array) -> pa.Array:
    return pc.if_else(pc.less(times.cast(pa.int64()), BLUESKY_LAUNCH), None, times)


def roughly(cells: pa.Array) -> np.ndarray:
    """Seconds to within a day, and NaN where they cannot be told."""
    try:
        seconds = _times(without_placeholders(cells), Clock("UTC")).cast(pa.int64())
    except AmbiguousCell:
        return np.full(len(cells), np.nan)
    return seconds.to_numpy(zero_copy_only=False).astype(float)


def _times(cells: pa.Array, clock: Clock) -> pa.Array:
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        stamps = cells if pa.types.is_timestamp(cells.type) else cells.cast(pa.timestamp("s"))
        return _in_utc(stamps, clock.zone)
    cells = text(cells) if not pa.types.is_floating(cells.type) else cells.cast(TEXT)
    # Arrow reads ISO 8601 sooner than pandas is imported.
    for iso in (pa.timestamp("us"), pa.timestamp("us", "UTC")):
        try:
            # A failing cast is slow, so the first cells decide whether it is worth trying.
            cells[:100].cast(iso)
            return _in_utc(cells.cast(iso), clock.zone)
        except pa.ArrowInvalid:
            pass
    counted = flags(pc.match_substring_regex(cells, r"^(\d{5}|\d{9,19}|\d\.\d+[eE]\+\d+)(\.\d+)?$"))
    from_counts = _from_counts(pc.if_else(counted, cells, None).cast(pa.float64()), clock.zone)
    if counted.sum() + cells.null_count == len(cells):
        return from_counts
    return pc.if_else(counted, from_counts, _from_words(pc.if_else(counted, None, cells), clock))


def _in_utc(stamps: pa.Array, timezone: str | None) -> pa.Array:
    if stamps.type.tz is None and timezone not in (None, "UTC"):
        stamps = pc.assume_timezone(stamps, timezone, ambiguous="earliest", nonexistent="latest")
    return stamps.cast(UTC_SECONDS, safe=False)


def _from_counts(counts: pa.Array, timezone: str | None) -> pa.Array:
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

    cells = pc.replace_substring_regex(cells, r"^(\d{4})年(\d\d?)月(\d\d?)日 ?", r"\1-\2-\3 ")
    cells = _with_offsets(_year_first(cells, clock.dates), clock)
    # Without this, a bare "10:30" or "May" would borrow the rest from today.
    dated = pc.if_else(pc.match_substring_regex(cells, _HAS_DAY), cells, None)
    written = dated.to_numpy(zero_copy_only=False)
    with warnings.catch_warnings(action="ignore"):
        # One format for all is quick, and only the cells in another are read one by one.
        parsed = pd.to_datetime(written, utc=True, errors="coerce").as_unit("s").to_numpy("M8[s]")
        others = np.isnat(parsed) & flags(pc.is_valid(dated))
        mixed = pd.to_datetime(written[others], format="mixed", utc=True, errors="coerce")
    parsed = parsed.copy()
    parsed[others] = mixed.to_numpy("M8[s]")
    stamps = pa.array(parsed, mask=np.isnat(parsed))
    has_offset = pc.match_substring_regex(cells, _HAS_OFFSET)
    return pc.if_else(has_offset, _in_utc(stamps, None), _in_utc(stamps, clock.zone))


def _with_offsets(cells: pa.Array, clock: Clock) -> pa.Array:
    """Zones as offsets. pandas drops their names, and reads GMT+1 as an hour behind."""
    cells = pc.replace_substring_regex(cells, r" ?(?:GMT|UTC)([+-])(\d)(:\d\d|\b)", r" \10\2\3")
    cells = pc.replace_substring_regex(cells, r"(?:GMT|UTC)([+-]\d)", r"\1")
    cells = pc.replace_substring_regex(cells, r"([+-]\d\d:?\d\d) (\(.*\)|[A-Z]{3,5})$", r"\1")
    zones = pc.struct_field(pc.extract_regex(cells, _ZONE_NAME), "zone")
    for zone in sorted(pc.unique(zones).drop_null().to_pylist()):
        if zone not in _OFFSETS and not clock.zone:
            raise AmbiguousCell(
                pc.index(zones, zone).as_py(),
                f"is in “{zone}”, which does not name one time zone. Give the zone, such as "
                "America/Chicago.\nAdd --timezone ZONE.",
            )
        name = rf" ?\(?\b{zone}\b\)?|{zone}$"
        cells = pc.replace_substring_regex(cells, name, f" {_OFFSETS.get(zone, '')}")
    return pc.utf8_trim_whitespace(cells)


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
        raise _AmbiguousDate(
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
