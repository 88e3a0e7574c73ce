"""The user's own columns and times of day as filters, exports and things to split by."""

from itertools import permutations

import pandas as pd
import pytest

import polardash
from polardash.core.selection import Selection
from polardash.errors import InputError
from polardash.web.filterbar import filter_bar

POSTS = pd.DataFrame(
    {
        "id": ["1", "2", "3", "4", "5", "6"],
        "author": ["ana", "ben", "ana", "cai", "ben", "cai"],
        "time": [f"2025-03-01 {at}" for at in ("09:00", "21:00", "22:59", "23:00")]
        + ["2025-03-02 00:00", "2025-03-02 10:00"],
        "text": ["one", "two", "three", "four", "five", "six"],
        "parent_id": [None, "1", "1", None, "4", None],
        "stance": ["Support", "oppose", "Support", None, "oppose", "Support"],
        "toxicity": [0.1, 0.9, 0.5, 0.3, None, 0.7],
    }
)
ACCOUNTS = pd.DataFrame({"account": ["ana", "ben", "cai"], "party": ["D", "R", "R"]})


@pytest.fixture(scope="module")
def town():
    return polardash.load(POSTS, accounts=ACCOUNTS, timezone="Europe/Berlin")


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("post.stance=support", "136"),
        ("post.Stance=SUPPORT&post.Stance=oppose", "12356"),
        ("post.stance=unsure", ""),
        ("post.target_id=1", "23"),
        ("post.toxicity=0.5..0.9", "236"),
        ("post.toxicity=..0.3", "14"),
        ("post.toxicity=0.9&post.toxicity=..0.1", "12"),
        ("post.stance=support&attr.party=R", "6"),
        ("from=2025-03-01T21:00&to=2025-03-01T23:00", "23"),
        ("from=2025-03-01T20:00Z&to=2025-03-01", "234"),
        ("from=2025-03-02", "56"),
    ],
)
def test_filters(town, query, ids):
    view = polardash.Conversation(town._study.view(Selection.parse(query)))
    assert "".join(view.table("posts").id) == ids


def test_columns_are_keywords_and_come_out_as_they_went_in(town):
    assert town.filter(stance="oppose", toxicity="0.5..").table("posts").id.tolist() == ["2"]
    assert town.filter(target_id="4").table("posts")[["id", "target_id"]].values.tolist() == [
        ["5", "4"]
    ]
    columns = ["stance", "toxicity"]
    pd.testing.assert_frame_equal(town.table("posts")[columns], POSTS[columns])


@pytest.mark.parametrize("asked", ["high", "1..0", "..", "nan"])
def test_a_bad_range_is_explained(town, asked):
    with pytest.raises(InputError, match="holds numbers"):
        town.filter(toxicity=asked).table("posts")


def test_the_filter_bar_offers_them(town):
    bar = filter_bar(town.filter(stance="support", start="2025-03-01T21:00")._study)
    assert 'name="post.stance" value="Support" checked' in bar and 'name="post.toxicity"' in bar
    assert "stance support" in bar and "from 1 Mar 2025, 21:00" in bar


@pytest.mark.parametrize(
    ("show", "by", "rows"),
    [
        (
            "post.stance",
            "attr.party",
            [["R", "Support", 1, 1 / 3], ["R", "oppose", 2, 2 / 3], ["D", "Support", 2, 1.0]],
        ),
        ("post.toxicity", "post.stance", [["Support", 3, 1.3 / 3], ["oppose", 1, 0.9]]),
    ],
)
def test_split_by(town, show, by, rows):
    found = town.table("split_by", show=show, by=by).to_numpy().tolist()
    assert found == [pytest.approx(row) for row in rows]


@pytest.mark.parametrize("by", ["time", "post.toxicity", "attr.party"])
def test_each_bar_opens_the_posts_that_it_counts(town, by):
    study = town.using(show="post.stance", by=by)._study
    answer = polardash.catalog.PANELS["split_by"].answer(study)
    links = [link for trace in answer.drawing.traces for link in trace["customdata"]]
    opened = [
        len(study.view(Selection.parse(link.partition("?")[2])).scope.posts) for link in links
    ]
    assert sorted(filter(None, opened)) == sorted(answer.table.posts)


def test_without_sides_the_split_is_by_community_and_equal_shares_do_not_differ():
    replies = [
        {"author": f"{club}{one}", "target_author": f"{club}{other}", "kind": "reply", "text": club}
        for club in ("chess", "choir")
        for one, other in permutations(range(6), 2)
    ]
    clubs = polardash.load(pd.DataFrame(replies).assign(mood=["glad", "sad", "calm"] * 20))
    answer = polardash.catalog.PANELS["split_by"].answer(clubs._study)
    assert answer.basis == "60 posts · mood by community"
    assert answer.finding == "The shares are about the same in each group large enough to compare."
