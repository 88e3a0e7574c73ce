"""The server's workers spare memory where the data is large."""

import multiprocessing
from dataclasses import replace

import pytest

from polardash import catalog
from polardash.core import dataset
from polardash.core.selection import Selection
from polardash.core.settings import Settings
from polardash.core.study import Pending, Study
from polardash.features.communities.stages import communities
from polardash.features.ties.stages import graph
from polardash.preparing import prepare_pages, were_prepared
from polardash.readers import read_dataset
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace
from polardash.web.jobs import Jobs
from tests.support import two_camps


@pytest.fixture
def entry():
    return Workspace().add("town", read_dataset([two_camps(sizes=(30, 20))]), Settings())


def test_a_worker_on_large_data_ends_with_its_job_and_the_next_job_runs(entry, monkeypatch):
    monkeypatch.setattr(dataset, "_LARGE_POSTS", 0)
    study, jobs = replace(open_study(entry), computes=False), Jobs()
    try:
        before = set(multiprocessing.active_children())
        jobs.request(entry, Pending(study, graph))
        jobs.request(entry, Pending(study, communities)).future.result(60)
        assert set(multiprocessing.active_children()) <= before
    finally:
        jobs.close()
    assert (
        study.get(communities).count == catalog.RECORDS["summary"](Study(study.data))["communities"]
    )


def test_pages_count_as_prepared_only_under_the_same_settings(entry):
    study = open_study(entry)
    assert not were_prepared(study)
    prepare_pages(study)
    assert were_prepared(open_study(entry))
    assert not were_prepared(study.view(Selection.parse("method=leiden")))
