"""A table reads back as it was, whatever its text and however many parts it is written in."""

import io

import numpy as np
import pandas as pd
import pytest

from polardash.report import table_files
from tests.support import written

TABLE = pd.DataFrame(
    {
        "a, b": ["plain", None, 'say "no"', "two\nlines", "tab\tand, comma", "ü🙂", "last"],
        "share": [0.1 + 0.2, 1e-12, np.nan, -1.5, 2, 3, 4],
        "count": range(7),
        "real": [True, False] * 3 + [True],
        "time": pd.date_range("2024-03-09", periods=7, tz="America/New_York"),
    }
)
READERS = {
    ".csv": pd.read_csv,
    ".tsv": lambda file: pd.read_csv(file, sep="\t"),
    ".json": pd.read_json,
    ".parquet": pd.read_parquet,
}


@pytest.mark.parametrize("ending", READERS)
def test_a_table_reads_back(ending, monkeypatch):
    monkeypatch.setattr(table_files, "_PART_ROWS", 2)
    found = READERS[ending](io.BytesIO(written(table_files.write_table, TABLE, ending)))
    assert pd.to_datetime(found.pop("time"), utc=True).tolist() == TABLE.time.tolist()
    pd.testing.assert_frame_equal(found, TABLE.drop(columns="time"), atol=1e-15)


def test_an_empty_table_keeps_its_header():
    assert written(table_files.write_table, TABLE[:0], ".csv") == b'"a, b",share,count,real,time\n'
    assert written(table_files.write_table, TABLE[:0], ".json") == b"[]"
