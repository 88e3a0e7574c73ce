"""Nothing is lost, and nothing counts twice, when files meet."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polardash.core.dataset import TABLES
from polardash.readers import read_dataset

WHOLE = "The tram should reach the harbour by spring, and the ferry pier after that"


def texts(data):
    return data.texts.take(data.posts.text).to_pylist()


def ties(data, relation="repost"):
    found = data.ties(relation)
    return sorted(zip(data.names(found.source), data.names(found.target), strict=True))


def both_ways_of_reading(*files):
    added = None
    for file in files:
        added = read_dataset([file], earlier=added)
    return added, read_dataset(files), read_dataset(files[::-1])


def numbered(count, word, **more):
    ids = range(1, count + 1)
    authors, written = [f"u{n % 7}" for n in ids], [f"{word} {n}" for n in ids]
    return pd.DataFrame({"id": ids, "author": authors, "text": written, **more})


@pytest.mark.parametrize("more", [{}, {"time": "2024-01-01"}])
def test_different_posts_under_equal_ids_are_all_kept(more):
    first, second = numbered(30, "tram", **more), numbered(20, "bridge", **more)
    for data in both_ways_of_reading(first, second, second[5:]):
        assert sorted(texts(data)) == sorted([*first.text, *second.text])
        assert data.facts.receipt["skipped"] == {"duplicate": 15}
        assert "Different posts have the same id (20 ids" in data.facts.receipt["notes"][0]


def test_reposts_that_differ_only_in_their_files_originals_are_both_kept():
    def file(word):
        posts = numbered(2, word, kind=["post", "repost"], target_id=[None, "1"])
        return posts.assign(text=[word, None])

    for data in both_ways_of_reading(file("tram"), file("bridge"), file("tram")):
        assert sorted(texts(data)) == ["bridge", "bridge", "tram", "tram"]


def test_a_shared_id_means_the_post_in_the_same_file():
    def file(word):
        return numbered(2, word, kind=["post", "reply"], target_id=[None, "1"])

    for data in both_ways_of_reading(file("tram"), file("bridge"), numbered(1, "ferry")):
        said = texts(data)
        answered = {
            said[row]: said[parent] for row, parent in enumerate(data.parents) if parent >= 0
        }
        assert answered == {"tram 2": "tram 1", "bridge 2": "bridge 1"}


@pytest.mark.parametrize(
    "change",
    [
        {"text": WHOLE[:40] + "…"},
        {"text": "Edited"},
        {"author": "new_name"},
        {"time": "2024-01-02"},
    ],
)
def test_one_post_seen_twice_counts_once(change):
    post = {"id": "1768200000001111111", "author": "ann", "time": "2024-01-01", "text": WHOLE}
    for data in both_ways_of_reading(pd.DataFrame([post]), pd.DataFrame([post | change])):
        assert texts(data) == [WHOLE]


@settings(max_examples=8)
@given(st.lists(st.integers(0, 5), min_size=2, max_size=12), st.data())
def test_overlapping_files_without_ids_give_the_whole(minutes, draw):
    whole = pd.DataFrame({"author": "ann", "time": [f"2024-01-01 10:0{n}" for n in minutes]})
    whole = whole.assign(text="hi", minute=minutes)
    cut, expected = draw.draw(st.sampled_from(minutes)), read_dataset([whole])
    for data in both_ways_of_reading(whole[whole.minute <= cut], whole[whole.minute >= cut]):
        for name in TABLES:
            assert data.table(name).to_pandas().equals(expected.table(name).to_pandas()), name
        assert data.facts.receipt["skipped"] == {"duplicate": minutes.count(cut)}
        assert "The files overlap" in data.facts.receipt["notes"][0]


def test_a_file_without_ids_overlaps_one_with_them():
    posts = numbered(5, "tram", time="2024-01-01")
    for data in both_ways_of_reading(posts[:3], posts[2:].drop(columns="id")):
        assert data.post_ids.to_pylist() == ["1", "2", "3", None, None]


def test_bare_ties_add_up_unless_a_file_repeats_another(write):
    monday, tuesday = write("a,b\na,b\nb,c\n", "1.csv"), write("a,b\nc,a\nb,a\n", "2.csv")
    for data in both_ways_of_reading(monday, tuesday, write(monday.read_text(), "3.csv")):
        assert ties(data) == [("a", "b")] * 3 + [("b", "a"), ("b", "c"), ("c", "a")]


def test_an_undirected_addition_is_mutual_by_itself(write):
    data = read_dataset([write("author,text\nann,RT @bob: hi\n")])
    data = read_dataset([write("source,target\ncy,dan\n")], undirected=True, earlier=data)
    data = read_dataset([write("source,target\neve,ann\n")], earlier=data)
    assert data.facts.directed and len(data.posts) == 3
    assert ties(data) == [("ann", "bob"), ("cy", "dan"), ("dan", "cy"), ("eve", "ann")]


def test_a_cut_repost_gets_its_targets_whole_text():
    cut = WHOLE[:38] + "…"
    rows = [
        ("ann", WHOLE),
        ("bob", f"RT @ann: {cut}"),
        ("cy", f"RT @dan: {cut}"),
        ("eve", "The ferry is late again, says the harbour"),
        ("eve", "The ferry is late again, says the captain"),
        ("fay", "RT @eve: The ferry is late again, says th…"),
    ]
    frame = pd.DataFrame(rows, columns=["author", "text"])
    for data in both_ways_of_reading(frame[1:], frame[:2]):
        said = dict(zip(data.names(data.posts.author), texts(data), strict=True))
        assert (said["bob"], said["cy"], said["fay"][-3:]) == (WHOLE, cut, "th…")
        assert len(data.posts) == 6
