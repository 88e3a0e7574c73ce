"""Default topics, their names and views, and the user's changes to them."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_mutual_info_score

import polardash
from polardash.api import Conversation
from polardash.core.work import Work
from polardash.errors import InputError, Unavailable
from polardash.features.topics.editing import edit
from polardash.features.topics.methods.placing import place
from polardash.methods.factors import unit_rows

SUBJECTS = {
    "tram line": "rails stop driver fare ticket depot route timetable",
    "school budget": "teacher pupils class lunch exam library homework gym",
    "flood wall": "river rain sandbags bank pump drain storm cellar",
    "night market": "stalls vendors lanterns noodles crowd music crafts square",
}


def posts_of(seed=0):
    """Camp 0 dwells on the tram and calls it clean, and camp 1 calls it costly."""
    random, rows = np.random.default_rng(seed), []
    for account in range(160):
        camp = account % 2
        for subject in random.choice(list(SUBJECTS), 5, p=None if camp else [0.55, *[0.15] * 3]):
            words = [*random.choice(SUBJECTS[subject].split(), 3, replace=False), subject]
            words += [f"w{n}x" for n in random.integers(2000, size=3)]
            words += [("clean", "costly")[camp]] if subject == "tram line" else []
            text = f"I really think people like {', '.join(words)}"
            rows.append((f"u{account}", "post", None, text, subject))
        targets = 2 * random.integers(80, size=6) + camp
        rows += [(f"u{account}", "repost", f"u{n}", None, None) for n in targets]
    return pd.DataFrame(rows, columns=["author", "kind", "target_author", "text", "subject"])


@pytest.fixture(scope="module")
def talk():
    return polardash.load(posts_of(), left="u0", right="u1")


def numbers_of(talk):
    table = talk.table("topics")
    return {s: table.topic[table.phrases.str.contains(s)].tolist() for s in SUBJECTS}


def edited(talk, work, **form):
    edit(work, talk._study, {name: str(value) for name, value in form.items()})
    return with_work(talk, work)


def with_work(talk, work):
    return Conversation(replace(talk._study, work=Work({"topics": json.dumps(work).encode()})))


def test_topics_are_named_by_their_phrase_and_shown_by_a_post(talk):
    table = talk.table("topics")
    first = table.name.str.split(", ").str[0]
    assert sorted(first) == sorted(SUBJECTS)
    assert all(subject in post for subject, post in zip(first, table.typical_post, strict=True))
    posts = talk.table("posts").dropna(subset="subject")
    assert (posts.topic.map(dict(zip(table.topic, first, strict=True))) == posts.subject).all()


def test_row_order_leaves_no_trace(talk):
    assert (
        polardash.load(posts_of()[::-1], left="u0", right="u1")
        .table("topics")
        .equals(talk.table("topics"))
    )


def test_words_that_do_not_go_together_give_no_topics():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}x" for n in random.integers(1500, size=8)) for _ in range(1500)]
    with pytest.raises(Unavailable, match="no topics"):
        polardash.load(pd.DataFrame({"author": "ann", "text": texts})).table("topics")


@pytest.mark.parametrize(
    ("topics", "texts", "words"),
    [(3, 12, 8), (2, 150, 20), (3, 100, 30), (5, 400, 150), (18, 60, 15)],
)
def test_plain_topics_are_found_in_little_text_and_in_much(topics, texts, words):
    random = np.random.default_rng(0)
    truth = np.repeat(np.arange(topics), texts)
    own = [[f"t{t}w{n}x" for n in random.choice(words, 5, replace=False)] for t in truth]
    posts = [" ".join([*said, *(f"c{n}x" for n in random.integers(100, size=3))]) for said in own]
    found = polardash.load(pd.DataFrame({"author": "ann", "text": posts, "truth": truth})).table(
        "posts"
    )
    assert adjusted_mutual_info_score(found.truth, found.topic.fillna(0)) > 0.9


def test_who_talks_about_what_and_how(talk):
    (tram,) = numbers_of(talk)["tram line"]
    posts = talk.filter(side="left").table("posts")
    left = talk.table("topic_groups").set_index(["topic", "group"]).loc[tram, "Left"]
    assert left.posts == (posts.topic == tram).sum()
    assert left.share_of_group == left.posts / len(posts)
    assert talk.finding("topic_groups").startswith("The Left dwells more on “tram line")
    said = talk.table("topic_wording").query("words != ''")
    assert said[["topic", "group", "words"]].to_numpy().tolist() == [
        [tram, "Left", "clean"],
        [tram, "Right", "costly"],
    ]


def test_merging_and_dropping_last_through_a_new_analysis(talk):
    work, number = {}, {subject: found[0] for subject, found in numbers_of(talk).items()}
    merged = edited(
        talk, work, do="merge", topic=number["flood wall"], other=number["night market"]
    )
    edited(merged, work, do="drop", topic=numbers_of(merged)["school budget"][0])

    anew = polardash.load(posts_of(seed=1), seed=5)
    topics = with_work(anew, work).table("posts").groupby("subject").topic.max()
    assert topics["flood wall"] == topics["night market"] != topics["tram line"]
    assert pd.isna(topics["school budget"])
    assert len(edited(anew, work, do="undo").table("topics")) == 3


@pytest.mark.parametrize(
    "form",
    [
        {"do": "merge", "topic": 1, "other": 1},
        {"do": "drop", "topic": 9},
        {"do": "drop", "topic": 1, "seen": "an earlier analysis"},
        {"do": "undo"},
    ],
    ids=str,
)
def test_bad_edits_are_refused(talk, form):
    with pytest.raises(InputError):
        edited(talk, {}, **form)


def test_the_map_keeps_neighbours_and_opens_their_posts(talk):
    random = np.random.default_rng(0)
    vectors = unit_rows(
        np.repeat(random.normal(size=(6, 30)), 50, 0) + random.normal(0, 0.5, (300, 30))
    )
    assert trustworthiness(vectors, place(vectors, 0), n_neighbors=10) > 0.95
    topic = talk.table("topic_map").topic[7]
    (subject,) = (name for name, found in numbers_of(talk).items() if found == [topic])
    assert talk.table("map_posts", near=7).text.str.contains(subject).all()
