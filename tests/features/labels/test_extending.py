"""A partly filled column, extended to all posts."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import polardash
from polardash.errors import InputError
from polardash.features.labels.methods.drawing import chances_of_drawn, waiting_times
from polardash.methods.shares import Checks, shares

WORDS = {"For": "yes great support", "Against": "no awful oppose", "Neither": "when vote today"}


def opinions(count=3000, noise=0.3):
    """“Against” grows from a tenth to over half. Some posts use another category's words."""
    random, names = np.random.default_rng(0), np.array([*WORDS])
    against = random.random(count) < np.linspace(0.1, 0.6, count)
    truth = np.where(against, "Against", random.choice(["For", "Neither"], count, p=[0.8, 0.2]))
    said = np.where(random.random(count) < noise, random.choice(names, count), truth)
    return pd.DataFrame(
        {
            "id": [f"p{n}" for n in range(count)],
            "author": [f"u{n % 500}" for n in range(count)],
            "time": pd.date_range("2025-03-01", periods=count, freq="15min"),
            "text": [f"{WORDS[one]} x{n}" for n, one in enumerate(said)],
        }
    ), pd.Series(truth)


@pytest.fixture(scope="module")
def sampled():
    posts, truth = opinions()
    posts["Stance"] = truth.sample(400, random_state=0)
    return polardash.load(posts, post_labels="stance"), posts.assign(truth=truth).set_index("id")


def test_given_labels_stay_and_the_held_out_accuracy_is_that_on_the_rest(sampled):
    town, posts = sampled
    label = town.table("posts").set_index("id").post_label[posts.index]
    given = posts.Stance.notna()
    assert (label[given] == posts.Stance[given]).all()
    stated = town.table("label_accuracy").accuracy.iloc[-1]
    assert abs(stated - (label == posts.truth)[~given].mean()) < 0.05 and stated > 0.7
    assert len(town.filter(post_label="against").table("posts")) == (label == "Against").sum()


def test_shares_hold_the_truth_and_show_its_rise(sampled):
    town, posts = sampled
    table = town.table("label_shares").set_index("category")
    assert (
        posts.truth.value_counts(normalize=True)[table.index].between(table.low, table.high).all()
    )
    against = town.table("labels_over_time").query("category == 'Against'")
    assert against.high[:2].min() < against.low[-2:].max()
    assert " fits " in town.finding("labels_over_time")
    assert town.filter(post_label="for").finding("label_shares") == town.finding("label_shares")


@pytest.mark.parametrize("chosen", ["the earliest", "found by a word"])
def test_labels_that_are_no_random_sample_give_no_interval(chosen):
    posts, truth = opinions()
    found = posts.text.str.contains("awful") | (posts.index % 5 == 0)
    rows = truth[:300] if chosen == "the earliest" else truth[found].sample(300, random_state=0)
    town = polardash.load(posts.assign(stance=rows), post_labels="stance")
    assert "no random sample" in town.finding("label_shares")
    assert town.table("label_shares").low.isna().all()


def test_a_full_column_of_numbers_gives_exact_shares():
    posts, truth = opinions(200)
    town = polardash.load(posts.assign(flag=1 * (truth == "For")), post_labels="flag")
    table = town.table("label_shares").set_index("category")
    exact = [(truth == "For").mean()] * 3
    assert table.loc["1", ["share", "low", "high"]].tolist() == pytest.approx(exact)


def test_a_missing_column_or_one_of_free_text_is_refused():
    posts, _ = opinions(50)
    with pytest.raises(InputError, match="no question or column “mood”"):
        polardash.load(posts, post_labels="mood")
    with pytest.raises(InputError, match="50 different values"):
        polardash.load(posts.assign(note=posts.text), post_labels="note")


def test_the_order_on_the_page_samples_posts_and_not_texts():
    """Much-reposted texts lean one way, so that a share of texts would be far off."""
    random, held = np.random.default_rng(0), 0
    copies = random.zipf(1.9, 1500).clip(max=400)
    truth = random.random(1500) < np.where(copies > 5, 0.8, 0.2)
    text = np.repeat(np.arange(1500), copies)
    for draw in range(200):
        times = waiting_times(pa.array([f"{draw} {n}" for n in range(1500)]), copies)
        order, chance = np.argsort(times), np.zeros(1500)
        chance[order] = chances_of_drawn(times[order], copies[order], np.arange(1500) < 150)
        checks = Checks(np.full(1500, 0.5), truth, chance, np.arange(1500)).take(text)
        found = shares(checks, np.zeros(len(text), int), 1)
        held += found.low[0] <= truth[text].mean() <= found.high[0]
    assert held >= 0.92 * 200
