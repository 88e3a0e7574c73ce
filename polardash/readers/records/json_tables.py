"""JSON records of no known platform, as the rows of a table."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from polardash.readers.columns import column_name, named_kind
from polardash.readers.files import Unrecognised
from polardash.readers.receipt import Receipt
from polardash.readers.records.json_records import Records, mend, within_depth
from polardash.readers.table import TEXT, Table, cell_text

Row = dict[str, str | None]
_SAMPLE_RECORDS = 1000
_BATCH_ROWS = 50_000
_NESTING = 5
_MOST_COLUMNS = 2000
# Where a post holds the posts that answer it.
_ANSWERS = ("replies", "comments", "children")


def sample_table(records: Records) -> Table:
    with within_depth(records.file):
        rows = [row for value in records.first(_SAMPLE_RECORDS) for row in _rows(value)]
    if not rows:
        name = records.file.name
        raise Unrecognised(f"{name} has no JSON record that can be read, from line 1 on.")
    if len({name for row in rows for name in row}) > _MOST_COLUMNS:
        raise Unrecognised(f"{records.file.name} is JSON, but its records are not rows of a table.")
    return _table(records, _batch(rows), 1 + np.arange(len(rows)), Receipt())


def whole_table(records: Records) -> Table:
    file, receipt = records.file, Receipt()
    batches, numbers = [], []
    rows: list[Row] = []
    with within_depth(file):
        for number, record in records:
            for mended in mend(record):
                if mended is None:
                    place = f"{file.name}, {records.unit} {number}"
                    receipt.skip("broken line", 1, [place], [str(record, "utf-8", "replace")])
                    continue
                found = list(_rows(json.loads(mended)))
                rows += found
                numbers += [number] * len(found)
            if len(rows) >= _BATCH_ROWS:
                batches.append(_batch(rows))
                rows = []
    cells = pa.concat_tables([*batches, _batch(rows)], promote_options="default")
    return _table(records, cells, np.array(numbers, int), receipt)


def _table(records: Records, cells: pa.Table, numbers: np.ndarray, receipt: Receipt) -> Table:
    table = Table.of(records.file.name, cells, numbers, receipt)
    table.inner = {column_name(name) for name in cells.column_names if "." in name}
    return table


def _rows(record: dict[str, Any], parent: str | None = None) -> Iterator[Row]:
    """The record and its answers, or the records that it merely wraps, as in {"posts": [...]}."""
    if "source_platform" in record and isinstance(record.get("data"), dict):
        record = record["data"]
    lists = {key: found for key, value in record.items() if (found := _records_in(value))}
    row = dict(_cells(record))
    if len(lists) == 1 and _only_wraps(tuple(row)):
        for wrapped in next(iter(lists.values())):
            yield from _rows(wrapped)
        return
    yield {"parent_id": parent} | row if parent else row
    for answer in (one for key in _ANSWERS for one in lists.get(key, ())):
        if len(answer.keys() & record.keys()) > len(answer) / 2:
            yield from _rows(answer, row.get("id") or row.get("comment_id"))


@lru_cache(maxsize=256)
def _only_wraps(names: tuple[str, ...]) -> bool:
    return not named_kind([column_name(name) for name in names])


def _records_in(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, dict) and len(value) == 1 and value.keys() & _ANSWERS:
        return _records_in(*value.values())
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def _cells(record: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterable[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            if depth < _NESTING:
                yield from _cells(value, f"{prefix}{column_name(key)}.", depth + 1)
        elif not isinstance(value, list):
            yield prefix + column_name(key), None if value is None else cell_text(value)


def _batch(rows: list[Row]) -> pa.Table:
    names = dict.fromkeys(name for row in rows for name in row)
    return pa.table({n: pa.array([row.get(n) for row in rows], TEXT) for n in names})
