"""Text, ids, account names and numbers, as people type them."""

import re
import unicodedata
from collections.abc import Callable
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.readers.table import (
    NOT_AVAILABLE,
    TEXT,
    AmbiguousCell,
    Table,
    cell_text,
    flags,
    plain,
)

MISSING = pa.scalar(None, TEXT)
_DAMAGED_ID = r"^\d([.,]\d+)?[eE]\+\d\d$"
_PART = 256
# Controls, spaces, and the zero-width and direction marks that come along when a name is copied.
_UNSEEN = "".join(
    chr(code)
    for code in (*range(0x3001), 0xFEFF)
    if chr(code).isspace() or unicodedata.category(chr(code)) in ("Cc", "Cf")
)
_MAY_BE_UNSEEN = (np.arange(256) <= 32) | (np.arange(256) >= 127)
_DELETED = [f"{start}[{word}]" for start in ("", "u/", "/u/") for word in ("deleted", "removed")]
_DECIMAL_POINT = re.compile(r"[-+]?(\d+|\d{1,3}(,\d{3})+)?(\.\d*)?([eE][-+]?\d+)?")
_DECIMAL_COMMA = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+)?(,\d*)?([eE][-+]?\d+)?")


def text(cells: pa.Array) -> pa.Array:
    """Trimmed text, with null for an empty cell."""
    if pa.types.is_floating(cells.type):
        cells = per_distinct(cells, lambda numbers: pa.array(map(cell_text, numbers), TEXT))
    cells = trimmed(cells.cast(TEXT))
    return missing_where(cells, pc.equal(cells, ""))


def trimmed(cells: pa.Array) -> pa.Array:
    """The cells themselves if there is nothing to take off their ends, which spares a copy."""
    offsets, content = raw_bytes(cells)
    if not len(content):
        return cells
    first, last = (content.take(ends, mode="clip") for ends in (offsets[:-1], offsets[1:] - 1))
    doubtful = cells.filter(_MAY_BE_UNSEEN[first] | _MAY_BE_UNSEEN[last])
    is_clean = pc.utf8_trim(doubtful, _UNSEEN).equals(doubtful)
    return cells if is_clean else pc.utf8_trim(cells, _UNSEEN)


def distinct_texts(cells: pa.Array) -> pa.DictionaryArray:
    """Cells of any type as a dictionary of trimmed text, with null for an empty one."""
    encoded = cells.dictionary_encode()
    values = encoded.dictionary
    values = text(values.cast(TEXT) if pa.types.is_floating(values.type) else values)
    indices = encoded.indices.cast(pa.int32())
    if values.null_count:
        indices = pc.if_else(pc.is_valid(values).take(indices), indices, None)
    return pa.DictionaryArray.from_arrays(indices, values.fill_null(""))


def missing_where(cells: pa.Array, mask: pa.Array) -> pa.Array:
    """Large columns keep their buffers, and only their marks for what is missing change."""
    if not pc.any(mask).as_py():
        return cells
    if not (isinstance(cells, pa.LargeStringArray) and cells.offset == 0 and cells.buffers()[2]):
        return pc.if_else(mask, MISSING, cells)
    present = flags(pc.and_not(pc.is_valid(cells), mask))
    validity = pa.py_buffer(np.packbits(present, bitorder="little"))
    return pa.Array.from_buffers(TEXT, len(cells), [validity, *cells.buffers()[1:]])


def without_placeholders(cells: pa.Array) -> pa.Array:
    """Blank the cells that only say that a value is missing."""
    cells = plain(cells)
    if not (pa.types.is_large_string(cells.type) or pa.types.is_string(cells.type)):
        return cells
    cells = text(cells)
    if (pc.min(pc.binary_length(cells)).as_py() or 0) > max(map(len, NOT_AVAILABLE)):
        return cells
    return missing_where(cells, pc.is_in(pc.ascii_lower(cells), pa.array(NOT_AVAILABLE)))


def per_distinct(cells: pa.Array, convert: Callable[[list], pa.Array]) -> pa.Array:
    encoded = cells.dictionary_encode()
    return convert(encoded.dictionary.to_pylist()).take(encoded.indices)


def normalised(cells: pa.Array, form: Literal["NFC", "NFKC"]) -> pa.Array:
    """Unicode's normal form. Nearly all text has it already, so parts are first checked whole."""
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    offsets, content = raw_bytes(cells)
    parts, changed = [], False
    for start in range(0, len(cells), _PART):
        part = cells[start : start + _PART]
        written = content[offsets[start] : offsets[start + len(part)]]
        # Of ASCII, only a letter before another character can take part in a change.
        matters = written > 127
        matters[:-1] |= matters[1:]
        if not unicodedata.is_normalized(form, written[matters].tobytes().decode()):
            values = (v and unicodedata.normalize(form, v) for v in part.to_pylist())
            part, changed = pa.array(values, TEXT), True
        parts.append(part)
    return pa.concat_arrays(parts) if changed else cells


def raw_bytes(cells: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Where each text begins and the last ends, and the bytes of them all. Neither is a copy."""
    _, offsets, content = cells.buffers()
    if not len(cells):
        return np.zeros(1, np.int64), np.zeros(0, np.uint8)
    starts = np.frombuffer(offsets, np.int64)[cells.offset : cells.offset + len(cells) + 1]
    return starts, np.frombuffer(content or b"", np.uint8)


def identifier(cells: pa.Array) -> pa.Array:
    """An id as text. The `.0` that a column of floats adds is not part of it."""
    cells = text(cells)
    if pc.any(pc.ends_with(cells, ".0")).as_py():
        return pc.replace_substring_regex(cells, r"^(\d+)\.0$", r"\1")
    return cells


def is_damaged(ids: pa.Array) -> pa.Array:
    """Whether a spreadsheet rounded the id to something like 1.32E+18."""
    has_exponent = pc.equal(pc.binary_slice(ids.cast(pa.large_binary()), -3, -2), b"+")
    if pc.any(has_exponent).as_py():
        return pc.match_substring_regex(ids, _DAMAGED_ID)
    return has_exponent


def account_name(cells: pa.Array) -> pa.Array:
    names = normalised(identifier(cells), "NFKC")
    if pc.any(pc.starts_with(names, "@")).as_py():
        names = pc.utf8_ltrim(names, "@" + _UNSEEN)
    if pc.any(pc.starts_with(names, "u/")).as_py() or pc.any(pc.starts_with(names, "/")).as_py():
        names = pc.replace_substring_regex(names, "^/?u/", "")
    return missing_where(names, pc.is_in(names, pa.array(["", *_DELETED])))


def is_deleted(cells: pa.Array) -> np.ndarray:
    """Whether a cell says that there was an author, who is gone."""
    return flags(pc.is_in(text(cells), pa.array(_DELETED)))


def require_accounts(table: Table, *columns: str, allow_deleted: bool = False) -> None:
    """Clean these columns of account names, and skip the rows that name no one."""
    for name in columns:
        written = table[name]
        table.columns[name] = account_name(written)
        nameless = flags(pc.is_null(table[name]))
        if allow_deleted and nameless.any():
            nameless = nameless & ~is_deleted(written)
        table.skip(nameless, f"no {name}")
        table.skip(flags(is_damaged(table[name])), f"{name} id rounded by a spreadsheet")


def undamaged(table: Table, name: str, ids: pa.Array) -> pa.Array:
    damaged = is_damaged(ids)
    if count := pc.sum(damaged).as_py():
        table.receipt.notes.append(
            f"{table.file}: a spreadsheet rounded {count:,} values of “{name}” to the form "
            "1.32E+18. The posts are kept, and these ids are not used to match or merge anything."
        )
    return missing_where(ids, damaged)


def parse_numbers(table: Table, name: str, low: float, high: float, expected: str) -> None:
    def within_range(cells: pa.Array) -> pa.Array:
        values = numbers(cells)
        inside = pc.and_(pc.greater_equal(values, low), pc.less_equal(values, high))
        return pc.if_else(inside, values, None)

    table.columns[name] = without_placeholders(table[name])
    table.parse(name, within_range, expected)


def numbers(cells: pa.Array) -> pa.Array:
    """Numbers with a decimal point or a decimal comma, whichever the whole column agrees on."""
    try:
        return cells.cast(pa.float64(), safe=False)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        cells = text(cells)

    def convert(written: list[str]) -> pa.Array:
        plain = [re.sub(r"[\s']", "", unicodedata.normalize("NFKC", w)) for w in written]
        plain = [value.replace("−", "-") for value in plain]
        by_point = [_number(value, _DECIMAL_POINT, ",") for value in plain]
        by_comma = [_number(value, _DECIMAL_COMMA, ".") for value in plain]
        if by_point.count(None) != by_comma.count(None):
            return pa.array(min(by_point, by_comma, key=lambda v: v.count(None)), pa.float64())
        for value, point, comma in zip(written, by_point, by_comma, strict=True):
            if point != comma:
                raise AmbiguousCell(
                    pc.index(cells, value).as_py(),
                    "could have a decimal or a thousands separator. Write numbers as 1234.5.",
                )
        return pa.array(by_point, pa.float64())

    return per_distinct(cells, convert)


def _number(value: str, pattern: re.Pattern[str], thousands: str) -> float | None:
    leading_zero_group = re.match(rf"[-+]?0\{thousands}", value)
    if leading_zero_group or not pattern.fullmatch(value):
        return None
    try:
        return float(value.replace(thousands, "").replace(",", "."))
    except ValueError:
        return None
