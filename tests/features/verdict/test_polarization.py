"""The verdict, controversy and echo chambers through the whole product."""

import numpy as np
import pandas as pd

import polardash
from polardash.features.controversy.verdict_record import record
from tests.support import EXAMPLES, plant, reference, two_camps


def test_the_record_sets_each_measure_beside_its_null():
    found = record(polardash.load(two_camps())._study)
    assert found["verdict"] == "polarized" and found["low"] < found["polarization"] < found["high"]
    assert found["measures"]["rwc"]["observed"] > found["measures"]["rwc"]["null_high"]


def test_a_handful_of_ties_is_too_little_data():
    assert record(polardash.load(EXAMPLES / "edges.csv")._study)["verdict"] == "too little data"
    assert (
        record(polardash.load(pd.DataFrame({"author": ["a"]}))._study)["verdict"]
        == "too little data"
    )


def test_the_verdict_follows_the_filter():
    camps = two_camps().assign(time="2024-01-01")
    mixed = two_camps(seed=1, crossing=0.5).assign(time="2024-02-01")
    conversation = polardash.load(pd.concat([camps, mixed]))
    assert conversation.filter(end="2024-01-15").finding("polarization").startswith("Polarized")
    assert (
        conversation.filter(start="2024-01-15").finding("polarization").startswith("Not polarized")
    )


def test_follows_can_be_the_graph():
    follows = two_camps().set_axis(["follower", "followed"], axis=1)
    conversation = polardash.load(two_camps(crossing=0.5), follows=follows)
    verdicts = [
        conversation.table("polarization", ties=ties).verdict[0] for ties in ("repost", "follow")
    ]
    assert verdicts == ["not polarized", "polarized"]


def test_congress_is_polarized_with_echo_chambers(congress):
    assert congress.table("polarization").verdict[0] == "polarized"
    assert len(congress.table("camp_exposure")) == 2
    table = congress.table("echo_chamber")
    assert table.production.corr(table.consumption) > 0.6
    accounts = congress.table("accounts").dropna(subset=["rwc", "party"])
    assert (np.sign(accounts.rwc) == accounts.party.map({"D": -1, "R": 1})).mean() > 0.9


def test_three_planted_camps(tmp_path):
    table = polardash.load(plant(tmp_path, "--camps", 3, "--seed", 11)).table("camp_exposure")
    exposure = table.filter(like="to_camp").to_numpy()
    assert exposure.argmax(axis=1).tolist() == [0, 1, 2]


def test_further_axes_part_the_bundestags_parties():
    from sklearn.model_selection import cross_val_score
    from sklearn.neighbors import KNeighborsClassifier

    folder = reference("data/bundestag-2019")
    edges = pd.read_csv(folder / "follows.csv", dtype=str).set_axis(["source", "target"], axis=1)
    table = polardash.load(edges).table("ideology_axes")
    party = table.account.str.lower().map(
        pd.read_csv(folder / "accounts.csv").set_index("account").party
    )
    known = party.map(party.value_counts()) >= 15

    def told(axes):
        return cross_val_score(KNeighborsClassifier(), table.loc[known, axes], party[known]).mean()

    assert told(["axis_1", "axis_2", "axis_3"]) > max(told(["axis_1"]) + 0.1, 0.75)


def test_consumption_from_reposts_is_called_a_guess(planted):
    assert "is guessed from" in planted.figure("echo_chamber").layout.title.subtitle.text
