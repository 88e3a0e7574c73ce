"""The preview shows what the import will do."""

from polardash.readers import files
from polardash.readers.preview import preview
from tests.readers.test_layouts import LAYOUTS

UNKNOWN = "wie,naam,wanneer,bericht\n" + "".join(
    f"{name},{name.title()}s,3/4/2024 12:00,Ask @bob about the tram\n" for name in ("ann", "bob")
)


def look(path, chosen=None, **options):
    return preview(files.as_file(path), "", chosen or {}, **options)


def test_an_unclear_date_asks_for_the_order_and_keeps_the_columns(write):
    shown = look(write(UNKNOWN))
    assert shown.needs_dates and "--" not in shown.problem
    assert shown.parts == {"author": "wie", "text": "bericht", "time": "wanneer"}


def test_correcting_one_column_keeps_the_others_and_the_zone_counts(write):
    shown = look(write(UNKNOWN), {"author": "naam"}, timezone="Asia/Tokyo", dates="day-first")
    assert shown.parts == {"author": "naam", "text": "bericht", "time": "wanneer"}
    assert (shown.rows[0]["author"], shown.rows[0]["time"]) == ("Anns", "2024-04-03 12:00 JST")
    assert "no time zone" in look(write(UNKNOWN), timezone="Berlin").problem


def test_a_file_whose_start_is_unclear_is_not_refused(write, monkeypatch):
    monkeypatch.setattr(files, "PART_BYTES", 200)
    shown = look(write("author,time,text\n" + "ann,3/4/2024,hi\n" * 30 + "bob,13/4/2024,hi\n"))
    assert (shown.problem, shown.rows[0]["time"]) == ("", "2024-04-03 00:00 UTC")


def test_ids_show_as_handles():
    rows = look(LAYOUTS / "x-v2-post-fields.jsonl").rows
    assert [row["author"] for row in rows[:2]] == ["mirelda", "osk_brandt"]
    assert rows[1]["target"] == "mirelda"
