"""Tables as files, in which users' text stays text."""

from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from polardash.errors import InputError

ENDINGS = (".csv", ".tsv", ".json", ".parquet", ".xlsx")
_EXCEL_ROWS = 1_048_575
# Text formats are written in parts, so that a table of millions of rows is not held twice.
_PART_ROWS = 100_000


def write_table(table: pd.DataFrame, ending: str, file: IO[bytes]) -> None:
    parts = (table[start : start + _PART_ROWS] for start in range(0, len(table), _PART_ROWS))
    if ending == ".parquet":
        table.to_parquet(file, index=False)
    elif ending == ".xlsx":
        _write_workbook(table, file)
    elif ending == ".json":
        file.write(b"[")
        for number, part in enumerate(parts):
            records = part.to_json(orient="records", date_format="iso", double_precision=15)
            if number:
                file.write(b",")
            file.write(records[1:-1].encode())
        file.write(b"]")
    else:
        separator = "\t" if ending == ".tsv" else ","
        file.write(table[:0].to_csv(index=False, sep=separator, lineterminator="\n").encode())
        for part in parts:
            _write_rows(part, separator, file)


def _write_rows(table: pd.DataFrame, separator: str, file: IO[bytes]) -> None:
    columns, quoted = [], table.shape[1] == 1
    for _, cells in table.items():
        column = pa.array(cells.astype("str") if cells.dtype in ("object", "category") else cells)
        if pd.api.types.infer_dtype(cells) in ("string", "categorical", "mixed", "mixed-integer"):
            # A spreadsheet would run text that starts like a formula. An apostrophe keeps it text.
            column = pc.replace_substring_regex(column, r"^([=+\-@\t\r])", r"'\1")
        if pa.types.is_large_string(column.type):
            quoted = quoted or pc.any(pc.match_substring_regex(column, r'[",\t\r\n]')).as_py()
        columns.append(column)
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter=separator, quoting_style="needed" if quoted else "none"
    )
    sink = pa.BufferOutputStream()
    pyarrow.csv.write_csv(pa.table(columns, list(map(str, table.columns))), sink, options)
    file.write(sink.getvalue())


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [name for name, cells in table.items() if pd.api.types.infer_dtype(cells) == "string"]


def _write_workbook(table: pd.DataFrame, file: IO[bytes]) -> None:
    if len(table) > _EXCEL_ROWS:
        raise InputError(
            f"Excel holds {_EXCEL_ROWS:,} rows and this table has {len(table):,}. Use "
            ".csv or .parquet."
        )
    # A workbook holds neither control characters nor time zones.
    changed = {
        name: table[name].str.replace(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", regex=True)
        for name in _text_columns(table)
    }
    changed |= {
        name: cells.dt.tz_localize(None)
        for name, cells in table.select_dtypes("datetimetz").items()
    }
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        table.assign(**changed).to_excel(writer, index=False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if cell.data_type in "fe":
                    cell.data_type = "s"
