"""The workspace, and results keyed by content."""

import json
from contextlib import nullcontext
from dataclasses import replace
from functools import reduce
from operator import getitem

import pytest
from click.testing import CliRunner

from polardash.cli.managing import list_
from polardash.core.selection import Selection
from polardash.core.settings import Settings
from polardash.core.study import Pending
from polardash.core_study import CORE
from polardash.errors import PolardashError
from polardash.features.ties.stages import centralities, graph
from polardash.readers import read_dataset
from polardash.store import workspace as storage
from polardash.store.names import free_name, is_name
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace
from tests.support import EXAMPLES, two_camps


@pytest.fixture
def entry():
    return Workspace().add("town", read_dataset([EXAMPLES / "posts.csv"]), Settings())


def computed(entry, query=""):
    names = []
    study = replace(open_study(entry), progress=lambda stage: nullcontext(names.append(stage.name)))
    study.view(Selection.parse(query)).run(CORE)
    return set(names)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_what_a_setting_touches_is_computed_again():
    data = read_dataset([EXAMPLES / "posts.csv", two_camps()])
    entry = Workspace().add("town", data, Settings())
    assert {"graph", "communities", "terms", "scores"} <= computed(entry)
    assert computed(entry) == set()
    assert computed(entry, "resolution=2") == {"communities", "membership", "diversity"}


def test_a_corrupt_result_is_computed_again(entry):
    expected = open_study(entry).get(centralities).pagerank
    path = next(entry.results_folder.glob("centralities-*.npz"))
    path.write_bytes(path.read_bytes().replace(expected.tobytes(), expected[::-1].tobytes()))
    assert (open_study(entry).get(centralities).pagerank == expected).all()


def test_a_study_that_may_not_compute_says_what_it_lacks(entry):
    with pytest.raises(Pending):
        replace(open_study(entry), computes=False).get(graph)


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
    monkeypatch.setattr(storage, "write_manifest", full)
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


@pytest.mark.parametrize("name", ["हिन्दी", "การเมือง", "می\u200cخواهم", "選挙 2024", "a"])
def test_a_name_may_be_in_any_script(entry, name):
    Workspace().rename("town", name)
    assert Workspace().names() == [name]
    assert free_name(name, [name]) != name and is_name(free_name(name, [name]))


def paths(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths(value[key], (*path, key))


@pytest.mark.parametrize("wrong", [None, "x", 1.5, [1], {"a": None}])
def test_a_wrong_type_anywhere_in_a_manifest_spares_the_listing(entry, wrong):
    Workspace().add("other", entry.open(), Settings(seed=1, left="ana"))
    path = Workspace().entry("other").folder / "manifest.json"
    whole = path.read_text()
    for *parents, last in list(paths(json.loads(whole)))[1:]:
        manifest = json.loads(whole)
        reduce(getitem, parents, manifest)[last] = wrong
        path.write_text(json.dumps(manifest))
        listed = CliRunner().invoke(list_, catch_exceptions=False).stdout
        assert listed.count("13 posts") + listed.count("is damaged") == 2
    path.write_text(whole)
    assert len(Workspace().entry("other").open().posts) == 13
