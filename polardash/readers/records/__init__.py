"""The second step: what a file holds, as a table, JSON records or a graph, not yet understood."""

from functools import partial
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from polardash.errors import InputError
from polardash.readers import columns
from polardash.readers.files import File, Unrecognised
from polardash.readers.receipt import Receipt
from polardash.readers.records import headers
from polardash.readers.records.delimited import read_delimited
from polardash.readers.table import TEXT, Table, cell_text

if TYPE_CHECKING:
    import pandas as pd

    from polardash.readers.records.graphs import GraphFile
    from polardash.readers.records.json_records import Records

Content: TypeAlias = "Table | Records | GraphFile"


def read_records(source: "File | pd.DataFrame", kind: str, chosen: dict[str, str]) -> Content:
    """`kind` and `chosen` are what the user says of it, which helps to find the header."""
    if not isinstance(source, File):
        return _typed("The DataFrame", _from_frame(source))
    source.require_data()
    is_header = partial(columns.is_header, kind=kind, chosen=chosen)
    if source.kind == "text":
        return read_delimited(source, is_header, chosen.get("source", "").isdigit())
    if source.kind == "parquet":
        return _read_parquet(source)
    if source.kind == "workbook":
        return _read_workbook(source, is_header)
    if source.kind == "json":
        from polardash.readers.records.json_records import Records

        return Records(source)
    from polardash.readers.records.graphs import read_graph

    return read_graph(source)


def _read_parquet(file: File) -> Table:
    try:
        cells = pyarrow.parquet.ParquetFile(file.path).read()
    except (pa.ArrowException, OSError) as error:
        raise _damaged(file, error) from None
    while any(pa.types.is_struct(field.type) for field in cells.schema):
        cells = cells.flatten()
    return _typed(file.name, cells)


def _typed(file: str, cells: pa.Table) -> Table:
    flat = [i for i, field in enumerate(cells.schema) if not pa.types.is_nested(field.type)]
    return Table.of(file, cells.select(flat), 1 + np.arange(len(cells)), Receipt())


def _from_frame(frame: "pd.DataFrame") -> pa.Table:
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    arrays = [
        pa.array(cells.astype("string") if cells.dtype == object else cells, from_pandas=True)
        for _, cells in frame.items()
    ]
    return pa.table(arrays, [str(name) for name in frame.columns])


def _read_workbook(file: File, is_header: headers.IsHeader) -> Table:
    """The first sheet with a known header, or else the first with any table."""
    from python_calamine import CalamineError, CalamineWorkbook

    found = None
    try:
        with file.path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            if (header := headers.known_header(rows[:100], is_header)) is not None:
                found = rows, header, True
                break
            if not found and (start := headers.first_full_row(rows[:100])):
                found = rows, *start
    except CalamineError as error:
        raise _damaged(file, error) from None
    if not found:
        raise Unrecognised(f"{file.name} has no sheet with a table.")
    rows, first, has_header = found
    names = [str(cell if has_header else n + 1) for n, cell in enumerate(rows[first])]
    body = rows[first + has_header :]
    arrays = [pa.array([cell_text(row[n]) for row in body], TEXT) for n in range(len(names))]
    numbers = first + has_header + 1 + np.arange(len(body))
    table = Table.of(file.name, pa.table(arrays, names), numbers, Receipt())
    table.has_header = has_header
    return table


def _damaged(file: File, error: Exception) -> InputError:
    return InputError(f"{file.name} is damaged, or is not a table: {error}")
