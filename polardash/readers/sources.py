"""Open a table from whatever holds it: a text file, Parquet, a workbook or a DataFrame."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook

from polardash.errors import InputError
from polardash.readers.delimited import read_delimited
from polardash.readers.receipt import Receipt
from polardash.readers.table import (
    HEADER_SEARCH_ROWS,
    Layouts,
    Table,
    is_header,
    missing_columns,
)

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "str | Path | pd.DataFrame"

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A spreadsheet keeps 15 digits of a number, so a longer id has lost its last ones.
_EXACT_BELOW = 1e15


def first_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(4096)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def open_table(source: TableSource, layouts: Layouts, receipt: Receipt) -> Table:
    if not isinstance(source, str | Path):
        return _typed("The DataFrame", _from_frame(source), layouts, receipt)
    path = Path(source)
    start = first_bytes(path)
    try:
        if start.startswith(b"PAR1"):
            return _typed(path.name, pyarrow.parquet.ParquetFile(path).read(), layouts, receipt)
        if start.startswith(_WORKBOOK_STARTS):
            return _read_workbook(path, layouts, receipt)
    except (pa.ArrowException, CalamineError, OSError) as error:
        raise InputError(f"{path.name} is damaged, or is not a table: {error}") from None
    return read_delimited(path, layouts, receipt)


def number_as_text(number: float) -> str | None:
    """A stored number as it was typed. One too long to be exact shows as damaged: 1.32E+18."""
    if number != number:
        return None
    if abs(number) >= _EXACT_BELOW:
        return f"{number:.14E}"
    return str(int(number)) if number == int(number) else repr(number)


def _typed(file: str, cells: pa.Table, layouts: Layouts, receipt: Receipt) -> Table:
    if not is_header(cells.column_names, layouts):
        raise missing_columns(file, cells.column_names, layouts)
    flat = [i for i, field in enumerate(cells.schema) if not pa.types.is_nested(field.type)]
    return Table.of(file, cells.select(flat), 1 + np.arange(len(cells)), receipt)


def _from_frame(frame: "pd.DataFrame") -> pa.Table:
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    columns = [
        pa.array(cells.astype("string") if cells.dtype == object else cells, from_pandas=True)
        for _, cells in frame.items()
    ]
    return pa.table(columns, [str(name) for name in frame.columns])


def _read_workbook(path: Path, layouts: Layouts, receipt: Receipt) -> Table:
    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    first_row: list[object] = []
    for name in workbook.sheet_names:
        rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        first_row = first_row or list(rows[0] if rows else [])
        top = range(min(len(rows), HEADER_SEARCH_ROWS))
        if headers := [n for n in top if is_header(rows[n], layouts)]:
            header = max(headers, key=lambda n: sum(cell != "" for cell in rows[n]))
            body = rows[header + 1 :]
            columns = [
                pa.array([_cell_text(row[index]) for row in body], pa.large_string())
                for index in range(len(rows[header]))
            ]
            cells = pa.table(columns, [str(cell) for cell in rows[header]])
            return Table.of(path.name, cells, header + 2 + np.arange(len(body)), receipt)
    raise missing_columns(path.name, first_row, layouts)


def _cell_text(cell: object) -> str | None:
    if isinstance(cell, float):
        return number_as_text(cell)
    return cell.isoformat() if isinstance(cell, date) else str(cell)
