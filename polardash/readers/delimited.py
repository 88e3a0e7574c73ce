"""CSV and TSV. Well-formed files go through Arrow; the others are read line by line."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import charset_normalizer
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from polardash.errors import InputError
from polardash.readers import limits
from polardash.readers.files import File, Unrecognised
from polardash.readers.receipt import EXCERPT_LENGTH, Receipt
from polardash.readers.table import (
    HEADER_SEARCH_ROWS,
    TEXT_DICTIONARY,
    Layouts,
    Table,
    best_header,
    column_name,
    missing_columns,
)

SEPARATORS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_BYTES = 4 << 20
_BLOCK_BYTES = 4 << 20
_BATCH_ROWS = 100_000


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    names: list[str]


def read_delimited(file: File, layouts: Layouts, receipt: Receipt) -> Table:
    encoding, lines = first_lines(file)
    header = _find_header(file.name, lines, layouts)
    cells = _read_well_formed(file, encoding, header)
    if cells is not None:
        rows = header.line + 1 + np.arange(len(cells[0]))
        return Table.taking(file.name, header.names, cells, rows, receipt)
    return _read_line_by_line(file, encoding, header, receipt)


def first_lines(file: File) -> tuple[str, list[str]]:
    """The file's encoding, and the lines that begin it."""
    with file.path.open("rb") as stream:
        sample = stream.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rpartition(b"\n")[0] or sample
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    # Text that is valid UTF-8 is so by design, however its other readings score.
    match = next((one for one in matches if "utf_8" in one.could_be_from_charset), matches.best())
    if match is None:
        raise Unrecognised(f"{file.name} is not a text table. Save it as CSV in UTF-8.")
    return match.encoding, re.split(r"\r\n?|\n", str(match)[:200_000])


def text_lines(file: File, encoding: str) -> Iterator[str]:
    try:
        with file.path.open(encoding=encoding, newline="") as stream:
            yield from limits.lines(file.name, stream)
    except UnicodeDecodeError:
        raise InputError(f"{file.name} mixes text encodings. Save it as UTF-8.") from None


def _find_header(file: str, lines: list[str], layouts: Layouts) -> _Header:
    if not any(line.strip() for line in lines):
        raise Unrecognised(f"{file} is empty.")
    candidates = []
    for number, line in enumerate(lines[:HEADER_SEARCH_ROWS], 1):
        splits = [
            _Header(number, separator, names)
            for separator in SEPARATORS
            for names in csv.reader([line[:50_000]], delimiter=separator, skipinitialspace=True)
        ]
        candidates += sorted(splits, key=lambda header: -len(header.names))
    best = best_header([header.names for header in candidates], layouts)
    if best is None:
        raise missing_columns(file, [next(line for line in lines if line.strip())], layouts)
    return candidates[best]


def _read_well_formed(file: File, encoding: str, header: _Header) -> list[pa.ChunkedArray] | None:
    """The columns, or None if any line is irregular."""
    columns = [str(number) for number in range(len(header.names))]
    # Reposts mostly follow their original closely, so a block holds most texts just once.
    types = [
        TEXT_DICTIONARY if column_name(n) == "text" else pa.large_string() for n in header.names
    ]
    try:
        cells = pyarrow.csv.read_csv(
            # Given a path, Arrow would unpack by the ending of its name.
            pa.OSFile(str(file.path)),
            pyarrow.csv.ReadOptions(
                block_size=_BLOCK_BYTES,
                skip_rows=header.line,
                column_names=columns,
                encoding=encoding.replace("_", "-"),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=header.separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict(zip(columns, types, strict=True))),
        )
    except (pa.ArrowInvalid, UnicodeDecodeError):
        return None
    # Arrow lets an unclosed quote swallow the lines after it, and keeps a quote after a space.
    separator = f"\\x{ord(header.separator):02x}"
    swallowed_row = f"[\\r\\n]([^\\r\\n{separator}]*{separator}){{{len(columns) - 1}}}"
    for column in cells.columns:
        if column.type == TEXT_DICTIONARY:
            column = pa.chunked_array([c.dictionary for c in column.chunks], pa.large_string())
        if pc.any(pc.starts_with(column, ' "')).as_py():
            return None
        if (
            _has_line_break(column)
            and pc.any(pc.match_substring_regex(column, swallowed_row)).as_py()
        ):
            return None
    return cells.columns


def _has_line_break(column: pa.ChunkedArray) -> bool:
    contents = (chunk.buffers()[2] for chunk in column.chunks)
    texts = (buffer.to_pybytes() for buffer in contents if buffer)
    return any(b"\n" in text or b"\r" in text for text in texts)


def _read_line_by_line(file: File, encoding: str, header: _Header, receipt: Receipt) -> Table:
    width = len(header.names)
    # Trailing separators make unnamed columns, which a row need not fill.
    needed = max(index for index, name in enumerate(header.names) if name.strip()) + 1
    numbers, broken, excerpts = [], [], []

    def rows(lines: Iterator[str]) -> Iterator[list[str]]:
        records = _records(lines, header.separator, needed, width)
        for number, (cells, line) in enumerate(records, header.line + 1):
            # A table copied from a chat ends in a fence of backticks.
            if cells is not None and not any(cell.strip().strip("`") for cell in cells):
                continue
            # A short row has left its last cells out, unless the file was cut in the middle of it.
            if cells is None or (len(cells) < needed and not line.endswith(("\n", "\r"))):
                broken.append(f"{file.name}, row {number}")
                excerpts.append(line[:EXCERPT_LENGTH])
            else:
                numbers.append(number)
                yield (cells + [""] * width)[:width]

    batches = []
    remaining = rows(islice(text_lines(file, encoding), header.line, None))
    while batch := list(islice(remaining, _BATCH_ROWS)):
        columns = [pa.array(cells, pa.large_string()) for cells in zip(*batch, strict=True)]
        batches.append(pa.record_batch(columns, header.names))
    receipt.skip("broken line", len(broken), broken, excerpts)
    schema = pa.schema([(name, pa.large_string()) for name in header.names])
    cells = pa.Table.from_batches(batches, schema)
    return Table.of(file.name, cells, np.array(numbers, int), receipt, len(broken))


def _records(
    lines: Iterator[str], separator: str, needed: int, width: int
) -> Iterator[tuple[list[str] | None, str]]:
    """Each record's cells (None if it is broken), and its line.

    A record that fails costs its first line only: the lines that it swallowed are read again.
    """
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    dialect = {"delimiter": separator, "skipinitialspace": True}
    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), strict=True, **dialect), None)  # type: ignore[arg-type]
            if cells is None:
                return
            sound = not any(cells[width:]) and (len(taken) == 1 or len(cells) >= needed)
        except csv.Error:
            # Text such as `"No" he said` closes its quotes, and only strictness objects to it.
            cells = next(csv.reader([taken[0][:100_000]], **dialect))  # type: ignore[arg-type]
            sound = len(taken) == 1 and taken[0].count('"') % 2 == 0 and len(cells) == width
        if not sound:
            again.extendleft(reversed(taken[1:]))
        yield (cells, taken[-1]) if sound else (None, taken[0])
