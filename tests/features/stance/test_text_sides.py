"""Sides from text, on planted posts and on real ones."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

import polardash
from benchmarks.stance import with_named_accounts
from polardash.errors import InputError, Unavailable
from polardash.features.camps.evidence_notes import circular_words_note, evidence_sentence
from polardash.features.camps.stages import scores
from polardash.features.stance.methods.profiles import Profiles
from polardash.features.stance.methods.splits import _ridge
from tests.forums import plain_posts, sentence, share_right
from tests.support import reference, two_camps

NAMED = {"left": "a0,a2,a4", "right": "b1,b3,b5"}


def sides(conversation):
    return conversation.table("accounts").set_index("account").score


def with_unconnected_authors(telling):
    """Two camps that repost, and 200 authors whom no repost reaches."""
    random = np.random.default_rng(0)
    edges = two_camps().replace({"^l": "a", "^r": "b"}, regex=True)
    reposts = edges.set_axis(["author", "target_author"], axis=1).assign(kind="repost")
    authors = [*edges.source.unique(), *(f"{'ab'[n % 2]}_alone{n}" for n in range(200))] * 2
    texts = [sentence(random, name[0], telling) for name in authors]
    return pd.concat([reposts, pd.DataFrame({"author": authors, "kind": "post", "text": texts})])


def test_profiles_do_not_tell_how_much_an_account_wrote():
    random = np.random.default_rng(0)
    size, rate = np.repeat([30, 600], 100), 1 / np.arange(1, 2001)
    used = random.poisson(np.outer(size, rate / rate.sum())) > 0
    profiles = Profiles(sparse.csr_array(used, dtype="f4"), np.zeros(2000, bool), np.arange(200))
    dense = profiles @ np.eye(2000)
    np.testing.assert_allclose(profiles.T @ np.eye(200), dense.T, atol=1e-6)
    first_axis = [np.linalg.svd(m - m.mean(axis=0)).U[:, 0] for m in (used, dense)]
    plain, corrected = (abs(np.corrcoef(axis, size)[0, 1]) for axis in first_axis)
    assert plain > 0.9 > 0.3 > corrected


def test_leaving_one_out_agrees_with_fitting_again():
    random = np.random.default_rng(0)
    design, target = random.normal(size=(30, 4)), random.normal(size=(30, 1))
    again = Ridge(2.0, fit_intercept=False).fit(design[1:], (target - target.mean())[1:])
    assert _ridge(design, target, 2.0)[1][0, 0] == pytest.approx(again.predict(design[:1]).item())


@pytest.mark.parametrize("seed", range(3))
def test_names_choose_the_divide_over_a_stronger_habit(seed):
    conversation = polardash.load(plain_posts(seed), **NAMED)
    score = sides(conversation)
    assert np.mean((score > 0) == score.index.str.startswith("b")) > 0.95
    assert "right for 6 of 6" in conversation.finding("text_placement")
    assert "is no evidence" in circular_words_note(conversation._study)


def test_names_that_fit_no_split_are_called_doubtful():
    posts = plain_posts(telling=0)
    study = polardash.load(posts, left="a0,a2,a4,a6", right="b1,b3,b5,b7")._study
    assert "doubtful" in evidence_sentence(study)


def test_without_a_start_there_are_axes_and_no_sides():
    posts = plain_posts()
    assert sides(polardash.load(posts)).isna().all()
    with pytest.raises(Unavailable, match="need a start"):
        polardash.load(posts, sides_from="text").table("score_distribution")
    axes = polardash.load(posts).table("axes_of_difference")
    by_side = axes.axis[axes.words.str.match(r"(ax\d+, ){5}")].iloc[0]
    score = sides(polardash.load(posts, axis=by_side))
    assert share_right(score.index, score) > 0.95
    with pytest.raises(InputError, match="axis"):
        polardash.load(posts, axis=9)


def test_a_partly_filled_column_is_extended_and_its_labels_stand():
    posts = plain_posts()
    labels = pd.DataFrame({"account": posts.author.unique()[:40]})
    labels["label"] = np.where(labels.account.str[0] == "a", "left", "right")
    labels.loc[0, "label"] = "right"
    conversation = polardash.load(posts, accounts=labels)
    score = sides(conversation)
    assert score["a0"] == 1 and score.notna().all() and share_right(score.index, score) > 0.95
    figures = conversation.table("text_placement").set_index("figure").value
    assert figures["held out"] == 40 > figures["right"] >= 37


@pytest.mark.parametrize(("telling", "least", "most"), [(0.06, 0.9, 1), (0, 0, 0.68)])
def test_hashtags_make_examples_and_are_hidden_from_the_test(telling, least, most):
    posts = plain_posts(telling=telling)
    posts.loc[: 12 * 80, "text"] += " #for" + posts.author.str[0]
    found = polardash.load(posts, left="#fora", right="#ForB")._study.get(scores).text
    assert found.given.sum() == 81
    assert least <= found.right.mean() <= most


def test_authors_that_the_network_misses_are_placed_only_if_words_tell():
    posts = with_unconnected_authors(telling=0.15)
    score, by_ties = (sides(polardash.load(posts, sides_from=way)) for way in ("auto", "ties"))
    alone = score.index.str.contains("alone")
    assert by_ties[alone].isna().all() and score[~alone].equals(by_ties[~alone])
    assert score[alone].notna().mean() > 0.7 and share_right(score.index, score) > 0.95
    assert sides(polardash.load(with_unconnected_authors(telling=0)))[alone].isna().all()


def test_row_order_leaves_no_trace():
    posts = plain_posts()
    first, again = (
        polardash.load(p, **NAMED) for p in (posts, posts.sample(frac=1, random_state=0))
    )
    pd.testing.assert_series_equal(sides(first), sides(again))


def test_chile():
    folder = reference("data/parties/chile-2018")
    coalition = pd.read_csv(folder / "labels.csv", index_col="account").label
    study = polardash.load(folder / "posts.csv.gz")._study
    assert np.median(with_named_accounts(study, coalition == "ChV", draws=10)) >= 0.85


def test_congress_keeps_its_accuracy_as_words_fill_in(congress):
    study = congress._study
    party = np.array(study.data.attributes["party"].to_pylist())
    truth, shares = np.select([party == "D", party == "R"], [-1, 1]), []
    for way in ("auto", "ties"):
        side = replace(study, settings=replace(study.settings, sides_from=way)).get(scores).side
        agree = np.mean((side == truth)[side * truth != 0])
        shares.append(max(agree, 1 - agree))
    assert shares[0] >= shares[1]
