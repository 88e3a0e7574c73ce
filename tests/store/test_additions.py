"""Adding, undoing and replacing lose nothing that the user did."""

import os
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import polardash
from polardash.core.dataset import TABLES
from polardash.core.settings import Settings
from polardash.errors import PolardashError
from polardash.importing.files import add_files, import_files, undo_addition
from polardash.importing.settings import change_settings
from polardash.readers import read_dataset
from polardash.store import additions
from polardash.store.workspace import Workspace
from tests.support import EXAMPLES, ROOT, two_camps

PARTIES = pd.DataFrame({"account": ["l0", "l1", "r0", "r1"], "party": ["D", "I", "R", "R"]})


@pytest.fixture
def workspace():
    import_files(Workspace(), "town", [two_camps(sizes=(12, 8))])
    return Workspace()


def ties(*pairs):
    return pd.DataFrame([pair.split() for pair in pairs], columns=["source", "target"])


def configure(workspace, **changes):
    entry = workspace.entry("town")
    change_settings(workspace, entry, replace(entry.settings, **changes))


def undo(workspace):
    return undo_addition(workspace, workspace.entry("town"))


def test_adding_later_gives_what_one_import_does(write):
    header, *rows = (EXAMPLES / "posts.csv").read_bytes().splitlines(keepends=True)
    tables = {name: EXAMPLES / f"{name}.csv" for name in ("accounts", "follows", "domains")}
    workspace, first = Workspace(), write(header + b"".join(rows[4:]))
    import_files(workspace, "town", [first], accounts=tables["accounts"])
    first.unlink()
    workspace.rename("town", "city")
    later = [write(header + b"".join(rows[:6]), "early"), tables["follows"], tables["domains"]]
    entry = add_files(workspace, "city", later)
    whole = read_dataset([EXAMPLES / "posts.csv"], **tables)
    for name in TABLES:
        pd.testing.assert_frame_equal(
            entry.open().table(name).to_pandas(), whole.table(name).to_pandas()
        )
    assert (entry.facts.receipt["rows"], entry.facts.receipt["skipped"]) == (15, {"duplicate": 2})
    [step] = entry.additions
    assert [file.file for file in step.files] == ["early", "follows.csv", "domains.csv"]
    assert (step.counts["posts"], step.counts["follows"], step.skipped) == (4, 8, {"duplicate": 2})


def test_each_undo_gives_back_exactly_what_was_there(workspace):
    states = [workspace.entry("town")]
    for sources, options in [
        ([ties("a b")], {"timezone": "Asia/Tokyo"}),
        ([], {"domains": EXAMPLES / "domains.csv"}),
        ([], {"domains": EXAMPLES / "domains.csv"}),
        ([ties("c d", "d e")], {"undirected": True}),
    ]:
        states.append(add_files(workspace, "town", sources, **options))
    for state in reversed(states[:-1]):
        assert undo(workspace) == state
        assert len(state.open().posts) == state.facts.receipt["posts"]
    assert [path.name for path in states[0].folder.glob("*/")] == [states[0].fingerprint]
    with pytest.raises(PolardashError, match="no addition"):
        undo(workspace)


def test_an_undo_meant_for_an_earlier_addition_is_refused(workspace):
    seen = add_files(workspace, "town", [ties("a b")])
    latest = add_files(workspace, "town", [ties("c d")])
    with pytest.raises(PolardashError, match="nothing was taken back"):
        undo_addition(workspace, seen)
    assert workspace.entry("town") == latest


def test_tables_that_an_addition_leaves_alone_are_stored_once(workspace):
    entry = add_files(workspace, "town", [EXAMPLES / "domains.csv"])
    first, second = entry.folder.glob("*/posts.parquet")
    assert first.samefile(second)


def test_old_additions_make_room_but_never_the_last(workspace, monkeypatch):
    monkeypatch.setattr(additions, "LEAST_ROOM", 0)
    monkeypatch.setattr(additions, "ROOM_PER_DATA", 0)
    entries = [add_files(workspace, "town", [ties(f"a{n} b")]) for n in range(3)]
    assert len(list(entries[0].folder.glob("*/"))) == 2
    assert undo(workspace).facts == entries[1].facts
    with pytest.raises(PolardashError, match="no longer kept"):
        undo(workspace)


def test_the_users_work_survives_every_change_of_the_data(workspace):
    configure(workspace, left="l0", right="r0", method="leiden")
    settings, folder = workspace.entry("town").settings, workspace.entry("town").folder
    (folder / "marks").mkdir()
    for name in ("story.json", "labels.parquet", "marks/one.json"):
        (folder / name).write_text(name)
    import_files(workspace, "town", [two_camps(sizes=(12, 8))])
    add_files(workspace, "town", [ties("a b")])
    undo(workspace)
    import_files(workspace, "town", [two_camps(seed=1)], overwrite=True)
    workspace.rename("town", "city")
    entry = workspace.entry("city")
    assert entry.settings == settings != Settings()
    for name in ("story.json", "labels.parquet", "marks/one.json"):
        assert (entry.folder / name).read_text() == name


def test_settings_that_the_data_lacks_wait_until_it_has_them_again(workspace):
    add_files(workspace, "town", [], accounts=PARTIES)
    configure(workspace, labels="party", left="D,l3", right="R", seed=4)
    chosen = workspace.entry("town").settings
    entry = undo(workspace)
    assert entry.settings == Settings(left="l3", seed=4)
    assert entry.set_aside == {"labels": "party", "left": ("D", "l3"), "right": ("R",)}
    assert polardash.load("town").summary()["nodes"] == 20
    assert import_files(workspace, "town", [ties("a b")], True).settings == Settings(seed=4)
    import_files(workspace, "town", [two_camps()], True)
    entry = add_files(workspace, "town", [], accounts=PARTIES)
    assert (entry.settings, entry.set_aside) == (chosen, {})


def test_a_change_of_settings_leaves_those_that_others_changed_meanwhile(workspace):
    older = workspace.entry("town")
    configure(workspace, left="l0")
    change_settings(workspace, older, replace(older.settings, seed=7))
    workspace.extend(older, read_dataset([ties("a b")], earlier=older.open()))
    assert workspace.entry("town").settings == Settings(left="l0", seed=7)


def test_a_data_set_opened_before_an_addition_keeps_working(workspace):
    opened, unread = polardash.load("town"), polardash.load("town")
    add_files(workspace, "town", [ties("l0 new")])
    assert (opened.summary()["nodes"], polardash.load("town").summary()["nodes"]) == (20, 21)
    workspace.remove("town")
    with pytest.raises(PolardashError, match="removed since it was opened"):
        unread.table("posts")


def test_the_commands_say_what_they_did(command, write):
    command("import", "town", EXAMPLES / "posts.csv", "--left", "ana", "--method", "leiden")
    more = write("id,author,text\n901,zoe,hello\n901,zoe,hello\n", "more.csv")
    said = command("add", "town", more).stdout
    assert "Added 1 post to “town”, from more.csv.\nSkipped 1 row (duplicate)." in said
    assert "Took back more.csv: 1 post.\n“town” has 13 posts" in command("undo", "town").stdout
    assert "them again: ana (--left)" in command("import", "town", more, "--replace").stdout
    assert Workspace().entry("town").settings == Settings(method="leiden")


def test_any_script_works_under_an_ascii_locale(write):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    path = write((EXAMPLES / "posts.csv").read_bytes(), "beiträge.csv")
    command = [sys.executable, ROOT / "app.py", "import", "हिन्दी", path]
    said = subprocess.check_output(command, env=os.environ | ascii_only, encoding="utf-8")
    assert "Imported “हिन्दी”: 13 posts" in said
    assert Workspace().names() == ["हिन्दी"]
