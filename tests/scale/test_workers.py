"""The server's workers spare memory where the data is large."""

import multiprocessing
from dataclasses import replace

import pytest

from polardash import dataset
from polardash.panels import exports
from polardash.panels.pages import prepare_pages, were_prepared
from polardash.pipeline import network
from polardash.pipeline.study import Pending, Study
from polardash.readers import read_dataset
from polardash.selection import Selection
from polardash.settings import Settings
from polardash.store.workspace import Workspace
from polardash.web.jobs import Jobs
from tests.support import two_camps


@pytest.fixture
def entry():
    return Workspace().add("town", read_dataset([two_camps(sizes=(30, 20))]), Settings())


def test_a_worker_on_large_data_ends_with_its_job_and_the_next_job_runs(entry, monkeypatch):
    monkeypatch.setattr(dataset, "_LARGE_POSTS", 0)
    study, jobs = replace(Study.of(entry), computes=False), Jobs()
    try:
        before = set(multiprocessing.active_children())
        jobs.request(entry, Pending(study, network.graph))
        jobs.request(entry, Pending(study, network.communities)).future.result(60)
        assert set(multiprocessing.active_children()) <= before
    finally:
        jobs.close()
    assert study.get(network.communities).count == exports.summary(Study(study.data))["communities"]


def test_pages_count_as_prepared_only_under_the_same_settings(entry):
    study = Study.of(entry)
    assert not were_prepared(study)
    prepare_pages(study)
    assert were_prepared(Study.of(entry))
    assert not were_prepared(study.view(Selection.parse("method=leiden")))
