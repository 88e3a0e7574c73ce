"""A real Dask cluster of separate processes gives the local results, even if a worker is lost."""

import os
import signal
import threading
import time

import pytest
from distributed import Client, LocalCluster

import polardash
from polardash.features.text.methods import tokens
from polardash.parallel import CLUSTER

TABLES = ("word_table", "against_chance", "polarization", "resolution_sweep", "windows")


@pytest.fixture
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**options) as cluster, Client(cluster) as connected:
        yield connected


def test_the_cluster_gives_the_local_results_despite_a_lost_worker(
    client, demo, tmp_path, monkeypatch
):
    posts = demo.table("posts")[:9000]
    shards = [tmp_path / f"{number}.csv" for number in range(3)]
    for number, path in enumerate(shards):
        posts[number::3].to_csv(path, index=False)
    monkeypatch.setattr(tokens, "BATCH_TEXTS", 500)

    def results():
        conversation = polardash.load(*shards)
        return conversation.receipt, [conversation.table(name).to_csv() for name in TABLES]

    def finished():
        return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

    def lose_a_worker():
        while finished() < 25:
            time.sleep(0.05)
        os.kill(victim, signal.SIGKILL)

    local, victim = results(), next(iter(client.run(os.getpid).values()))
    monkeypatch.setenv(CLUSTER, client.scheduler.address)
    polardash.load(*shards)
    assert finished() == 1 + len(shards)
    threading.Thread(target=lose_a_worker, daemon=True).start()
    assert results() == local
    assert finished() > 50 and victim not in client.run(os.getpid).values()
