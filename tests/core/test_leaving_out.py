"""Leaving accounts out gives what importing the file without their posts gives."""

import numpy as np
import pandas as pd
import pytest

import polardash
from polardash.core.captions import subtitle
from polardash.core.selection import Selection
from polardash.core.stage import STAGES
from polardash.errors import InputError, Unavailable
from polardash.presenting.mask import Mask
from tests.support import two_camps


@pytest.fixture(scope="module")
def posts():
    edges = two_camps(sizes=(60, 40))
    rows = edges.set_axis(["author", "target_author"], axis=1).assign(kind="repost")
    number = pd.Series(range(len(rows)))
    rows.loc[number % 5 == 0, "kind"] = "reply"
    return rows.assign(
        id=number.astype(str),
        target_id=((number * 7 + 3) % len(rows)).astype(str).where(rows.kind == "reply"),
        text="@" + rows.target_author + " word" + (number % 300).astype(str),
        time=pd.to_datetime(number * 60, unit="s"),
        client="app" + (number % 3).astype(str),
    )


@pytest.fixture(scope="module")
def town(posts):
    return polardash.load(posts)


def described(data):
    """Each post and mention by its content, which does not depend on row numbers."""
    ids, mentions = data.post_ids.to_pylist(), data.ties("mention")
    return {
        "authors": data.names(data.posts.author),
        "texts": data.texts.to_pylist(),
        "text": data.posts.text.tolist(),
        "parents": [ids[row] if row >= 0 else None for row in data.parents],
        "clients": data.post_columns["client"].to_pylist(),
        "mentions": list(zip(mentions.post, data.names(mentions.target), strict=True)),
    }


def test_the_remainder_is_the_file_without_their_posts(town, posts):
    accounts = town.table("accounts")
    gone = accounts.account[accounts.community == 1]
    rest, again = (
        town.using(leave_out="community:1"),
        polardash.load(posts[~posts.author.isin(gone)]),
    )
    assert described(rest._study.data) == described(again._study.data)
    pd.testing.assert_frame_equal(rest.table("edges"), again.table("edges"))
    assert rest._study.whole.data is town._study.data


def test_it_is_part_of_every_key_and_follows_the_reader(town):
    views = [town.using(leave_out=asked)._study for asked in (None, "community:1", "community:2")]
    for stage in STAGES.values():
        assert len({view.key(stage) for view in views}) == 3
    assert views[1].selection.link("words") == "words?leave_out=community%3A1"


def test_a_panel_says_so(town):
    study, panel = town.using(leave_out="community:1")._study, polardash.catalog.PANELS["glance"]
    assert subtitle(study, panel, panel.answer(study)).startswith("Computed without community 1 (")


@pytest.mark.parametrize("asked", ["community", "nothing:1", "q:word", "community:99"])
def test_a_wrong_choice_is_refused(town, asked):
    with pytest.raises(InputError):
        town.using(leave_out=asked).table("edges")


def test_not_everyone_can_be_left_out(town):
    everyone = [f"community:{n}" for n in range(town.summary()["communities"] + 1)]
    with pytest.raises(Unavailable, match="Nothing is left"):
        town.using(leave_out=everyone).table("edges")


def test_under_pseudonyms_the_same_posts_remain_without_names(town):
    selection = Selection.parse("leave_out=community:1")
    plain = town._study.view(selection)
    masked = Mask(town._study, b"key").over(town._study).view(selection)
    assert np.array_equal(masked.data.posts.author, plain.data.posts.author)
    assert set(masked.data.texts.to_pylist()) == {""}
    table = polardash.Conversation(masked).table("edges")
    assert len(table) == len(polardash.Conversation(plain).table("edges"))
    assert table.source.str.startswith("anon-").all()
