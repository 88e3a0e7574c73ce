"""A killed or outlived change leaves the data set as before or as after, and nothing else."""

from pathlib import Path

import numpy as np
import pytest

from polardash.errors import PolardashError
from polardash.importing.files import add_files, import_files, undo_addition
from polardash.store.locks import lock_in
from polardash.store.workspace import Workspace
from tests.store.killing import killed_copies
from tests.support import EXAMPLES

EDGES = f"[Path({str(EXAMPLES / 'edges.csv')!r})]"


@pytest.fixture
def entry():
    import_files(Workspace(), "town", [EXAMPLES / "posts.csv"])
    return add_files(Workspace(), "town", [EXAMPLES / "follows.csv"])


def holdings(workspace):
    """Posts and follows by data set. No folder of tables may be unaccounted for."""
    entries = [workspace.entry(name) for name in workspace.names()]
    assert len(list(workspace.root.glob("datasets/*"))) == len(entries)
    assert all(len(list(entry.folder.glob("*/"))) == len(entry.history) for entry in entries)
    return {e.name: (len(e.open().posts), len(e.open().follows[0])) for e in entries}


@pytest.mark.parametrize(
    ("change", "after"),
    [
        ("workspace.remove('town')", {}),
        ("undo_addition(workspace, workspace.entry('town'))", {"town": (13, 0)}),
        (f"add_files(workspace, 'town', {EDGES})", {"town": (20, 8)}),
        (f"import_files(workspace, 'town', {EDGES}, True)", {"town": (7, 0)}),
        (f"import_files(workspace, 'new', {EDGES})", {"town": (13, 8), "new": (7, 0)}),
    ],
    ids=["remove", "undo", "add", "replace", "import"],
)
def test_a_kill(entry, home, change, after):
    outcomes = [holdings(Workspace(Path(root))) for root in killed_copies(home, change, every=5)]
    assert len(outcomes) >= 3
    assert all(outcome in ({"town": (13, 8)}, after) for outcome in outcomes)


def test_work_that_outlives_a_data_set_does_not_bring_it_back(entry, home):
    results = entry.results()
    Workspace().remove("town")
    with results.lock("scores"):
        results.save("scores", np.ones(3))
    with pytest.raises(PolardashError, match="removed"), lock_in(entry.folder, "story.lock"):
        pass
    assert list(home.glob("datasets/*")) == []


def test_nor_does_it_bring_back_an_addition(entry):
    undo_addition(Workspace(), entry)
    entry.results().save("scores", np.ones(3))
    assert not (entry.folder / entry.fingerprint).exists()


def test_tables_without_a_manifest_are_not_taken_for_leftovers(entry):
    (entry.folder / "manifest.json").rename(entry.folder / "mending.json")
    assert Workspace().names() == []
    (entry.folder / "mending.json").rename(entry.folder / "manifest.json")
    assert holdings(Workspace()) == {"town": (13, 8)}
