"""A workspace that polardash 0.1.0 saved, of planted data, with two of its results."""

import tarfile
from pathlib import Path

import pyarrow.parquet
import pytest

import polardash
from polardash.core.dataset import TABLES
from polardash.core.settings import Settings
from polardash.importing.files import add_files, import_files, undo_addition
from polardash.presenting.presentation import Presentation, mask_for
from polardash.store.manifest import FORMAT, read_manifest
from polardash.store.story import read_story
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace
from tests.store.killing import killed_copies
from tests.support import EXAMPLES

OLD_TOWN = "datasets/town/07e5467636f569f5acb8"


@pytest.fixture
def old(tmp_path, home):
    with tarfile.open(Path(__file__).with_name("workspace-format-1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Workspace((tmp_path / "workspace").rename(home))


def test_it_opens_whole_and_without_its_old_results(old):
    assert len(list(old.root.rglob("verdict-*.npz"))) == 1
    assert old.names() == ["ties", "town"]
    town = old.entry("town")
    assert (len(town.open().posts), town.facts.timezone) == (10_104, "Europe/Berlin")
    assert town.settings == Settings(method="leiden", seed=3)
    assert list(old.root.rglob("*.npz")) == []
    story = read_story(town.folder)
    assert story.title == "The tram debate"
    assert [slide.note for slide in story.slides] == [f"Kept note {n}" for n in (1, 2, 3)]
    conversation = polardash.load("town")
    assert set(conversation.summary()["sides"]) == {"Riverside", "Hilltop"}
    assert "Market street" in set(conversation.table("communities").name)
    assert not old.entry("ties").facts.directed
    assert old.names() == ["ties", "town"]


@pytest.mark.parametrize("sides_swap", [False, True])
def test_the_pinned_side_keeps_its_members_and_their_pseudonyms(old, sides_swap):
    if sides_swap:
        old.entry("town")
        old.save_settings("town", {"left": "user2387"})
    entry = old.entry("town")
    study = open_study(entry)
    for mask, leader in ((None, "user2387"), (mask_for(entry, study, ()), "anon-rrfkwixygb")):
        shown = Presentation.of(entry, study, mask)
        pinned = shown.slide_view(shown.story.slides[1])
        assert pinned.selection.get("side") == "left" or not sides_swap
        assert polardash.Conversation(pinned).table("leaderboard").account[0] == leader


def test_old_defaults_are_no_choices(old):
    assert read_manifest(old.entry("town").folder).settings == {"method": "leiden", "seed": 3}
    assert read_manifest(old.entry("ties").folder).settings == {}


def test_it_can_be_added_to_and_replaced(old):
    added = add_files(old, "ties", [EXAMPLES / "posts.csv"])
    assert len(undo_addition(old, added).open().posts) == 7
    replaced = import_files(old, "town", [EXAMPLES / "posts.csv"], overwrite=True)
    assert replaced.settings == Settings(method="leiden", seed=3)
    assert len(read_story(replaced.folder).slides) == 3


def test_a_kill_at_any_point_loses_nothing(old):
    tables = {p.stem: pyarrow.parquet.read_table(p) for p in old.root.glob(f"{OLD_TOWN}/*.parquet")}
    key = (old.root / "pseudonym.key").read_bytes()
    formats = set()
    for root in map(Path, killed_copies(old.root, "workspace.entry('town')", every=2)):
        formats.add(read_manifest(root / "datasets/town").format)
        assert Workspace(root).names() == ["ties", "town"]
        entry = Workspace(root).entry("town")
        found = {name: entry.open().table(name) for name in TABLES}
        assert all(found[n].to_pandas().equals(table.to_pandas()) for n, table in tables.items())
        assert entry.settings == Settings(method="leiden", seed=3)
        assert (root / "pseudonym.key").read_bytes() == key
        slides = read_story(entry.folder).slides
        assert [[group.kind for group in s.groups] for s in slides] == [[], ["side"], ["community"]]
        assert not (root / OLD_TOWN).exists()
    assert formats == {1, FORMAT}


def test_old_notes_lose_their_advice_for_the_command_line(old):
    path = old.root / "datasets/town/manifest.json"
    note = "Columns read by suggestion: “user” as author."
    advice = "To correct one, import again with --column PART=NAME, or choose it in the preview."
    path.write_text(
        path.read_text().replace('"notes": []', f'"notes": ["{note} {advice}"]'), "utf-8"
    )
    entry = old.entry("town")
    assert entry.history[0].notes == entry.facts.receipt["notes"] == [note]
