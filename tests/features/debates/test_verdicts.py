"""The evidence that is chosen, and what the verdict and the pages make of it."""

import numpy as np
import pandas as pd
import pytest

import polardash
from polardash.errors import Unavailable
from tests.forums import forum, share_right, signed_edges
from tests.support import reference


def verdict_of(conversation):
    return conversation.table("verdict").iloc[0]


@pytest.fixture(scope="module")
def debate():
    return polardash.load(forum(telling=0.15, threads=30))


@pytest.mark.parametrize(
    ("reposts", "replies", "quotes", "chosen"),
    [(3, 30, 0, "repost"), (2, 30, 5, "reply"), (0, 4, 5, "quote"), (0, 0, 0, "repost")],
)
def test_reposts_are_used_unless_far_outnumbered(reposts, replies, quotes, chosen):
    kinds = ["post"] + ["repost"] * reposts + ["reply"] * replies + ["quote"] * quotes
    posts = pd.DataFrame({"author": [f"u{n}" for n in range(len(kinds))], "kind": kinds})
    posts = posts.assign(target_author=np.where(posts.kind == "post", None, "u0"), text="@u1 hi")
    assert polardash.load(posts)._study.settings.relation == chosen
    assert polardash.load(posts, relation="mention")._study.settings.relation == "mention"


def test_a_debate_is_polarized_and_gives_every_page_its_sides(debate):
    found, accounts = verdict_of(debate), debate.table("accounts")
    assert (found.verdict, found.reason, found.camps) == ("polarized", "debate", 2)
    assert found.low < 0.6 and found.high > 0.4
    assert share_right(accounts.account, accounts.score) > 0.95
    assert "go to an opponent" in debate.finding("polarization")
    assert set(debate.table("debate_words").groupby("side").word.first().str[0]) == {"a", "b"}


@pytest.mark.parametrize("panel", ["against_chance", "latent_ideology", "controversy_over_time"])
def test_replies_to_opponents_are_never_taken_for_endorsement(debate, panel):
    with pytest.raises(Unavailable, match="go mostly to opponents"):
        debate.table(panel)


def test_a_filter_is_judged_on_its_own_hidden_replies():
    heated, calm = forum(threads=50), forum(across=None, threads=70).iloc[2500:]
    conversation = polardash.load(pd.concat([heated.assign(venue="x"), calm.assign(venue="y")]))
    reasons = [verdict_of(conversation.filter(**{"post.venue": v})).reason for v in "xy"]
    assert reasons == ["debate", "random_replies"]


def test_replies_at_random_give_no_sides():
    conversation = polardash.load(forum(across=None))
    found = verdict_of(conversation)
    assert (found.verdict, found.reason, found.camps) == ("not polarized", "random_replies", 0)
    assert conversation.table("accounts").score.isna().all()


def test_too_few_replies_never_read_as_no():
    found = verdict_of(polardash.load(forum(threads=1, posts=30)))
    assert (found.verdict, found.reason) == ("too little data", "few_replies")


def test_labelled_sides_need_no_hidden_ties():
    posts = forum(threads=4)
    names = posts.author.drop_duplicates()
    labels = pd.DataFrame({"account": names, "label": names.str[0]})
    assert verdict_of(polardash.load(posts, accounts=labels)).reason == "debate"


@pytest.mark.parametrize("only_negative", [False, True])
def test_a_signed_edge_list_is_polarized(only_negative):
    edges = signed_edges(flipped=0.05)
    conversation = polardash.load(edges[edges.sign < 0] if only_negative else edges)
    found, accounts = verdict_of(conversation), conversation.table("accounts")
    assert (found.verdict, found.reason) == ("polarized", "signed")
    assert share_right(accounts.account, accounts.score) > 0.95


def test_real_debates():
    shares = []
    for folder in sorted(reference("data/debates").iterdir()):
        conversation = polardash.load(folder / "posts.csv.gz")
        assert verdict_of(conversation).reason == "debate"
        edges = conversation.table("edges")
        ties = edges.melt("weight", ["source", "target"]).groupby("value").weight.sum()
        labels = pd.read_csv(folder / "labels.csv", index_col="account").label
        labels = labels[ties.reindex(labels.index) >= 5].map({"for": "a", "against": "b"})
        score = conversation.table("accounts").set_index("account").score[labels.index]
        assert score.notna().all()
        shares.append(share_right(labels, score))
    assert np.mean(shares) >= 0.86
