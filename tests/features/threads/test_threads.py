"""The Threads page on a hand-worked forum, and the examples that are typed in the page."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import polardash
from polardash.core.work import Work
from polardash.errors import InputError
from polardash.features.camps.stages import scores
from polardash.features.threads.examples import WORK, edit_examples
from polardash.features.threads.panels.exchange import reading_order
from tests.forums import plain_posts, share_right

POSTS = pd.DataFrame(
    [
        ("1", "ana", None, "Build the tram"),
        ("2", "bo", "1", "Too dear"),
        ("3", "cy", "1", "Yes"),
        ("4", "ana", "2", "Cheaper than roads"),
        ("5", "bo", "4", "It is not"),
        ("6", "ana", None, "Picnic on Sunday"),
        ("7", "cy", "6", "Coming"),
    ],
    columns=["id", "author", "target_id", "text"],
).assign(
    kind=lambda posts: np.where(posts.target_id.isna(), "post", "reply"),
    time=lambda posts: "2024-01-0" + posts.id,
)
LABELS = pd.DataFrame({"account": ["ana", "bo", "cy"], "side": ["left", "right", "left"]})


@pytest.fixture(scope="module")
def forum():
    return polardash.load(POSTS, accounts=LABELS)


def test_a_thread_is_fought_over_where_the_sides_answer_each_other(forum):
    table = forum.table("thread_list")
    assert table.title.tolist() == ["Build the tram", "Picnic on Sunday"]
    counted = table[["posts", "accounts", "crossing", "fought over"]].to_numpy().tolist()
    assert counted == [[5, 3, 3, True], [2, 2, 0, False]]
    assert forum.finding("contested_threads").startswith("1 of 2 threads is fought over")


def test_opponents_are_counted_in_both_directions(forum):
    assert forum.table("opponents").to_numpy().tolist() == [["ana", "bo", 3, 1, 2]]


def test_an_exchange_reads_down_each_branch_with_each_posts_side(forum):
    table = forum.table("exchange")
    assert table.text.tolist() == POSTS.text[[0, 1, 3, 4, 2]].tolist()
    assert table.side.str.lower().tolist() == ["left", "right", "left", "right", "left"]
    assert len(forum.table("exchange", thread=2)) == 2
    assert len(forum.table("exchange", pair=["ana", "bo"])) == 3
    with pytest.raises(InputError, match="no thread 3"):
        forum.table("exchange", thread=3)


def test_posts_that_answer_each_other_in_a_ring_are_all_shown():
    order, _ = reading_order(np.arange(3), np.array([1, 0, -1]))
    assert order.tolist() == [2, 0, 1]


def test_examples_typed_in_the_page_give_the_sides():
    study, work = polardash.load(plain_posts())._study, {}
    edit_examples(work, study, {"first": "@A0 @a2, a4", "second": "b1; b3; b5"})
    assert work == {"first": ["a0", "a2", "a4"], "second": ["b1", "b3", "b5"]}
    found = replace(study, work=Work({WORK: json.dumps(work).encode()})).get(scores)
    assert share_right(study.data.handles.to_pylist(), found.score) > 0.95
    edit_examples(work, study, {"do": "forget"})
    assert not work


@pytest.mark.parametrize(
    ("first", "second", "problem"),
    [("ana", "", "each side"), ("ana", "ANA", "both"), ("ana", "zed", "zed"), ("#no", "bo", "#no")],
)
def test_bad_examples_are_refused_and_change_nothing(forum, first, second, problem):
    work = {}
    with pytest.raises(InputError, match=problem):
        edit_examples(work, forum._study, {"first": first, "second": second})
    assert not work
