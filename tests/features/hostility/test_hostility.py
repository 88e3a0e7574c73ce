from urllib.parse import parse_qsl

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import polardash
from polardash.catalog import PANELS
from polardash.errors import InputError, Unavailable
from polardash.features.hostility import model_scores
from polardash.features.hostility.gaps import verdict_line
from polardash.features.hostility.methods.tone import valences
from polardash.features.hostility.tone_stages import text_tone
from polardash.features.text.methods.tokens import tokenise

RUDE, KIND = "you are a stupid liar and this is awful", "thank you for the great work on this"


def exchange(to_own=0.1, to_others=0.5, count=2400, **settings):
    """Two camps of 60 that repost their own, and reply to anyone."""
    random = np.random.default_rng(0)
    author, target = random.integers(120, size=(2, count))
    crossing = author // 60 != target // 60
    rude = random.random(count) < np.where(crossing, to_others, to_own)
    replies = pd.DataFrame(
        {"author": author, "kind": "reply", "target": target, "rude": 1.0 * rude}
    )
    replies["text"] = [f"{RUDE if one else KIND} number {n}" for n, one in enumerate(rude)]
    replies["time"] = pd.Timestamp("2025-03-01") + pd.to_timedelta(np.arange(count) * 20, "min")
    fans = np.repeat(np.arange(120), 12)
    reposts = pd.DataFrame({"author": fans, "kind": "repost", "time": replies.time[0]})
    reposts["target"] = (fans // 60 ^ (random.random(len(fans)) < 0.02)) * 60 + random.integers(
        60, size=len(fans)
    )
    posts = pd.concat([replies[author != target], reposts])
    posts[["author", "target"]] = "u" + posts[["author", "target"]].astype(str)
    settings = {"relation": "repost", "left": "u0", "right": "u60"} | settings
    truth = replies[author != target].groupby(
        [author[author != target] // 60, crossing[author != target]]
    )
    return polardash.load(posts, **settings), truth.rude.mean().unstack().to_numpy()


def by_camp(town):
    return town.table("hostility_gap").set_index("camp").loc[["Left", "Right"]]


@pytest.mark.parametrize(
    ("text", "negative", "positive"),
    [
        ("good but bad", 1, 2),
        ("This isn’t very good", 1.48, 0),
        ("never bad", 0, 0.74),
        ("No. Good!", 0, 2),
        ("not that it was good", 0, 2),
        ("not only bad", 1, 0),
        ("#bad @bad bad.example/bad", 0, 0),
    ],
)
def test_a_negation_reaches_three_words_of_its_clause(text, negative, positive):
    terms = tokenise(pa.array(["it is not", text, ""], pa.large_string()))
    found = np.array(valences(terms, {"good": 2, "bad": -1, "no": -1}))
    assert found[:, 1] == pytest.approx([negative, positive])


def test_tone_agrees_with_vader(demo):
    texts, vader = demo._study.data.texts[:500].to_pylist(), SentimentIntensityAnalyzer()
    ours = pd.Series(demo._study.get(text_tone).sentiment[:500])
    assert ours.corr(pd.Series([vader.polarity_scores(t)["compound"] for t in texts])) > 0.9


@pytest.mark.parametrize("source", ["lexicon", "rude"])
def test_a_planted_gap_is_found_exactly(source):
    town, truth = exchange(hostility=source)
    table = by_camp(town)
    assert table[["to_own", "to_others"]].to_numpy() == pytest.approx(truth)
    assert (table.gap_low < 0.4).all() and (table.gap_high > 0.4).all()
    word = "negative in tone" if source == "lexicon" else "hostile"
    assert verdict_line(town._study).startswith(f"Each side's posts are more often {word}")


def test_camps_that_are_equally_rude_to_all_show_no_gap():
    few, _ = exchange(0.3, 0.3, count=400)
    assert few.finding("hostility_gap").startswith("It is not certain whether")
    town, _ = exchange(0.3, 0.3, count=6000)
    assert town.finding("hostility_gap").startswith("No side's posts are clearly")
    assert "not clearly more negative in one period" in town.finding("hostility_over_time")


def test_too_few_exchanges_never_read_as_no():
    town, _ = exchange(count=20)
    assert "too rarely to tell" in verdict_line(town._study)


@pytest.mark.parametrize("name", ["hostility_gap", "hostility_over_time"])
def test_each_dot_opens_the_posts_that_it_counted(name):
    town, _ = exchange()
    traces = PANELS[name].answer(town._study).drawing.traces
    for trace in (one for one in traces if "customdata" in one):
        behind = town.using(**dict(parse_qsl(trace["customdata"][1].partition("?")[2])))
        counted = int(behind.finding("hostile_posts").split()[1].replace(",", ""))
        share = trace["x" if name == "hostility_gap" else "y"][1]
        assert len(behind.table("hostile_posts")) / counted == pytest.approx(share)


def test_a_filter_by_hostility_chooses_posts_and_leaves_the_shares_alone():
    town, _ = exchange()
    worst = town.filter(hostility="0.5..1")
    assert worst.table("posts").text.str.startswith(RUDE).all()
    assert worst.finding("hostility_gap") == town.finding("hostility_gap")


@pytest.mark.parametrize(
    "text", ["这个比赛太糟糕了，我不喜欢", "Das ist wirklich die schlechteste Idee"]
)
def test_other_languages_get_no_score_and_no_figure(text):
    posts = pd.DataFrame({"author": [f"u{n}" for n in range(40)], "text": text})
    town = polardash.load(posts.assign(text=posts.text + posts.index.astype(str)))
    assert town.table("posts").hostility.isna().all()
    for panel in ("hostility_gap", "sentiment_spread"):
        with pytest.raises(Unavailable, match=r"only .*English"):
            town.table(panel)
    assert "could not be measured" in verdict_line(town._study)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.1, None, 0.9], [0.1, np.nan, 0.9]),
        ([1, 2, 5], [0, 0.25, 1]),
        (["Yes", "no", None], [1, 0, np.nan]),
        ([-1, 0, 1], "no scale"),
        (["mild", "no", "yes"], "must hold numbers"),
    ],
)
def test_the_users_column(values, expected):
    posts = pd.DataFrame({"author": list("abc"), "text": list("xyz"), "Anger": values})
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            polardash.load(posts, hostility="Anger")
    else:
        table = polardash.load(posts, hostility="Anger").table("posts").sort_values("author")
        assert table.hostility.tolist() == pytest.approx(expected, nan_ok=True)
    with pytest.raises(InputError, match="no column “rage”"):
        polardash.load(posts, hostility="rage")


def test_the_model_reads_a_sample_and_the_shares_allow_for_what_words_miss(monkeypatch):
    """The stand-in also takes every seventh text for hostile, which no word predicts."""
    read = []

    def is_hostile(text):
        return text.startswith(RUDE) or int(text.split()[-1]) % 7 == 0

    class StandIn:
        def read(self, texts):
            read.extend(texts)
            return np.where([*map(is_hostile, texts)], 2.0, -7.0), np.full(len(texts), 32)

    monkeypatch.setattr(model_scores, "ToxicityModel", StandIn)
    monkeypatch.setattr(model_scores, "SAMPLE", 600)
    town, rude = exchange(count=6000, hostility="model")
    table, truth = by_camp(town), rude + (1 - rude) / 7
    assert len(set(read)) == len(read) == 600
    assert (table[["to_own_low", "to_others_low"]].to_numpy() < truth).all()
    assert (table[["to_own_high", "to_others_high"]].to_numpy() > truth).all()
    assert town.table("posts").query("kind == 'reply'").hostility.between(0, 1).all()
    assert set(town.table("hostile_posts").text) == set(filter(is_hostile, read))
