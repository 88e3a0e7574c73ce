"""Kills, corruption, races and failing stages: the next run recovers with the same results."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from polardash import catalog
from polardash.catalog import PANELS
from polardash.core.settings import Settings
from polardash.core.stage import STAGES
from polardash.core.study import Study
from polardash.core_study import CORE
from polardash.errors import PolardashError
from polardash.features.communities.stages import sweep
from polardash.preparing import prepare_pages, were_prepared
from polardash.readers import read_dataset
from polardash.store import results
from polardash.store.story import Slide, editing_story, read_story
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace
from polardash.web.app import create_app
from polardash.web.library import Library
from tests.support import EXAMPLES, ROOT, page_text, two_camps

# Each child dies with a half-written result, one stage later than the last, until one finishes.
KILLED_AT_EACH_STAGE = """
import os, signal, numpy
from polardash.preparing import prepare_pages
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace
import sknetwork, sklearn.ensemble

save, written, kills = numpy.savez, [], 0
def save_one_then_die(file, **arrays):
    if written:
        file.write(b"half"), file.flush(), os.kill(os.getpid(), signal.SIGKILL)
    written.append(save(file, **arrays))
while not (child := os.fork()) or os.waitpid(child, 0)[1]:
    if not child:
        numpy.savez = save_one_then_die
        prepare_pages(open_study(Workspace().entry("town")), everything=True)
        os._exit(0)
    kills += 1
    assert kills < 300
print(kills)
"""


@pytest.fixture
def entry():
    data = read_dataset(
        [EXAMPLES / "posts.csv", two_camps(sizes=(30, 20)).replace("l0", "ana")],
        follows=EXAMPLES / "follows.csv",
    )
    added = Workspace().add("town", data, Settings())
    with editing_story(added.folder) as story:
        story.slides.append(Slide("glance", note="keep"))
    return added


def outcome(study):
    return (
        catalog.RECORDS["summary"](study),
        catalog.table(study, "accounts").to_csv(),
        catalog.table(study, "against_chance").to_csv(),
    )


def test_a_kill_at_each_stage(entry):
    kills = subprocess.check_output([sys.executable, "-c", KILLED_AT_EACH_STAGE], cwd=ROOT)
    assert int(kills) > 20
    assert were_prepared(open_study(entry))
    assert outcome(open_study(entry)) == outcome(Study(entry.open()))
    assert read_story(entry.folder).slides[0].note == "keep"


def test_every_result_corrupt_under_a_running_server(entry):
    library = Library(Workspace())
    try:
        client = create_app(library).server.test_client()
        expected = client.get("/download/leaderboard.csv").data
        for path in entry.results_folder.glob("*.npz"):
            path.write_bytes(path.read_bytes()[:-40])
        library._open.clear()
        assert client.get("/download/leaderboard.csv").data == expected
        assert "failed" not in page_text(client, "communities", "")
    finally:
        library.jobs.close()


def test_two_analyses_at_once_compute_each_stage_once(entry):
    script = (
        "import contextlib, dataclasses; from polardash.core_study import CORE;"
        "from polardash.store.studies import open_study;"
        "from polardash.store.workspace import Workspace; study = "
        "open_study(Workspace().entry('town'));"
        "report = lambda stage: contextlib.nullcontext(print(stage.name + '\\n', end=''));"
        "input(); dataclasses.replace(study, progress=report).run(CORE)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": ROOT}
    runs = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(2)]
    for run in runs:
        print(file=run.stdin, flush=True)
    computed = [name for run in runs for name in run.communicate()[0].split()]
    assert len(computed) == len(set(computed)) and {stage.name for stage in CORE} <= set(computed)
    assert outcome(open_study(entry)) == outcome(Study(entry.open()))


def test_a_failed_stage_stops_only_its_own_panels(entry, monkeypatch):
    monkeypatch.setitem(vars(STAGES["sweep"]), "run", lambda **_: 1 / 0)
    with pytest.raises(PolardashError, match="Sweeping the resolution failed: division by zero"):
        prepare_pages(open_study(entry), everything=True)
    assert PANELS["leaderboard"].answer(replace(open_study(entry), computes=False)).finding
    monkeypatch.undo()
    assert len(open_study(entry).get(sweep).resolution) == 12


def test_results_that_were_used_longest_ago_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "LEAST_ROOM", 30_000)
    store = results.Results(tmp_path)
    for name in "abcde":
        store.save(name, np.zeros(1000))
        for path in tmp_path.iterdir():
            results.os.utime(path, (0, path.stat().st_mtime - 1))
        store.load("a")
    assert [name for name in "abcde" if store.has(name)] == ["a", "d", "e"]
