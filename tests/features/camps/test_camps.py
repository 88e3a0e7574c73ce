"""Camps through the whole product: their number, labels, and when none are shown."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import polardash
from polardash import PolardashError
from polardash.features.camps.camp_stages import account_camps
from polardash.features.verdict.panels import polarization
from tests.features.camps.graphs import as_posts, block_ties, with_ring
from tests.support import reference, two_camps

THREE = as_posts(*block_ties((5, 3, 2), 0.04, nodes=450, degree=12))


def camps_by_block(conversation):
    table = conversation.table("accounts").dropna(subset="camp")
    return table.groupby(table.account.str[:2]).camp.agg(lambda camp: camp.mode()[0]).to_dict()


def test_every_panel_has_all_three_camps():
    town = polardash.load(THREE)
    assert camps_by_block(town) == {"c0": 1, "c1": 2, "c2": 3}
    assert town.table("polarization").camps[0] == len(town.table("camp_exposure")) == 3
    assert len(town.table("camp_mixing")) == len(town.table("mixing_matrix")) == 9
    assert town.finding("score_distribution").startswith("There are three camps")


def test_the_number_can_be_given():
    assert polardash.load(THREE, camps=2).table("accounts").camp.nunique() == 2
    assert polardash.load(THREE).using(camps=4).table("accounts").camp.nunique() == 4
    with pytest.raises(PolardashError, match="from 2 to 12"):
        polardash.load(THREE, camps=1)


def test_labels_may_have_any_number_of_values_and_place_the_rest():
    names = THREE.author.drop_duplicates()[::2]
    party = names.str[:2].map({"c0": "Red", "c1": "Green", "c2": "Gold"})
    accounts = pd.DataFrame({"account": names, "party": party})
    town = polardash.load(THREE, accounts=accounts, labels="party")
    assert camps_by_block(town) == {"c0": 1, "c1": 2, "c2": 3}
    assert town.table("accounts").camp.notna().all()
    assert town.table("camp_exposure").name.tolist() == ["Red", "Green", "Gold"]
    assert town.table("polarization").verdict[0] == "polarized"


def test_the_verdict_is_on_the_labels_even_where_the_network_divides_otherwise():
    edges = two_camps()
    names = edges.source.drop_duplicates()
    accounts = pd.DataFrame({"account": names, "tea": np.where(np.arange(200) % 2, "yes", "no")})
    found = polardash.load(edges, accounts=accounts, labels="tea").table("polarization").iloc[0]
    assert found.reason == "mixed" and found.crossing == pytest.approx(0.5, abs=0.05)


def test_follows_give_the_camps_of_posts_without_ties():
    follows = THREE[["author", "target_author"]].set_axis(["follower", "followed"], axis=1)
    town = polardash.load(THREE[["author"]].assign(text="Hello"), follows=follows)
    assert camps_by_block(town) == {"c0": 1, "c1": 2, "c2": 3}
    assert "of follows cross between three camps" in town.finding("polarization")


def test_the_verdict_tells_of_a_ring_that_it_set_aside():
    town = polardash.load(as_posts(*with_ring(*block_ties(crossing=0.05))))
    assert any(
        "150 accounts in" in said for said in polarization.answer(town._study).drawing.paragraphs
    )


def test_a_broadcaster_is_shared():
    listeners = pd.DataFrame({"author": THREE.author.unique()[:150], "target_author": "radio"})
    study = polardash.load(pd.concat([THREE, listeners.assign(kind="repost")]))._study
    assert study.data.names(np.flatnonzero(study.get(account_camps).shared)) == ["radio"]


@pytest.mark.parametrize(
    ("edges", "why"),
    [
        (two_camps(crossing=0.5, sizes=(100, 100)), "does not divide into camps"),
        (pd.DataFrame({"source": ["a", "c"], "target": ["b", "b"]}), "too few to tell"),
    ],
)
def test_without_support_there_are_no_sides(edges, why):
    town = polardash.load(edges)
    assert town.table("accounts").reindex(columns=["side", "camp"]).count().sum() == 0
    assert town.table("polarization").camps[0] == 0 and town.summary()["nodes"] > 0
    for name in ("score_distribution", "camp_mixing", "mixing_matrix", "camp_exposure"):
        with pytest.raises(PolardashError, match=why):
            town.table(name)


def test_sides_that_were_asked_for_do_not_make_the_verdict():
    town = polardash.load(two_camps(crossing=0.5, sizes=(100, 100)), camps=2)
    assert town.table("accounts").camp.nunique() == 2
    assert town.table("polarization").verdict[0] == "not polarized"


def test_an_anchor_that_fails_says_so():
    town = polardash.load(two_camps(), left="l1", right="l2")
    assert town.summary()["sides"] == ["Side A", "Side B"]
    assert "are all on one side" in town.finding("score_distribution")
    assert "named" not in polardash.load(two_camps(), left="l1").finding("score_distribution")
    with pytest.raises(PolardashError, match="both Left and Right"):
        polardash.load(two_camps(), left="l1", right="@L1")


def ami_with_party(table, path):
    party = pd.read_csv(reference(path), dtype=str)
    party = table.account.str.lower().map(
        dict(zip(party.account.str.lower(), party.iloc[:, 1], strict=True))
    )
    return adjusted_mutual_info_score(party.dropna(), table.camp.fillna(0)[party.notna()])


@pytest.mark.parametrize(
    ("name", "given", "found", "least"),
    [("uk-2012", 0, 3, 0.82), ("ontario", 0, 3, 0.85)],
)
def test_parliaments(name, given, found, least):
    town = polardash.load(reference(f"data/parties/{name}/edges.csv"), camps=given)
    table = town.table("accounts")
    assert table.camp.nunique() == found
    assert ami_with_party(table, f"data/parties/{name}/labels.csv") >= least


def test_the_senates_democrats_are_not_put_with_the_republicans():
    table = polardash.load(reference("data/parties/us-2019/edges.csv")).table("accounts")
    party = pd.read_csv(reference("data/parties/us-2019/labels.csv"), dtype=str)
    counts = pd.crosstab(table.camp, table.account.map(party.set_index("account").label))
    assert counts.shape == (2, 2) and counts.max().sum() / counts.sum().sum() >= 0.975


def test_the_bundestag_from_follows_alone():
    folder = reference("data/bundestag-2019")
    town = polardash.load(follows=folder / "follows.csv", accounts=folder / "accounts.csv")
    assert town.table("accounts").camp.nunique() == town.table("polarization").camps[0] >= 3
    table = town.using(camps=6).table("accounts")
    assert ami_with_party(table, "data/bundestag-2019/accounts.csv") >= 0.8
