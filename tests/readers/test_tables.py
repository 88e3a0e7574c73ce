"""Files as people save them give the same posts as a clean one, or a message naming the cause."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polardash
from polardash import PolardashError
from polardash.core.dataset import TABLES
from polardash.readers import read_dataset
from tests.support import EXAMPLES

CLEAN = (EXAMPLES / "posts.csv").read_text().replace("Safer", "Sûrer")
FRAME = pd.read_csv(EXAMPLES / "posts.csv", dtype=str).replace("Safer", "Sûrer", regex=True)
TIMES = pd.to_datetime(FRAME.time)


def posts(source, **options):
    return polardash.load(source, **options).table("posts")


def timed(format, zone="UTC"):
    return FRAME.assign(time=TIMES.dt.tz_convert(zone).dt.strftime(format)).to_csv(index=False)


SAVED = {
    "semicolons": FRAME.to_csv(index=False, sep=";"),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "title": "Author: the city desk\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n4,", "\n\n  \n,,,,,,\n4,") + ",,,,,,\n\n",
    "header spelling": CLEAN.replace("target_author", "Target Author ").replace(
        "id,author", "ID,AUTHOR"
    ),
    "kind spelling": CLEAN.replace(",repost,", ", Retweet ,"),
    "space after separator": FRAME.to_csv(index=False, sep="|", quoting=1).replace("|", ", "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "column order": FRAME.iloc[:, ::-1].to_csv(index=False),
    "ids as floats": FRAME.assign(id=FRAME.id + ".0").to_csv(index=False),
    "day first": timed("%d/%m/%Y %H:%M"),
    "month first": timed("%m/%d/%Y %I:%M %p"),
    "dotted dates": timed("%d.%m.%y %H:%M:%S"),
    "month names": timed("%d %b %Y %H:%M"),
    "twitter dates": timed("%a %b %d %H:%M:%S %z %Y"),
    "offsets": timed("%Y-%m-%dT%H:%M:%S%z", "America/New_York"),
    "epoch milliseconds": FRAME.assign(time=TIMES.dt.as_unit("ms").astype(int)).to_csv(index=False),
    "spreadsheet days": FRAME.assign(time=TIMES.dt.as_unit("s").astype(int) / 86400 + 25569).to_csv(
        index=False
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_form_reads_like_the_clean_file(form, write):
    conversation = polardash.load(write(SAVED[form]))
    pd.testing.assert_frame_equal(conversation.table("posts"), posts(write(CLEAN, "clean.csv")))
    assert conversation.receipt["skipped"] == {}


def test_excel_parquet_and_dataframes_read_like_csv(write, tmp_path):
    typed = FRAME.assign(
        id=FRAME.id.astype(int),
        target_id=FRAME.target_id.astype(float),
        time=TIMES.dt.tz_localize(None),
    )
    typed.to_excel(tmp_path / "posts.xlsx", index=False, startrow=2)
    typed.to_parquet(tmp_path / "posts.parquet")
    for source in (tmp_path / "posts.xlsx", tmp_path / "posts.parquet", typed):
        pd.testing.assert_frame_equal(posts(source), posts(write(CLEAN)))


def test_receipt_counts():
    receipt = polardash.load(EXAMPLES / "posts.csv").receipt
    counts = [receipt[name] for name in ("posts", "authors", "reposts", "replies", "quotes")]
    assert counts == [13, 6, 7, 1, 1]


@given(st.permutations(range(15)), st.booleans())
def test_row_order_leaves_no_trace(order, with_ids):
    rows = pd.concat([FRAME, FRAME.iloc[[1, 3]].assign(author="BEN", text=None)])
    rows = rows if with_ids else rows.drop(columns=["id", "time"])
    first, second = read_dataset([rows]), read_dataset([rows.iloc[order]])
    for name in TABLES:
        pd.testing.assert_frame_equal(first.table(name).to_pandas(), second.table(name).to_pandas())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "posts.csv is empty"),
        ("author,text\n", "posts.csv has no rows"),
        ("name,words\nann,hi\n", "posts.csv needs a header row with the column “author”"),
        ("author,Author\na,b\n", "2 columns named “author”"),
        ("author,text\n,hi\n", "posts.csv, row 2: no author"),
        ("author,kind\nann,post\nbob,like\n", "posts.csv, row 3, column “kind”: “like”"),
        ("Title\nauthor,time\nann,2024-01-01\nbob,soon\n", "row 4, column “time”: “soon”"),
        ("author,time\nann,10:30\n", "“10:30” is not a date"),
        ("author,time\nann,01/02/2024\n", "could be day/month or month/day"),
        ("author,time\nann,13/02/2024\nbob,02/13/2024\n", "could be day/month or month/day"),
        ("source,target,weight\na,b,1\na,c,many\n", "row 3, column “weight”: “many”"),
        ('source,target,weight\na,b,"1,234"\n', "decimal or a thousands separator"),
        ('[{"screen_name": "a"', "posts.csv has no JSON record"),
        (b"PAR1 and no more", "posts.csv is damaged"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x81\x8d", "posts.csv"),
    ],
)
def test_bad_input_is_refused_by_name(content, message, write):
    with pytest.raises(PolardashError, match=message):
        polardash.load(write(content))


def test_a_stray_bad_cell_costs_its_row_only(write):
    rows = [f"u{n},2024-01-01" for n in range(300)]
    receipt = polardash.load(write("\n".join(["author,time", "ann,soon", *rows]))).receipt
    assert (receipt["posts"], receipt["skipped"]) == (300, {"unreadable time": 1})
    assert receipt["examples"] == {"unreadable time": ["posts.csv, row 2"]}


@pytest.mark.parametrize(
    "content",
    [
        '1,ann,hi\n2,bad,"never closed\n3,bob,yes\n',
        "1,ann,hi\n2,bad,too,many,cells\n3,bob,yes\n",
        "1,ann,hi\n3,bob,yes\n4,cu",
    ],
)
def test_a_broken_line_costs_no_other_line(content, write):
    conversation = polardash.load(write("id,author,text\n" + content))
    assert conversation.table("posts").text.tolist() == ["hi", "yes"]
    assert conversation.receipt["skipped"] == {"broken line": 1}


def test_a_quoted_line_break_is_one_post(write):
    assert posts(write('author,text\nann,"one\ntwo, three"\n')).text.tolist() == ["one\ntwo, three"]


def test_times_without_an_offset_are_in_the_chosen_zone(write):
    path = write("author,time\nann,2024-07-01 12:00\nbob,2024-07-01T12:00:00Z\n")
    assert posts(path, timezone="Europe/Berlin").time.dt.hour.tolist() == [10, 12]


@pytest.mark.parametrize("written", ["1234.5;0.25", "1234,5;0,25", "1.234,5;0,25", "1,234.5;.25"])
def test_numbers_in_either_convention(written, write):
    first, second = written.split(";")
    path = write(f"source;target;weight\na;b;{first}\nb;c;{second}\n")
    assert polardash.load(path).table("edges").weight.tolist() == [1234.5, 0.25]


def test_utf_8_with_one_odd_character_stays_utf_8(write):
    path = write("domain,political\na.example,−0.8\nb.example,0.7\n")
    data = read_dataset([EXAMPLES / "edges.csv"], domains=path)
    assert data.domains["political"].to_pylist() == [-0.8, 0.7]
