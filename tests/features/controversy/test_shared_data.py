"""Known answers on other people's graphs, read in place."""

import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from polardash.features.verdict.methods.judgement import judge
from polardash.methods.graph import adjacency, largest_component
from polardash.methods.random_walk import rwc

EXACT_RWC = {
    "beefban": 0.839,
    "russia_march": 0.938,
    "netanyahu": 0.792,
    "nemtsov": 0.789,
    "indiana": 0.800,
    "sxsw": 0.736,
    "onedirection": 0.587,
    "ultralive": 0.675,
    "germanwings": 0.702,
    "nepal": 0.518,
}


def graph_of(source, target):
    codes, names = pd.factorize(pd.concat([source, target]), sort=True)
    graph = largest_component(*codes.reshape(2, -1), np.ones(len(source)), directed=False)
    return graph, names[graph.accounts]


def read_graph(path):
    ties = pd.read_csv(path)
    return graph_of(ties.source, ties.target)


@pytest.mark.parametrize("topic", EXACT_RWC)
def test_exact_rwc_with_the_authors_sides(shared, topic):
    folder = shared / "data/graphs/garimella"
    graph, names = read_graph(folder / f"{topic}.csv")
    label = pd.read_csv(folder / f"{topic}.sides.csv", index_col="account").label
    score = rwc(adjacency(graph.weights), label[names].to_numpy() == 1)
    assert score == pytest.approx(EXACT_RWC[topic], abs=0.01)


@pytest.mark.parametrize("name", ["conover", "polblogs"])
def test_political_networks_are_polarized(shared, name):
    graph, _ = read_graph(shared / "data/graphs" / name / "edges.csv")
    assert judge(graph, quick=True).verdict == "polarized"


def test_headline_ranks_the_controversial_finnish_topics_higher(shared):
    folder = shared / "data/graphs"
    labels = pd.read_csv(folder / "finland.labels.csv")
    graphs = (read_graph(folder / "finland" / name)[0] for name in labels.file)
    scores = [judge(graph, quick=True).polarization for graph in graphs]
    assert roc_auc_score(labels.controversial, scores) >= 0.88


@pytest.mark.parametrize(
    ("camps", "communities", "crossing", "reason", "found"),
    [
        (2, 40, 0.05, "camps", 2),
        (3, 40, 0.05, "camps", 3),
        (2, 40, 0.5, "fragmented", 0),
        (2, 2, 0.5, "chance", 0),
    ],
)
def test_planted_conversations(shared, tmp_path, camps, communities, crossing, reason, found):
    plant = runpy.run_path(str(shared / "tools/plant.py"))["plant"]
    plant(tmp_path, 6000, 40_000, 0, camps, communities, crossing, "parquet")
    reposts = pd.read_parquet(tmp_path / "posts.parquet").query("kind == 'repost'")
    graph, _ = graph_of(reposts.author, reposts.target_author)
    verdict = judge(graph)
    assert (verdict.reason, verdict.camps) == (reason, found)
