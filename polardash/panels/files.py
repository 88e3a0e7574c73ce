"""Tables as files, in which users' text stays text."""

import io

import pandas as pd

from polardash.errors import InputError

ENDINGS = (".csv", ".tsv", ".json", ".parquet", ".xlsx")
_EXCEL_ROWS = 1_048_575


def encode(table: pd.DataFrame, ending: str = ".csv") -> bytes:
    if ending == ".parquet":
        return table.to_parquet(index=False)
    if ending == ".json":
        return table.to_json(orient="records", date_format="iso", double_precision=15).encode()
    if ending == ".xlsx":
        return _workbook(table)
    # A spreadsheet would run text that starts like a formula. An apostrophe keeps it text.
    safe = {
        name: table[name].str.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
        for name in _text_columns(table)
    }
    return table.assign(**safe).to_csv(index=False, sep="\t" if ending == ".tsv" else ",").encode()


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [name for name, cells in table.items() if pd.api.types.infer_dtype(cells) == "string"]


def _workbook(table: pd.DataFrame) -> bytes:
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
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as writer:
        table.assign(**changed).to_excel(writer, index=False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if cell.data_type in "fe":
                    cell.data_type = "s"
    return content.getvalue()
