"""The panels that say what was imported."""

import pandas as pd
import pytest

import polardash
from tests.support import EXAMPLES


def test_only_domains_with_a_rating_are_counted():
    listed = pd.DataFrame({"domain": ["a.org", "b.org", "c.org"], "political": [1, None, 0]})
    table = polardash.load(EXAMPLES / "posts.csv", domains=listed).table("imported")
    assert table.set_index("figure")["count"]["domains"] == 2


def test_comments_without_their_parents_are_told_what_is_missing(write):
    comments = "".join(
        f'{{"id": "c{n}", "author": "user{n}", "body": "so", "created_utc": 1700000000, '
        f'"subreddit": "town", "link_id": "t3_p", "parent_id": "t1_gone{n}"}}\n'
        for n in range(30)
    )
    conversation = polardash.load(write(comments, "comments.ndjson"))
    for relation in ("repost", "reply"):
        with pytest.raises(polardash.PolardashError, match="parents of its replies are missing"):
            conversation.table("edges", relation=relation)
    finding = conversation.finding("inputs")
    assert "The parents of 30 replies are missing" in finding and "network" not in finding
