"""The Communities page, and its agreement with the Network page."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import polardash
from polardash.catalog import PAGES, PANELS
from polardash.charts.palette import COLORS
from polardash.errors import Unavailable
from tests.answers import answer, following
from tests.support import reference, two_camps


@pytest.mark.parametrize("evidence", ["network", "follows"])
def test_a_community_has_one_colour_on_both_pages(congress, evidence):
    nodes = answer(congress, "network_graph").drawing.nodes
    found = answer(congress, "community_diversity", evidence=evidence)
    drawn = found.drawing.traces[0]["marker"]["line"]["color"]
    assert drawn[:16] == [COLORS[node.tone] for node in nodes[:16]] and len(set(drawn[:16])) > 1


def test_diversity_rests_on_most_members_or_is_unknown(congress):
    accounts = congress.table("accounts")
    table = congress.table("community_diversity").set_index("community")
    expected = accounts.groupby("community").camp.agg(lambda camp: entropy(camp.value_counts()))
    np.testing.assert_allclose(table.diversity.astype(float), expected[table.index].astype(float))

    by_follows = congress.table("community_diversity", evidence="follows")
    thin = by_follows[2 * by_follows.scored <= by_follows.accounts]
    assert len(thin) > 20 and thin[["diversity", "mean_score"]].isna().all(axis=None)
    assert "too few to say" in congress.finding("community_diversity", evidence="follows")


def test_under_a_filter_communities_go_by_posts(congress):
    barrett = congress.filter(keyword="barrett")
    community = congress.table("accounts").set_index("account").community
    posts = barrett.table("posts").author.map(community).value_counts()
    table = barrett.table("communities")
    assert table.posts.is_monotonic_decreasing and not table.accounts.is_monotonic_decreasing
    assert table.set_index("community").posts[:5].to_dict() == posts[:5].to_dict()
    assert barrett.table("network_nodes")["size"].tolist()[:5] == posts[:5].tolist()


def test_a_top_hashtag_opens_only_that_communitys_posts(congress):
    found = answer(congress, "communities")
    posts = following(congress, found.drawing.rows[0][-1].link).table("posts")
    community = congress.table("accounts").set_index("account").community
    assert set(posts.author.map(community)) == {1}
    assert posts.text.str.contains(found.table.top_hashtag[0], case=False).all()


def test_a_bare_edge_lists_community_opens_its_accounts():
    edges = polardash.load(two_camps())
    link = answer(edges, "communities").drawing.rows[0][0].link
    members = following(edges, link)
    assert link.startswith("network?") and len(members.table("network_nodes")) > 10
    assert set(members.table("top_posts").account) <= set(members.table("accounts").account)


@pytest.fixture(scope="module")
def three_camps():
    """Three camps that also repost a broadcaster."""
    random, rows = np.random.default_rng(0), []
    for letter, size in zip("abc", (150, 110, 70), strict=True):
        for n in range(size):
            rows += [(f"{letter}{n}", f"{letter}{m}") for m in random.choice(size, 8)]
            rows += [(f"{letter}{n}", f"{letter}0")]
        rows += [(f"{letter}{n}", "news") for n in range(0, size, 2)]
    return polardash.load(pd.DataFrame(rows, columns=["source", "target"]))


def test_every_camp_has_its_leaders_and_a_broadcaster_leads_none(three_camps):
    firsts = three_camps.table("side_leaders").groupby("list").account.first()
    assert firsts.to_dict() == {"Camp 1": "a0", "Camp 2": "b0", "Camp 3": "c0", "Shared": "news"}
    assert three_camps.finding("profile", account="c3").startswith("c3 is in Camp 3")
    assert "shared between camps" in three_camps.finding("profile", account="news")


def test_every_camp_is_in_every_legend(three_camps):
    camps = ["Camp 1", "Camp 2", "Camp 3"]
    for panel in ("side_map", "whole_map", "community_diversity", "hub_distribution"):
        assert [t["name"] for t in answer(three_camps, panel).drawing.traces if "name" in t][
            :3
        ] == camps
    assert [key.text for key in answer(three_camps, "network_graph").drawing.legend] == camps
    tiles = answer(three_camps, "glance").drawing.tiles[1:4]
    for tile in tiles:
        members = following(three_camps, tile.link).table("accounts")
        assert tile.note == f"{len(members)} accounts"


def test_pages_agree_on_the_crossing_share(three_camps, congress):
    for conversation in (three_camps, congress):
        share = conversation.finding("glance").split()[0]
        assert f" {share} of reposts cross" in conversation.finding("polarization")


@pytest.mark.parametrize("path", ["events/user-2019", "events/us-debate-2020"])
def test_without_camps_no_page_claims_sides(path):
    conversation, shown = polardash.load(reference(f"data/{path}")), set()
    for page in ("communities", "network", "influence", "posts", "timeline"):
        for panel in (*PAGES[page].panels, PANELS["side_map"], PANELS["glance"]):
            with suppress(Unavailable):
                found = answer(conversation, panel.name)
                assert not re.search(
                    "Side [AB]|No side|Camp \\d", f"{found.finding} {found.drawing}"
                )
                shown.add(panel.name)
    assert {"side_leaders", "glance", "top_posts", "attention"} <= shown
    # The scrape has two stray reposts, which make no communities.
    assert ({"communities", "side_map"} <= shown) == ("user" in path)
