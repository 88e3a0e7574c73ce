"""CSV in blocks, against Python's own writer."""

import csv
import gzip
import io
import json

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from polardash.readers import read_dataset
from polardash.readers.files import as_file
from polardash.readers.records import read_records, text_blocks

CELLS = st.text('ab ,"\né', max_size=12).map(lambda cell: f"x{cell}".strip())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=8), st.integers(16, 90), st.data())
def test_any_text_survives_any_block_size_and_an_unclosed_quote(
    write, monkeypatch, rows, size, draw
):
    monkeypatch.setattr(text_blocks, "BLOCK_BYTES", size)
    place, end = draw.draw(st.integers(0, len(rows))), draw.draw(st.sampled_from(["\n", "\r\n"]))
    writer = csv.writer(written := io.StringIO(), lineterminator=end)
    writer.writerows([("author", "text"), *rows[:place]])
    written.write(f'bad,"never closed{end}')
    writer.writerows(rows[place:])
    table = read_records(as_file(write(written.getvalue())), "", {})
    assert list(zip(table["author"].to_pylist(), table["text"].to_pylist(), strict=True)) == rows
    assert table.receipt.examples == {"broken line": [f"posts.csv, row {place + 2}"]}


def test_a_post_that_looks_like_rows_is_one_post(write):
    text = "Menu\nsoup,bread,tea,cake\nand, of, course, more"
    data = read_dataset([write(f'id,author,text\n1,ann,"{text}"\n2,bob,hi\n')])
    assert data.texts.to_pylist() == [text, "hi"]


def test_a_stray_line_of_prose_is_no_post(write):
    data = read_dataset(
        [write("author,text,time\nann,hi\nand so on, he said\nbob,yes,2024-01-01\n")]
    )
    assert data.handles.to_pylist() == ["ann", "bob"]
    assert data.facts.receipt["skipped"] == {"broken line": 1}


def test_accounts_called_like_columns_are_no_header(write):
    assert len(read_dataset([write("user3,user1\nuser1,user2\nuser2,user3\n")]).posts) == 3


@pytest.mark.parametrize(
    "about",
    [
        "Columns\n\nuser_id\nThe number that the platform gave.\n",
        "id, author, text\nSee\nthe\npaper\n",
        "1,0.5\n2,0.7\n",
    ],
)
def test_other_files_in_a_folder_are_left_out(about, write, tmp_path):
    write(about, "about.txt"), write("author,text\nann,hi\n")
    receipt = read_dataset([tmp_path]).facts.receipt
    assert (receipt["rows"], receipt["notes"][0][:19]) == (1, "Left out: about.txt")


@pytest.mark.parametrize("around", ["```json\n{}\n```\n", "// exported today\n{}"])
def test_json_with_something_around_it_is_no_csv(around, write):
    posts = json.dumps([{"author": {"username": "ann"}, "text": "hi"}] * 2, indent=1)
    data = read_dataset([write(around.format(posts))])
    assert (data.handles.to_pylist(), data.facts.receipt["rows"]) == (["ann"], 2)


@pytest.mark.parametrize("pack", [gzip.compress, zstandard.compress])
def test_a_packed_file_that_breaks_off_says_so_and_gives_whole_rows(pack, write):
    rows = "".join(f"ann,{n * 7919 % 10**9:020} end\n" for n in range(20_000))
    packed = pack(f"author,text\n{rows}".encode())
    data = read_dataset([write(packed[: len(packed) * 2 // 3])])
    assert 0 < len(data.posts) < 20_000
    assert all(text.endswith(" end") for text in data.texts.to_pylist())
    assert "breaks off" in data.facts.receipt["notes"][0]
