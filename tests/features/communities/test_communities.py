"""The Communities page, and its agreement with the Network page."""

import numpy as np
import pytest
from scipy.stats import entropy

import polardash
from polardash.charts.palette import COLORS
from tests.answers import answer, following
from tests.support import two_camps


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
