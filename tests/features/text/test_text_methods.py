"""Words, links and contrasts."""

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from polardash.features.text.methods import tokens
from polardash.features.text.methods.keywords import matching_texts
from polardash.features.text.methods.links import resolve, site_name
from polardash.features.text.methods.tokens import tokenise
from polardash.methods.word_contrast import chi_square, log_odds

TEXTS = pa.array(
    [
        "Vote, vote… VOTE! Trump’s plan#now (see:https://a.example/vote).",
        "#Vote by mail-in ballot @Ann",
        "Devoted voters in the mail room ❤️",
        "l'état ne veut pas नमस्ते",
        "我们要投票了",
    ],
    pa.large_string(),
)
TERMS = tokenise(TEXTS)


def counts(row):
    pairs = zip(TERMS.words.to_pylist(), TERMS.by_word.toarray()[row], strict=True)
    return {word: count for word, count in pairs if count}


def test_words_hashtags_and_links_come_apart():
    assert counts(0) == {"vote": 3, "trump": 1, "plan": 1, "#now": 1, "see": 1}
    assert set(counts(1)) == {"#vote", "by", "mail", "in", "ballot", "@ann"}
    assert set(counts(3)) == {"état", "ne", "veut", "pas", "नमस्ते"}
    assert TERMS.links.to_pylist() == ["https://a.example/vote"]
    assert TERMS.link_counts.sum(axis=1).tolist() == [1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("keywords", "rows"),
    [
        ("VOTE", [0, 1]),
        ("#vote", [1]),
        ("vot*", [0, 1, 2]),
        ("mail in", [1]),
        ("trump's plan", [0]),
        ("plan, room", [0, 2]),
        ("@ann", [1]),
        ("❤", [2]),
        ("投票", [4]),
        ("(.*[", []),
    ],
)
def test_keywords(keywords, rows):
    assert np.flatnonzero(matching_texts(TERMS, TEXTS, keywords)).tolist() == rows


@pytest.mark.parametrize(
    ("link", "site"),
    [
        ("HTTPS://WWW.News.example:443/a?b", "news.example"),
        ("http://edition.news.example?x=1", "news.example"),
        ("https://opinion.news.example/a", "opinion.news.example"),
        ("https://portal.example/news/today", "portal.example/news"),
        ("https://portal.example/newsletter", None),
        ("https://fakenews.example/", None),
        ("https://news.example.other.example/", None),
        ("https://facebook.com/anyone", None),
    ],
)
def test_links_find_the_most_specific_listed_site(link, site):
    domains = ["facebook.com", "news.example", "opinion.news.example", "portal.example/news"]
    assert [*domains, None][resolve(pa.array([link]), domains)[0]] == site


def test_chi_square_equals_scipy():
    first, second = np.array([30, 5, 65]), np.array([10, 40, 150])
    expected = stats.chi2_contingency([[30, 70], [10, 190]], correction=False).statistic
    assert chi_square(first, second)[0] == pytest.approx(expected)


def test_log_odds_by_hand():
    # Twenty words in all, so the prior is each word's pooled count: 10.
    ratio, z = log_odds(np.array([8, 2]), np.array([2, 8]))
    expected = np.log(12 / 18) - np.log(18 / 12)
    assert ratio == pytest.approx([expected, -expected])
    assert z[0] == pytest.approx(expected / np.sqrt(1 / 18 + 1 / 12))


@pytest.mark.parametrize(
    ("domain", "name"),
    [
        ("fox-news.com", "foxnews"),
        ("bbc.co.uk", "bbc"),
        ("asahi.ne.jp", "asahi"),
        ("courier.example", "courier"),
        ("edition.cnn.com", ""),
        ("yahoo.com/news", ""),
        ("facebook.com", ""),
    ],
)
def test_an_outlet_is_named_by_what_stands_before_the_public_suffix(domain, name):
    assert site_name(domain) == name


def test_batches_and_cut_ends_change_no_count(monkeypatch):
    texts = pa.array(["vote now, vote ear…", "", "vote for hea…", "now or never", "never ag…"])
    weights = np.arange(10).reshape(5, 2)
    monkeypatch.setattr(tokens, "BATCH_TEXTS", 2)
    terms = tokens.tokenise(texts)
    kept = " ".join(terms.spellings.take(terms.sequence).to_pylist())
    assert kept == "vote now vote vote for now or never never"
    assert (terms.weighted_uses(weights) == terms.counts.T @ weights).all()
