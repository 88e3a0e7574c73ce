"""Whether replies run across a divide, on planted forums and on real ones."""

import numpy as np
import pandas as pd
import pytest

import polardash
from polardash.features.debates.methods.pairs import MOST_REPLIES, Replies, pair_up
from polardash.features.debates.stages import debate, threads
from tests.forums import forum, help_desk, share_right, signed_edges, two_audiences
from tests.support import reference


def judged(posts):
    study = polardash.load(posts)._study
    return study.get(debate), study.data.handles.to_pylist()


def test_pairs_sum_both_directions_and_point_at_the_starter():
    source, target = np.array([[1, 0, 0, *[2] * 30], [0, 1, 1, *[3] * 30]])
    count = len(source)
    sign, starter = np.r_[1, -1, -1, np.zeros(30)], np.r_[-1, -1, -1, np.full(30, 2)]
    replies = Replies(source, target, np.ones(count), sign, np.arange(count), 0 * source, starter)
    pairs = pair_up(replies, seed=0)
    assert (pairs.source.tolist(), pairs.target.tolist()) == ([1, 3], [0, 2])
    assert pairs.weight.tolist() == [3, MOST_REPLIES]
    assert (pairs.sign.tolist(), pairs.to_starter.tolist()) == ([-1, 0], [False, True])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("kind", "planted"),
    [
        ("across", {"across": 0.8}),
        ("within", {"across": 0.1}),
        ("none", {"across": None}),
        # Sides that write differently and answer anyone are no debate.
        ("none", {"across": None, "telling": 0.2}),
        ("threads", {"across": None, "rooms": 2}),
        ("untested", {"across": 0.8, "threads": 1, "posts": 30}),
    ],
)
def test_planted_patterns(kind, planted, seed):
    found, _ = judged(forum(seed, **planted))
    assert found.pattern.kind == kind
    assert (found.sides is not None) == (kind == "across")


def test_hidden_ties_measure_the_planted_share():
    found, names = judged(forum(across=0.85, threads=80))
    assert found.pattern.crossing == pytest.approx(0.83, abs=0.04)
    assert found.pattern.expected == pytest.approx(0.5, abs=0.05)
    assert share_right(names, found.sides.lean) > 0.95
    assert not found.sides.uses_words


def test_words_mend_what_few_replies_leave_open():
    posts = forum(across=0.8, telling=0.15, threads=20)
    with_words, names = judged(posts)
    without, _ = judged(posts.drop(columns="text"))
    assert with_words.sides.uses_words
    assert share_right(names, with_words.sides.lean) > share_right(names, without.sides.lean) + 0.04


@pytest.mark.parametrize("seed", range(3))
def test_askers_and_helpers_are_no_debate(seed):
    assert judged(help_desk(seed))[0].sides is None


@pytest.mark.parametrize("seed", range(6))
def test_two_audiences_of_their_own_hosts_are_no_debate(seed):
    assert judged(two_audiences(seed))[0].sides is None


def test_row_order_leaves_no_trace():
    posts = forum(telling=0.15, threads=20)
    first, again = (judged(rows)[0] for rows in (posts, posts.sample(frac=1, random_state=1)))
    assert first.pattern.value == again.pattern.value
    np.testing.assert_array_equal(first.sides.lean, again.sides.lean)


def test_signed_ties_give_sides():
    found, names = judged(signed_edges(flipped=0.1))
    assert found.pattern.kind == "signed"
    assert found.pattern.crossing > 0.85 > 0.15 > found.pattern.friendly_crossing
    assert share_right(names, found.sides.lean) > 0.98


@pytest.mark.parametrize("edges", [signed_edges(flipped=0.5), signed_edges(0.02, trolls=True)])
def test_random_signs_and_shunned_accounts_are_no_sides(edges):
    assert judged(edges)[0].sides is None


def test_negative_ties_are_no_endorsement():
    edges = pd.DataFrame({"source": ["a", "a"], "target": ["b", "c"], "sign": [1, -1]})
    data = polardash.load(edges)._study.data
    assert data.names(data.ties("repost").target) == ["b"]


def test_threads_follow_replies_even_to_a_post_that_is_absent():
    posts = pd.DataFrame(
        [
            ("1", "ana", "post", None, None),
            ("2", "bo", "reply", "1", None),
            ("3", "cy", "reply", "2", None),
            ("4", "bo", "reply", "99", "dev"),
            ("5", "cy", "reply", "99", "dev"),
            ("6", "dev", "post", None, None),
        ],
        columns=["id", "author", "kind", "target_id", "target_author"],
    )
    study = polardash.load(posts.assign(time=[f"2024-01-0{n}" for n in posts.id]))._study
    found = study.get(threads)
    assert found.thread.tolist() == [0, 0, 0, 1, 1, -1]
    assert study.data.names(found.starter) == ["ana", "dev"]


@pytest.mark.parametrize("name", ["bluesky-2026", "chinese-maths-contest"])
def test_real_threads_are_no_debates(name):
    assert judged(reference(f"data/threads/{name}/posts.csv.gz"))[0].pattern.kind == "threads"
