"""Scores, and when their sides may be called Left and Right."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

import polardash
from polardash import PolardashError
from tests.support import two_camps

EDGES = two_camps()
NAMES = sorted(set(EDGES.source))
DOMAINS = pd.DataFrame({"domain": ["l.example", "r.example"], "political": [-1, 1]})


def camp_sides(conversation):
    """The side of most of camp l, and of camp r."""
    table = conversation.table("accounts")
    return tuple(table.side[table.account.str.match(rf"{camp}\d")].mode()[0] for camp in "lr")


def linking(site_of):
    return pd.DataFrame(
        {"author": NAMES * 3, "text": [f"https://{site_of(n)}.example/a" for n in NAMES * 3]}
    )


def following(outlets):
    random = np.random.default_rng(1)
    rows = [
        (name, outlet)
        for name in NAMES
        for outlet, camp in outlets.items()
        if random.random() < (0.7 if camp == name[0] else 0.05)
    ]
    return pd.DataFrame(rows, columns=["follower", "followed"])


def test_a_bare_edge_list_has_unnamed_sides_and_no_independent_evidence():
    conversation = polardash.load(EDGES)
    assert camp_sides(conversation) == ("Side A", "Side B")
    assert conversation.summary()["evidence_is_independent"] is False
    with pytest.raises(PolardashError, match="by construction"):
        conversation.table("permutation_test")


def test_named_accounts_anchor_the_sides():
    assert camp_sides(polardash.load(EDGES, left="@L1")) == ("Left", "Right")
    assert camp_sides(polardash.load(EDGES, left="r1", right="l1,l2")) == ("Right", "Left")
    with pytest.raises(PolardashError, match="Left: “nobody” is not"):
        polardash.load(EDGES, left="nobody")


def test_rated_domains_anchor_the_sides():
    swapped = linking(lambda name: "r" if name[0] == "l" else "l")
    assert camp_sides(polardash.load(EDGES, swapped, domains=DOMAINS)) == ("Right", "Left")


def test_two_wings_of_one_side_are_not_left_and_right():
    domains = DOMAINS.assign(political=[-0.9, -0.3])
    conversation = polardash.load(EDGES, linking(lambda name: name[0]), domains=domains)
    assert camp_sides(conversation) == ("Side A", "Side B")


def test_a_split_that_is_not_political_does_not_decide_left_and_right():
    posts = linking(lambda name: "lr"[int(name[1:]) % 2])
    table = polardash.load(EDGES, posts, domains=DOMAINS).table("accounts")
    assert (table.side == np.where(table.account.str[1:].astype(int) % 2, "Right", "Left")).all()
    assert set(table.score_source) == {"links"}


def test_the_papers_outlets_anchor_the_sides_and_other_outlets_do_not():
    known = following({"FoxNews": "l", "BreitbartNews": "l", "NPR": "r", "MotherJones": "r"})
    assert camp_sides(polardash.load(EDGES, follows=known)) == ("Right", "Left")
    unknown = following({"a": "l", "b": "l", "c": "r", "d": "r"})
    assert camp_sides(polardash.load(EDGES, follows=unknown)) == ("Side A", "Side B")
    assert camp_sides(polardash.load(EDGES, follows=unknown, right="a")) == ("Right", "Left")


def test_loadings_equal_scikit_learns():
    follows = following({"FoxNews": "r", "theblaze": "r", "NPR": "l", "dailykos": "l"})
    matrix = pd.crosstab(follows.follower, follows.followed)
    expected = pd.Series(PCA(1).fit(matrix).components_[0], matrix.columns)
    found = polardash.load(EDGES, follows=follows).table("loadings").set_index("account").loading
    assert found.to_dict() == pytest.approx((expected * np.sign(expected["FoxNews"])).to_dict())


def test_a_general_follow_list_is_not_scored_by_activity():
    random = np.random.default_rng(0)
    rows = [
        (name, other)
        for name, activity in zip(NAMES, random.choice([0.1, 1], len(NAMES)), strict=True)
        for other in NAMES
        if random.random() < activity * (0.9 if other[0] == name[0] else 0.3)
    ]
    table = polardash.load(
        EDGES, follows=pd.DataFrame(rows, columns=["follower", "followed"])
    ).table("accounts")
    assert ((table.follows_score > 0) == table.account.str.startswith("r")).mean() > 0.95


def test_given_labels_are_the_evidence_and_stand():
    accounts = pd.DataFrame(
        {"account": NAMES, "party": ["Green" if n[0] == "l" else "Blue" for n in NAMES]}
    )
    accounts.loc[0, "party"] = "Blue"
    assert polardash.load(EDGES, accounts=accounts).summary()["evidence"] == "network"
    conversation = polardash.load(
        EDGES, accounts=accounts, labels="party", left="green", right="blue"
    )
    assert conversation.summary()["evidence"] == "labels"
    assert camp_sides(conversation) == ("Left", "Right")
    assert conversation.table("accounts").set_index("account").side[NAMES[0]] == "Right"


def test_reposted_links_are_no_independent_evidence():
    reposts = EDGES.set_axis(["author", "target_author"], axis=1).assign(kind="repost")
    reposts["text"] = "https://" + reposts.target_author.str[0] + ".example/a"
    assert polardash.load(reposts, domains=DOMAINS).summary()["evidence"] == "network"


def test_replies_make_the_network_unless_reposts_are_asked_for():
    replies = EDGES.set_axis(["author", "target_author"], axis=1).assign(kind="reply")
    with pytest.raises(PolardashError, match=r"no reposts.*does have replies"):
        polardash.load(replies, relation="repost").summary()
    assert polardash.load(replies).summary()["nodes"] == 200
