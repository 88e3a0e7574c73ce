"""Whom a card credits, and the counts on a profile."""

import pandas as pd
import pytest

import polardash
from tests.answers import answer

SLOGAN = "Count every vote"


@pytest.fixture(scope="module")
def slogan():
    """Gerry types it first, and Ann too. Three repost Joe's, which is not in the data."""
    rows = [("gerry", "post", None), ("ann", "post", None), *((n, "repost", "joe") for n in "abc")]
    posts = pd.DataFrame(rows, columns=["author", "kind", "target_author"])
    return polardash.load(posts.assign(text=SLOGAN, time=pd.date_range("2020-11-04", periods=5)))


def card(conversation, panel, **options):
    (only,) = answer(conversation, panel, **options).drawing.posts
    return only.author.text, only.when, only.reach


def test_a_text_goes_to_the_account_that_was_reposted(slogan):
    author, when, reach = card(slogan, "top_posts")
    assert (author, when) == ("joe", "first seen 6 Nov 2020, 00:00")
    assert reach.startswith("Reposted 3 times")
    assert reach.endswith("2 other accounts wrote the same (5 posts in all)")
    assert slogan.table("top_posts")[["posts", "writers"]].values.tolist() == [[5, 3]]


def test_a_profile_shows_only_that_accounts_part(slogan):
    assert card(slogan, "profile_posts", account="gerry") == ("gerry", "4 Nov 2020, 00:00", "")
    assert card(slogan, "profile_posts", account="joe")[0] == "joe"
    assert card(slogan, "profile_posts", account="a")[0] == "joe"
    basis = answer(slogan, "profile_posts", account="joe").basis
    assert basis == "its words are known only from 3 reposts by others"
    assert slogan.table("profile", account="joe")[["posts", "in_degree"]].values.tolist() == [
        [0, 3]
    ]


def test_a_repost_has_its_originals_time_even_outside_the_filter():
    posts = pd.DataFrame(
        {"author": ["joe", "a"], "kind": ["post", "repost"], "target_author": [None, "joe"]}
    ).assign(text=SLOGAN, time=["2020-11-04", "2020-11-09"])
    later = polardash.load(posts).filter(start="2020-11-08")
    assert card(later, "top_posts")[:2] == ("joe", "4 Nov 2020, 00:00")


def test_match_case_lists_one_spelling():
    posts = pd.DataFrame({"author": ["a", "b"], "text": ["Affordable Care Act", "we care a lot"]})
    conversation = polardash.load(posts)
    assert len(conversation.table("word_posts", word="Care")) == 2
    assert conversation.table("word_posts", word="Care", case="match").author.tolist() == ["a"]
