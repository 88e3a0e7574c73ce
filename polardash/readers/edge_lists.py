"""Edge lists as network tools write them: no header, often with spaces between the names."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

from polardash.readers.delimited import first_lines, text_lines
from polardash.readers.files import File
from polardash.readers.posts import KINDS
from polardash.readers.receipt import Receipt
from polardash.readers.table import Layouts, Table, is_header

_SEPARATORS = (",", "\t", ";", None)
_COMMENT = re.compile(r"\s*(%|#[\s#]|#?$)")
# networkx writes an edge's attributes as a dictionary.
_ATTRIBUTES = re.compile(r"\{(?:.*'weight': ([^,}]+))?.*\}")
_NUMBER = re.compile(r"-?\d+(\.\d*)?([eE][-+]?\d+)?")
_TIME = re.compile(r"\d{9,}(\.\d+)?|\d{4}-\d\d-\d\d.*")
_SAMPLE_LINES = 5000
_BATCH_ROWS = 100_000


def read_bare_edges(
    file: File, headers: Layouts, receipt: Receipt, insist: bool
) -> tuple[Table, dict[str, str]] | None:
    """The table, with its columns named 1, 2, …, and their parts. None if it is no edge list."""
    encoding, lines = first_lines(file)
    lines = [line for line in lines[:_SAMPLE_LINES] if not _COMMENT.match(line)]
    for separator in _SEPARATORS:
        rows = [_split(line, separator) for line in lines]
        width = len(rows[0]) if rows else 0
        rows = [row for row in rows if len(row) == width]
        if 2 <= width <= 5 and len(rows) >= 0.9 * (len(lines) - 1):
            break
    else:
        return None
    if is_header(rows[0], headers):
        return _read(file, encoding, separator, rows[0], receipt, has_header=True), {}
    further = {_part([row[place] for row in rows]): str(place + 1) for place in range(2, width)}
    if not (insist or ("unknown" not in further and _looks_like_edges(rows))):
        return None
    parts = {"source": "1", "target": "2"} | further
    names = [str(place + 1) for place in range(width)]
    table = _read(file, encoding, separator, names, receipt, has_header=False)
    return table, {part: name for part, name in parts.items() if part not in ("", "unknown")}


def _split(line: str, separator: str | None) -> list[str]:
    if "{" in line:
        line = _ATTRIBUTES.sub(lambda found: found[1] or "1", line)
    return [cell.strip().strip('"') for cell in line.split(separator)]


def _part(values: list[str]) -> str:
    if not (values := [value for value in values if value]):
        return ""
    if all(map(_TIME.fullmatch, values)):
        return "time"
    if all(map(_NUMBER.fullmatch, values)):
        return "weight"
    return "kind" if all(value.lower() in KINDS for value in values) else "unknown"


def _looks_like_edges(rows: list[list[str]]) -> bool:
    """Whole names, of which the two columns share some, with no header of other words above."""
    sources, targets = ({row[place] for row in rows} for place in (0, 1))
    if any(re.fullmatch(r"-?\d+\.\d*[1-9]\d*|(\S+\s+){3}.*", name) for name in sources | targets):
        return False
    below = {name for row in rows[1:] for name in row[:2]}
    if below and all(name.isdigit() for name in below) and not rows[0][0].isdigit():
        return False
    return bool(sources & targets) or (
        len(rows[0]) > 2 and not below <= set(filter(str.isdigit, below))
    )


def _read(
    file: File,
    encoding: str,
    separator: str | None,
    names: list[str],
    receipt: Receipt,
    has_header: bool,
) -> Table:
    numbers, broken = [], 0

    def rows() -> Iterator[list[str]]:
        nonlocal broken
        lines = enumerate((line.lstrip("\ufeff") for line in text_lines(file, encoding)), 1)
        data = ((number, line) for number, line in lines if not _COMMENT.match(line))
        for number, line in islice(data, has_header, None):
            if len(cells := _split(line, separator)) == len(names):
                numbers.append(number)
                yield cells
            else:
                broken += 1
                receipt.skip("broken line", 1, [f"{file.name}, row {number}"], [line])

    schema = pa.schema([(name, pa.large_string()) for name in names])
    batches, remaining = [], rows()
    while batch := list(islice(remaining, _BATCH_ROWS)):
        batches.append(pa.record_batch(list(zip(*batch, strict=True)), schema=schema))
    cells = pa.Table.from_batches(batches, schema)
    return Table.of(file.name, cells, np.array(numbers, int), receipt, broken)
