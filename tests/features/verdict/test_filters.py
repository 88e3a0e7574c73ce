"""A filter is judged on the known camps, unless it is to find its own."""

import numpy as np
import pandas as pd
import pytest

import polardash
from polardash.features.verdict.stages import own_camps, selected_graph
from tests.features.camps.graphs import as_posts, block_ties


@pytest.fixture(scope="module")
def town():
    """Two camps. Among #apart no tie crosses, #mixed ignores them, and #ours is one camp's."""
    source, target, block = block_ties(crossing=0.03, nodes=600, degree=14)
    random = np.random.default_rng(0)
    one, other = random.integers(600, size=(2, 3, 300))
    own = block[one] == block[other]
    keep = {"#apart": own[0], "#mixed": np.ones(300, bool), "#ours": own[2] & (block[one[2]] == 0)}
    tagged = [
        as_posts(one[n, rows], other[n, rows], block).assign(text=tag)
        for n, (tag, rows) in enumerate(keep.items())
    ]
    rest = as_posts(source, target, block).assign(text="news")
    rest.loc[:5, "text"] = "#rare"
    return polardash.load(pd.concat([rest, *tagged]))


@pytest.mark.parametrize(
    ("keyword", "verdict", "reason"),
    [
        ("#apart", "polarized", "camps"),
        ("#mixed", "not polarized", "mixed"),
        ("#ours", "not polarized", "one_camp"),
        ("#rare", "too little data", "few_ties"),
    ],
)
def test_a_hashtag_is_a_count_on_the_known_camps(town, keyword, verdict, reason):
    view = town.filter(keyword=keyword)
    found = view.table("polarization").iloc[0]
    assert (found.verdict, found.reason, found.camps) == (verdict, reason, 2)
    assert not view._study.has(selected_graph) and not view._study.has(own_camps)


def test_too_few_ties_to_find_camps_are_enough_on_known_ones(town):
    own = town.filter(keyword="#apart").table("polarization", find="own")
    assert own.verdict[0] == "too little data"


def test_one_camp_alone_counts_only_its_own_accounts(town):
    view = town.filter(camp=1)
    assert view.table("polarization").reason[0] == "one_camp"
    alone = view.using(find="own")
    assert alone.finding("polarization").startswith("Among the selected accounts alone, not")
    assert alone._study.get(selected_graph).nodes <= len(view.table("accounts"))


@pytest.mark.parametrize("filters", [{}, {"keyword": "#mixed"}])
def test_there_is_one_crossing_figure(town, filters):
    view, camp = town.filter(**filters), town.table("accounts").set_index("account").camp
    posts = view.table("posts").query("author != target_author")
    expected = (posts.author.map(camp) != posts.target_author.map(camp)).mean()
    mixing = view.table("camp_mixing")
    assert view.table("polarization").crossing[0] == pytest.approx(expected)
    assert mixing.ties[mixing["from"] != mixing.to].sum() / mixing.ties.sum() == pytest.approx(
        expected
    )
    assert view.table("glance").set_index("figure").value["crossing share"] == pytest.approx(
        expected
    )


def test_congress_is_polarized_day_by_day_and_on_the_court(congress):
    days = pd.date_range("2020-10-01", "2020-11-14").strftime("%Y-%m-%d")
    verdicts = [congress.filter(start=d, end=d).table("polarization").verdict[0] for d in days]
    assert verdicts.count("polarized") >= 43 and "not polarized" not in verdicts
    assert congress.filter(keyword="#SCOTUS").table("polarization").verdict[0] == "polarized"
