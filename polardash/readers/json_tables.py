"""JSON records of no known platform, as the rows of a table."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from polardash.readers.files import File, Unrecognised
from polardash.readers.json_records import Records, mend, within_depth
from polardash.readers.receipt import Receipt
from polardash.readers.table import (
    Layouts,
    Table,
    cell_text,
    column_name,
    is_header,
    missing_columns,
)

_SAMPLE_RECORDS = 1000
_BATCH_ROWS = 50_000
_NESTING = 3
_MOST_COLUMNS = 2000


def read_json_table(file: File, layouts: Layouts, receipt: Receipt) -> Table:
    records = Records(file)
    batches, numbers, broken = [], [], 0
    rows: list[dict[str, str | None]] = []
    with within_depth(file):
        sample = [row for value in records.first(_SAMPLE_RECORDS) for row in _rows(value)]
        if not sample:
            raise Unrecognised(f"{file.name} has no JSON record that can be read, from line 1 on.")
        names = list(dict.fromkeys(name for row in sample for name in row))
        if not is_header(names, layouts) or len(names) > _MOST_COLUMNS:
            raise missing_columns(file.name, names, layouts)
        for number, record in records:
            for mended in mend(record):
                if mended is None:
                    broken += 1
                    place = f"{file.name}, {records.unit} {number}"
                    receipt.skip("broken line", 1, [place], [str(record, "utf-8", "replace")])
                    continue
                found = _rows(json.loads(mended))
                rows += found
                numbers += [number] * len(found)
            if len(rows) >= _BATCH_ROWS:
                batches.append(_batch(rows))
                rows = []
    cells = pa.concat_tables([*batches, _batch(rows)], promote_options="default")
    return Table.of(file.name, cells, np.array(numbers, int), receipt, broken)


def _rows(record: dict[str, Any]) -> list[dict[str, str | None]]:
    """The record, or the list of records that it merely wraps, as in {"posts": [...]}."""
    lists = [v for v in record.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    wraps = len(lists) == 1 and len(record) == 1
    return [dict(_cells(row)) for row in (lists[0] if wraps else [record]) if isinstance(row, dict)]


def _cells(
    record: dict[str, Any], prefix: str = "", depth: int = 1
) -> Iterator[tuple[str, str | None]]:
    for key, value in record.items():
        if isinstance(value, dict):
            if depth < _NESTING:
                yield from _cells(value, f"{prefix}{column_name(key)}.", depth + 1)
        elif not isinstance(value, list):
            yield prefix + column_name(key), None if value is None else cell_text(value)


def _batch(rows: list[dict[str, str | None]]) -> pa.Table:
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.table({n: pa.array([row.get(n) for row in rows], pa.large_string()) for n in names})
