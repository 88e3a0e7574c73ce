"""The workspace, and results keyed by content."""

import json
from contextlib import nullcontext
from dataclasses import replace

import pytest

from polardash.core.selection import Selection
from polardash.core.settings import Settings
from polardash.core.study import Pending, Study
from polardash.errors import PolardashError
from polardash.features.ties.stages import centralities, graph
from polardash.readers import read_dataset
from polardash.store import workspace as storage
from polardash.store.workspace import Workspace
from tests.support import EXAMPLES


@pytest.fixture
def entry():
    return Workspace().add("town", read_dataset([EXAMPLES / "posts.csv"]), Settings())


def computed(entry, query=""):
    names = []
    study = replace(Study.of(entry), progress=lambda stage: nullcontext(names.append(stage.name)))
    study.view(Selection.parse(query)).run()
    return set(names)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_what_a_setting_touches_is_computed_again(entry):
    assert {"graph", "communities", "terms", "scores"} <= computed(entry)
    assert computed(entry) == set()
    assert computed(entry, "resolution=2") == {"communities", "membership", "diversity"}


def test_a_corrupt_result_is_computed_again(entry):
    expected = Study.of(entry).get(centralities).pagerank
    path = next(entry.results_folder.glob("centralities-*.npz"))
    path.write_bytes(path.read_bytes().replace(expected.tobytes(), expected[::-1].tobytes()))
    assert (Study.of(entry).get(centralities).pagerank == expected).all()


def test_a_study_that_may_not_compute_says_what_it_lacks(entry):
    with pytest.raises(Pending):
        replace(Study.of(entry), computes=False).get(graph)


def test_other_data_under_a_taken_name_is_refused_unless_it_replaces(entry):
    workspace, other = Workspace(), read_dataset([EXAMPLES / "edges.csv"])
    with pytest.raises(PolardashError, match="--replace"):
        workspace.add("town", other, Settings())
    assert workspace.entry("town") == entry
    assert len(workspace.add("town", other, Settings(), replace=True).open().posts) == 7
    assert not (entry.folder / entry.fingerprint).exists()


@pytest.mark.parametrize("name", ["town", "new"])
def test_a_full_disk_leaves_the_workspace_as_it_was(entry, name, home, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    before = files(home)
    monkeypatch.setattr(storage, "_write_manifest", full)
    with pytest.raises(OSError):
        Workspace().add(name, read_dataset([EXAMPLES / "edges.csv"]), Settings(), replace=True)
    assert files(home) == before


@pytest.mark.parametrize("name", ["../out", "a/b", "", ".", "..", "a\\b", "a\n"])
def test_a_name_cannot_leave_the_workspace(entry, name):
    with pytest.raises(PolardashError, match="cannot name"):
        Workspace().add(name, entry.open(), Settings())
    with pytest.raises(PolardashError, match="no data set"):
        Workspace().remove(name)


def test_a_newer_format_is_refused(entry):
    path = entry.folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": storage.FORMAT + 1}))
    with pytest.raises(PolardashError, match="newer polardash"):
        Workspace().entry("town")
