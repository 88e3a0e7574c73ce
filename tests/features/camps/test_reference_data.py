"""Known answers on real and planted data, which is read in place and never committed."""

import json
import subprocess
import sys

import pandas as pd
import pytest

import polardash
from tests.support import reference


def share_right(table, truth):
    both = pd.crosstab(table.side, truth)
    return both.max(axis=1).sum() / both.to_numpy().sum()


def test_congress_counts(congress):
    counts = [congress.receipt[name] for name in ("posts", "authors", "reposts")]
    assert counts == [131_128, 1_053, 37_593]
    assert congress.summary()["nodes"] == 8_926


def test_congress_sides_from_the_network_alone():
    folder = reference("data/congress-2020")
    table = polardash.load(folder / "tweets", accounts=folder / "accounts.csv").table("accounts")
    table = table[table.party.isin(["D", "R"]) & table.community.notna()]
    assert set(table.side) == {"Side A", "Side B"} and set(table.score_source) == {"network"}
    assert share_right(table, table.party) >= 0.975


def test_congress_sides_are_named_rightly(congress):
    table = congress.table("accounts")
    table = table[table.party.isin(["D", "R"]) & table.side.notna()]
    assert (table.side == table.party.map({"D": "Left", "R": "Right"})).mean() >= 0.97


@pytest.mark.parametrize(("name", "floor"), [("conover", 0.955), ("polblogs", 0.95)])
def test_sides_of_labelled_graphs(name, floor):
    folder = reference(f"data/graphs/{name}")
    table = polardash.load(folder / "edges.csv").table("accounts").dropna(subset="community")
    labels = pd.read_csv(folder / "labels.csv", dtype=str).set_index("account").label
    assert table.side.notna().all()
    assert share_right(table, table.account.map(labels)) >= floor


def test_conovers_labels_are_as_assortative_as_published():
    folder = reference("data/graphs/conover")
    summary = polardash.load(folder / "edges.csv", accounts=folder / "labels.csv").summary()
    assert summary["assortativity"] == pytest.approx(0.954, abs=0.001)


def test_planted_data_equals_the_baseline_script(planted, planted_folder):
    printed = subprocess.check_output(
        [sys.executable, reference("tools/baseline.py"), planted_folder]
    )
    expected, summary = json.loads(printed), planted.summary()
    assert (summary["nodes"], summary["edges"]) == (expected["nodes"], expected["edges"])
    assert summary["modularity"] >= expected["modularity"] - 0.005
    for name in ("assortativity", "score_correlation"):
        assert summary[name] == pytest.approx(expected[name], abs=1e-9)
    loadings = planted.table("loadings").set_index("account").loading.to_dict()
    assert loadings == pytest.approx(expected["loadings"], abs=1e-9)
    for name in ("in_degree", "pagerank", "authority"):
        ranked = planted.table("leaderboard", **{"leaderboard.sort": name}).set_index("account")[
            name
        ]
        # By value, because the two may list equal counts in either order.
        assert ranked[expected[f"top_{name}"]].tolist() == ranked[:10].tolist()


@pytest.mark.parametrize("topic", ["beefban", "indiana"])
def test_a_small_pocket_is_not_taken_for_a_side(topic):
    folder = reference("data/graphs/garimella")
    table = polardash.load(folder / f"{topic}.csv").table("accounts").dropna(subset="side")
    labels = pd.read_csv(folder / f"{topic}.sides.csv", dtype=str).set_index("account").label
    assert share_right(table, table.account.map(labels)) > 0.8
