"""Distinctive words hold: not by chance, not by copies, and not by one account."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import polardash
from polardash.errors import InputError
from polardash.features.words.methods import distinctive
from polardash.methods.significance import discoveries

WORDS = np.array([f"word{a}{b}" for a in "abcdefghijklmnopqrst" for b in "abcdefghijklmnopqrst"])


def conversation(own=((), ()), extra=(), space=" "):
    """Two camps of 100 accounts, which draw on one vocabulary and add one of their `own` words."""
    random, rows = np.random.default_rng(0), []
    for account in range(200):
        camp = account % 2
        for day in (1, 1, 2, 2):
            words = [*random.choice(WORDS, 8), *random.choice(own[camp] or [""], 1)]
            rows.append((f"u{account}", "post", None, space.join(words), f"2024-01-0{day}"))
        targets = 2 * random.integers(100, size=6) + camp
        rows += [(f"u{account}", "repost", f"u{n}", None, "2024-01-01") for n in targets]
    rows += [(author, "post", None, text, "2024-01-02") for author, text in extra]
    posts = pd.DataFrame(rows, columns=["author", "kind", "target_author", "text", "time"])
    return polardash.load(posts, left="u0", right="u1")


def distinctive_of(talk, **options):
    table = talk.table("distinctive_words", **options)
    return {name: set(part.word) for name, part in table.groupby("distinctive_of")}


@pytest.mark.parametrize("share", [0.5, 0.1])
def test_one_vocabulary_gives_no_distinctive_word_though_writers_have_habits(share):
    usual, found = 1 / np.arange(1, 1001), 0
    for seed in range(20):
        random = np.random.default_rng(seed)
        writer = random.zipf(1.3, 3000) % 400
        word = random.choice(1000, (3000, 12), p=usual / usual.sum())
        word[:, 0] = random.integers(1000, size=400)[writer]
        pairs = np.repeat(np.arange(3000), 12), word.ravel()
        counts = sparse.csr_array((np.ones(word.size), pairs), (3000, 1000))
        second = (random.random(400) < share)[writer]
        texts = [np.flatnonzero(~second), np.flatnonzero(second)]
        found += distinctive.contrast(counts, np.full(3000, 12), writer, texts).holds.any()
    assert found <= 1


def test_z_by_hand():
    # Each writer has one text. Six of the first ten use the word, and two of the other ten.
    counts = sparse.csr_array(np.r_[[1] * 6, [0] * 4, [1] * 2, [0] * 8][:, None])
    texts = [np.arange(10), np.arange(10, 20)]
    z = distinctive.contrast(counts, np.full(20, 2), np.arange(20), texts).z
    assert z[0, 0] ** 2 == pytest.approx(stats.chi2_contingency([[6, 4], [2, 8]], False).statistic)


def test_discoveries_equal_scipys():
    z = np.random.default_rng(0).normal(np.repeat([0, 3], 200))
    expected = stats.false_discovery_control(stats.norm.sf(z)) <= distinctive.FALSE_DISCOVERIES
    found = discoveries(stats.norm.sf(z), distinctive.FALSE_DISCOVERIES)
    assert (found == expected).all() and 0 < expected.sum() < 200


def test_a_campaign_and_a_prolific_account_make_no_word():
    random = np.random.default_rng(1)
    slogans = ["Sign our petition against the harbour tunnel", "Tunnels kill"]
    copies = [
        (f"u{2 * (n % 100)}", f"@p{n} {slogans[n % 2]} https://t.co/{n}") for n in range(3000)
    ]
    obsessed = [("u1", " ".join([*random.choice(WORDS, 6), "chemtrails"])) for _ in range(1000)]
    talk = conversation(own=(("rent",), ("taxes",)), extra=copies + obsessed)
    assert distinctive_of(talk) == {"Left": {"rent"}, "Right": {"taxes"}}
    assert talk.finding("word_clouds") == "The Left says “rent”; the Right says “taxes”."
    assert talk.table("unique_text").without_near_copies.tolist() == [402, 1400]


def test_no_difference_is_not_the_same_as_no_test():
    talk = conversation()
    assert talk.finding("word_clouds") == "No words or phrases set the sides apart beyond chance."
    assert talk.table("distinctive_words").empty
    few = talk.filter(keyword="wordaa")
    assert few.finding("word_clouds").startswith("Too few accounts")


def test_chinese_camps_phrases_and_emoji():
    talk = conversation(own=(("我们支持改革👍",), ("我们反对增税😡",)), space="，")
    assert distinctive_of(talk, terms="words")["Left"] == {"支持", "改革"}
    assert distinctive_of(talk, terms="emoji") == {"Left": {"👍"}, "Right": {"😡"}}
    talk = conversation(own=(("health care",), ("Amy Coney Barrett",)))
    assert distinctive_of(talk) == {"Left": {"health care"}, "Right": {"Amy Coney Barrett"}}
    assert distinctive_of(talk, terms="words")["Left"] == {"health", "care"}


def test_any_two_selections():
    random = np.random.default_rng(1)
    late = [(f"u{n}", " ".join([*random.choice(WORDS, 6), "verdict"])) for n in range(200)]
    talk = conversation(own=(("rent",), ("taxes",)), extra=late)
    second_day = talk.filter(start="2024-01-02")
    assert distinctive_of(second_day, versus="to=2024-01-01")["from 2 Jan 2024"] == {"verdict"}
    assert distinctive_of(second_day, between="rest")["Selected"] == {"verdict"}
    assert distinctive_of(talk.filter(side="right"))["Selected"] == {"taxes"}
    assert talk.table("word_clouds", between="nobody").columns.tolist() == ["word", "All posts"]
    for wrong in ({"versus": "colour=red"}, {"between": "friends"}):
        with pytest.raises(InputError):
            talk.table("word_clouds", **wrong)
