"""Open a table from whatever holds it: a text file, JSON, Parquet, a workbook or a DataFrame."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from polardash.errors import InputError
from polardash.readers.delimited import read_delimited
from polardash.readers.files import File, as_file
from polardash.readers.receipt import Receipt
from polardash.readers.table import (
    HEADER_SEARCH_ROWS,
    Layouts,
    Table,
    best_header,
    cell_text,
    is_header,
    missing_columns,
)

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "str | Path | File | Table | pd.DataFrame"


def open_table(source: TableSource, layouts: Layouts, receipt: Receipt) -> Table:
    if isinstance(source, Table):
        source.receipt = receipt
        return source
    if not isinstance(source, str | Path | File):
        return _typed("The DataFrame", _from_frame(source), layouts, receipt)
    file = as_file(source)
    file.require_data()
    if file.kind == "parquet":
        return _read_parquet(file, layouts, receipt)
    if file.kind == "workbook":
        return _read_workbook(file, layouts, receipt)
    if file.kind == "json":
        from polardash.readers.json_tables import read_json_table

        return read_json_table(file, layouts, receipt)
    return read_delimited(file, layouts, receipt)


def _read_parquet(file: File, layouts: Layouts, receipt: Receipt) -> Table:
    try:
        parquet = pyarrow.parquet.ParquetFile(file.path)
        if not is_header(
            names := parquet.schema_arrow.empty_table().flatten().column_names, layouts
        ):
            raise missing_columns(file.name, names, layouts)
        return _typed(file.name, parquet.read().flatten(), layouts, receipt)
    except (pa.ArrowException, OSError) as error:
        raise _damaged(file, error) from None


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


def _read_workbook(file: File, layouts: Layouts, receipt: Receipt) -> Table:
    """The first sheet that has such a table."""
    from python_calamine import CalamineError, CalamineWorkbook

    first_row: list[object] = []
    try:
        with file.path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            first_row = first_row or list(rows[0] if rows else [])
            if (header := best_header(rows[:HEADER_SEARCH_ROWS], layouts)) is not None:
                break
        else:
            raise missing_columns(file.name, first_row, layouts)
    except CalamineError as error:
        raise _damaged(file, error) from None
    body = rows[header + 1 :]
    columns = [
        pa.array([cell_text(row[index]) for row in body], pa.large_string())
        for index in range(len(rows[header]))
    ]
    cells = pa.table(columns, [str(cell) for cell in rows[header]])
    return Table.of(file.name, cells, header + 2 + np.arange(len(body)), receipt)


def _damaged(file: File, error: Exception) -> InputError:
    return InputError(f"{file.name} is damaged, or is not a table: {error}")
