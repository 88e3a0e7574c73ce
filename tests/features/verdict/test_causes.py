"""A divide that language, threads, time, subject or place explain is not polarization."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import polardash
from polardash.features.verdict.methods.overlap import apart_by_group, apart_by_words
from tests.features.camps.graphs import as_posts, block_ties
from tests.support import reference

TRAM = ["tram", "ticket", "council", "budget", "fare", "station", "driver", "platform", "tunnel"]
BIRDS = ["heron", "feather", "marsh", "nest", "warbler", "plumage", "estuary", "falcon", "owl"]


def posts_of(kind="repost", **options):
    """Two blocks that write alike and at the same times, and each post's block."""
    source, target, block = block_ties(**{"crossing": 0.04, "nodes": 400} | options)
    random = np.random.default_rng(0)
    posts = as_posts(source, target, block, kind)
    posts["time"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(
        random.random(len(posts)) * 30, "D"
    )
    posts["text"] = [" ".join(words) for words in random.choice(TRAM, (len(posts), 5))]
    return posts.assign(language="en"), block[source]


def verdict_of(conversation):
    return conversation.table("polarization").iloc[0]


def test_camps_that_share_everything_else_are_polarized():
    conversation = polardash.load(posts_of()[0])
    assert verdict_of(conversation).verdict == "polarized"
    assert conversation.finding("what_divides") == (
        "The divide is not one of language, period or subject."
    )


def test_a_bare_graph_says_that_content_could_not_be_checked():
    conversation = polardash.load(posts_of()[0][["author", "kind", "target_author"]])
    assert verdict_of(conversation).verdict == "polarized"
    assert conversation.finding("what_divides").startswith("Content could not be checked")


@pytest.mark.parametrize("cause", ["language", "venue", "thread", "period", "subject", "label"])
def test_each_cause_is_named(cause):
    relation = "reply" if cause == "thread" else "repost"
    (posts, block), options = posts_of(relation), {}
    random = np.random.default_rng(1)
    if cause == "language":
        posts["language"] = np.where(block, "de", "en")
    elif cause in ("venue", "thread"):
        posts[cause] = [f"t{n}" for n in 5 * block + random.integers(5, size=len(posts))]
    elif cause == "period":
        posts["time"] += pd.to_timedelta(40 * block, "D")
    elif cause == "subject":
        posts.loc[block == 1, "text"] = [" ".join(w) for w in random.choice(BIRDS, (sum(block), 5))]
    else:
        names = posts.author.drop_duplicates()
        options["accounts"] = pd.DataFrame({"account": names, "country": "of " + names.str[:2]})
    found = verdict_of(polardash.load(posts, relation=relation, **options))
    reason = "follows_threads" if cause == "thread" else cause
    assert (found.verdict, found.reason) == ("not polarized", reason)


def test_threads_that_both_camps_use_explain_nothing():
    posts, _ = posts_of("reply")
    posts["thread"] = [f"t{n % 40}" for n in range(len(posts))]
    found = verdict_of(polardash.load(posts, relation="reply"))
    assert found.verdict == "polarized" and "thread" in found.checked


def test_a_party_column_describes_the_camps_and_does_not_explain_them_away():
    posts, _ = posts_of()
    names = posts.author.drop_duplicates()
    accounts = pd.DataFrame({"account": names, "party": names.str[:2]})
    conversation = polardash.load(posts, accounts=accounts)
    assert verdict_of(conversation).verdict == "polarized"
    assert "match the accounts' party" in conversation.finding("what_divides")


def test_each_part_gets_its_own_verdict():
    divided, one_crowd = posts_of()[0], posts_of(shares=(1,), seed=1, nodes=300)[0]
    one_crowd[["author", "target_author"]] = "x" + one_crowd[["author", "target_author"]]
    conversation = polardash.load(
        pd.concat([divided, one_crowd.assign(language="de", text="die " + one_crowd.text)])
    )
    assert "two language communities" in conversation.finding("polarization")
    parts = conversation.table("what_divides").sort_values("accounts")
    assert parts.verdict.tolist() == ["not polarized", "polarized"]
    assert verdict_of(conversation.filter(language="en")).verdict == "polarized"


@pytest.mark.parametrize(
    ("files", "relation", "reasons"),
    [
        (["events/groko-2018"], "repost", {"camps"}),
        (["events/brexit-2020"], "repost", {"camps"}),
        (["events/user-2018"], "repost", {"chance", "fragmented"}),
        (["events/user-2018", "events/user-2019"], "repost", {"period"}),
        (["events/groko-2018", "events/brexit-2020"], "repost", {"language"}),
        (["threads/bluesky-2026"], "reply", {"follows_threads"}),
    ],
)
def test_real_conversations(files, relation, reasons):
    paths = [reference(f"data/{name}/posts.csv.gz") for name in files]
    assert verdict_of(polardash.load(*paths, relation=relation)).reason in reasons


def test_for_equal_camps_tau_is_scipys_chi_squared_per_entry():
    camp = np.repeat([0, 1], 100)
    group = np.random.default_rng(0).integers(4, size=200) + camp
    expected = chi2_contingency(pd.crosstab(group, camp)).statistic / 200
    assert apart_by_group(camp, group, 2)[0, 1] == pytest.approx(expected)


def test_few_texts_do_not_make_one_subject_look_like_two():
    random = np.random.default_rng(0)
    used = random.binomial(60, 0.02, (2, 1000))
    assert apart_by_words(used, np.array([60, 60]))[0, 1] < 0.15
