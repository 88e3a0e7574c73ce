"""Planted campaigns are found, and tastes, viral posts and chance are not."""

import itertools
import subprocess
import sys
import tracemalloc

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import polardash
from polardash.errors import InputError, Unavailable
from polardash.features.coordination.methods.actions import shared_actions
from polardash.features.coordination.methods.chance import block_chance
from polardash.features.coordination.methods.in_step import groups_in_step
from polardash.methods.significance import adjusted
from tests.features.coordination.planting import (
    DAY,
    as_posts,
    campaign,
    crowd,
    groups_in,
    load,
    names,
)
from tests.support import reference, two_camps


@pytest.fixture(scope="module")
def everyone():
    return crowd()


@pytest.mark.parametrize("seed", range(5))
def test_shared_taste_is_no_coordination(seed):
    town = load(crowd(seed))
    assert groups_in(town) == []
    assert town.finding("coordinated_groups").startswith("No group of accounts acts together")


@pytest.mark.parametrize("delay", [5, 300])
def test_each_kind_of_campaign_is_its_own_group(everyone, delay):
    kinds = {"repost": "same reposts", "reply": "same replies", "link": "same links"}
    kinds["text"] = "same wording"
    parts = [campaign(kind, kind, delay=delay, seed=n) for n, kind in enumerate(kinds, 10)]
    town = load(everyone, *parts)
    assert groups_in(town) == names(*parts)
    table = town.table("coordinated")
    assert (table.evidence == table.account.str.rstrip("0123456789").map(kinds)).all()


def test_two_accounts_are_enough_if_they_keep_at_it(everyone):
    pair = campaign("twin", "repost", members=2, actions=8, delay=10)
    assert groups_in(load(everyone, pair)) == names(pair)


def test_kinds_too_thin_alone_add_up(everyone):
    kinds = ("repost", "reply", "link")
    parts = [campaign("m", kind, 3, 1, delay=5, seed=n) for n, kind in enumerate(kinds, 10)]
    assert groups_in(load(everyone, parts[0])) == []
    assert groups_in(load(everyone, *parts)) == names(parts[0])


def test_one_sitting_is_one_coincidence(everyone):
    """Two who scroll past the same eight posts in the same minutes."""
    rows = [(f"reader{n}", 5 * DAY + 30 * k + 20 * n, f"q{k}") for n in (0, 1) for k in range(8)]
    sitting = pd.DataFrame(rows, columns=["author", "time", "target_id"]).assign(kind="repost")
    assert groups_in(load(everyone, sitting)) == []


@pytest.mark.parametrize(("members", "delay"), [(10, 120), (20, 30), (60, 10)])
def test_a_campaign_is_told_from_the_fans_of_what_it_boosts(everyone, members, delay):
    rng, first = np.random.default_rng(0), everyone.groupby("target_id").time.min()
    rows = [
        (f"booster{n}", first[f"p3-{post}"] + 600 + rng.uniform(0, delay), f"p3-{post}")
        for n, post in itertools.product(range(members), range(8))
        if rng.random() < 0.7
    ]
    boost = pd.DataFrame(rows, columns=["author", "time", "target_id"]).assign(kind="repost")
    (found,) = groups_in(load(everyone, boost))
    assert {*found} <= {*boost.author} and len(found) >= 0.9 * members


@pytest.mark.parametrize("coarsen", ["no times", "days"])
def test_without_a_clock_only_wording_is_tested(everyone, coarsen):
    pasted = campaign("paste", "text")
    posts = as_posts(everyone, pasted, campaign("boost", "repost", seed=2))
    posts = posts.assign(time=posts.time.dt.floor("D"))
    town = polardash.load(posts.drop(columns="time") if coarsen == "no times" else posts)
    assert groups_in(town) == names(pasted)
    assert len(town.figure("group_timeline").data) >= 1


def test_what_cannot_be_tested_does_not_read_as_no():
    with pytest.raises(Unavailable, match="could not be tested"):
        polardash.load(two_camps(), undirected=True).finding("coordinated_groups")
    finding = polardash.load(two_camps()).finding("coordinated_groups")
    assert "Not tested: reposts in step, links in step, replies in step and copied" in finding


def test_the_order_of_rows_changes_nothing(everyone):
    posts = as_posts(everyone, campaign("boost", "repost"))
    tables = [polardash.load(p).table("coordinated") for p in (posts, posts[::-1])]
    pd.testing.assert_frame_equal(*tables)


def test_a_ring_is_found_and_fans_are_not(tmp_path):
    command = [sys.executable, reference("tools/shapes.py"), tmp_path, "--scale=0.2", "--seed=7"]
    subprocess.run(command, check=True)
    ring = sorted(f"ring_{n}" for n in range(40))
    for shape, groups in {"ring-beside-camps": [ring], "viral-post-alone": []}.items():
        assert groups_in(polardash.load(tmp_path / f"{shape}.csv")) == groups


def test_a_viral_post_takes_memory_in_proportion():
    def peak(count):
        rng = np.random.default_rng(0)
        account = np.r_[rng.permutation(count), rng.permutation(count)].astype(np.int32)
        item = np.repeat([0, 1], count)
        time = np.sort(rng.integers(3600, size=2 * count) + 3600 * item)
        actions = shared_actions(account, account, item, time, item.astype(np.int8) * 0, count)
        tracemalloc.start()
        try:
            assert groups_in_step(actions, time) == []
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(100_000) < 4 * peak(25_000)


@pytest.mark.parametrize(("window", "repeats"), [(60, 2), (5, 1), (600, 4)])
def test_a_fixed_rule_gives_what_comparing_every_pair_gives(window, repeats):
    posts = as_posts(crowd(3, 300, 1500, 5).query("kind == 'repost'"))
    first = posts.sort_values("time").drop_duplicates(["author", "target_id"])
    pairs = first.merge(first, on="target_id").query("author_x < author_y")
    close = pairs[(pairs.time_x - pairs.time_y).abs().dt.total_seconds() <= window]
    met = close.groupby(["author_x", "author_y"]).size()
    expected = sorted(
        map(sorted, nx.connected_components(nx.Graph(list(met.index[met >= repeats]))))
    )
    town = polardash.load(posts, coordination_window=window, coordination_repeats=repeats)
    assert expected and groups_in(town) == expected
    assert "does not test" in town.finding("group_timeline")


@pytest.mark.parametrize("wrong", [{"coordination_window": -5}, {"coordination_evidence": "vibes"}])
def test_a_wrong_setting_is_refused(wrong):
    with pytest.raises(InputError, match="must be"):
        polardash.load(two_camps(), **wrong)


def test_the_adjustment_is_benjamini_and_hochbergs():
    p = np.random.default_rng(0).beta(0.3, 2, 50)
    expected = stats.false_discovery_control(np.r_[p, np.ones(150)])[:50]
    assert adjusted(p, 200) == pytest.approx(expected)


def test_the_bound_on_a_block_by_hand():
    # Chernoff: e^(6 − 0.1) × (0.1 / 6)^6, times 45 pairs among 10, times 2 × 1 for the size.
    assert block_chance(6, 0.1, (10, 2)) == pytest.approx(np.exp(5.9) * (0.1 / 6) ** 6 * 45 * 2)
    assert block_chance(1, 2.0, (10, 2)) == 1


@pytest.mark.parametrize("base", ["groko-2018", "brexit-2020", "user-2019"])
def test_campaigns_in_real_conversations(base, tmp_path):
    posts = reference(f"data/events/{base}/posts.csv.gz")
    tool = [sys.executable, reference("tools/campaign.py"), posts, tmp_path]
    subprocess.run([*tool, "--seed=5", "--members=30", "--delay=600"], check=True)
    town, truth = polardash.load(tmp_path / "posts.csv"), pd.read_csv(tmp_path / "truth.csv")
    found = town.table("coordinated").merge(truth, how="left")
    overlap = pd.crosstab(found.campaign, found.group)
    assert overlap.max(axis=1).min() >= 27 and overlap.idxmax(axis=1).nunique() == 3
    assert found.campaign.isna().sum() <= 0.02 * town.receipt["authors"]


def test_real_feeds_and_reposts_by_id_alone():
    groko = polardash.load(reference("data/events/groko-2018/posts.csv.gz")).table("coordinated")
    group = groko.set_index("account").group
    assert group["focusonline"] == group["gabigrunewald"] != group["welt"]
    russian = polardash.load(reference("data/events/russian-reposts-2021/posts.csv.gz"))
    assert ["a5761", "a5763", "a5765", "a5767", "a5772"] in groups_in(russian)


@pytest.mark.parametrize(("fans", "is_ring"), [(0, True), (100, False)])
def test_friends_with_a_following_are_no_ring(fans, is_ring):
    friends = [f"friend{n}" for n in range(6)]
    ties = [*itertools.permutations(friends, 2)]
    ties += [(f"fan{n}", friend) for n in range(fans) for friend in friends[n % 3 :: 3]]
    edges = pd.concat([two_camps(), pd.DataFrame(ties, columns=["source", "target"])])
    assert groups_in(polardash.load(edges)) == ([friends] if is_ring else [])
