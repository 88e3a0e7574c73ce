"""Words in every script, without markup, link fragments or cut ends."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polardash.features.text.methods import tokens
from polardash.features.text.methods.breaking import break_runs, broken
from polardash.features.text.methods.keywords import matching_texts
from polardash.features.text.methods.tokens import tokenise


def column(*texts):
    return pa.array(texts, pa.large_string())


def tokens_of(*texts):
    terms = tokenise(column(*texts))
    spelled = np.array(terms.spellings.to_pylist(), object)[terms.sequence]
    return [" ".join(part) for part in np.split(spelled, terms.starts[1:-1])]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我们要投票了，你呢？", "我们 要 投票 了 你 呢"),
        ("明日は選挙です #東京五輪", "明日 は 選挙 です #東京五輪"),
        ("ภาษาไทยง่าย", "ภาษา ไทย ง่าย"),
        ("#भारत की जय", "#भारत की जय"),
        ("مرحبا، بالعالم! می\u200cخواهم", "مرحبا بالعالم می\u200cخواهم"),
        ("#高考#真的 #数学[话题]# 好[笑哭R]", "#高考 真的 #数学 好 [笑哭R]"),
        ("&gt;quoted &amp;#x200B; Q&amp;A<br>end [deleted]", "quoted Q A end"),
        ("bsky.app/profile/a.bsky.social and vote.gov, me@mail.org", "and"),
        (
            "@ann.bsky.social @bo@mas.to @José's @Cy.Then",
            "@ann.bsky.social @bo@mas.to @José @Cy Then",
        ),
        ("the U.S. owes $3.5 trillion.Next", "the U.S. owes 3.5 trillion Next"),
        ("yes👍🏽🇩🇪 👨‍👩‍👧 :smile: ©", "yes 👍🏽 🇩🇪 👨‍👩‍👧 :smile:"),
        ("𝐁𝐨𝐥𝐝 ＃ｗｉｄｅ soft\xadware no\xa0break", "Bold #wide software no break"),
        ("", ""),
    ],
)
def test_tokens(text, expected):
    assert tokens_of(text) == [expected]


def test_links_without_a_scheme_are_links():
    terms = tokenise(column("see www.a.example/x, news.co.uk/y... 看https://b.example/z。好"))
    assert set(terms.links.to_pylist()) == {
        "www.a.example/x",
        "news.co.uk/y",
        "https://b.example/z",
    }


def test_a_cut_end_is_no_word_but_a_pause_is():
    found = tokens_of(
        "no to #Gr…", "no to the coali… https://t.co/a", "oh well…", "well well", "see https://t.c…"
    )
    assert found == ["no to", "no to the", "oh well", "well well", "see"]


_BITS = [*"aZé9_-'’.,:#@(\"!…$ж你", "ab", "'s", "http://", "x.org", "&amp;"]


@given(st.lists(st.lists(st.sampled_from(_BITS), min_size=1, max_size=6).map("".join), min_size=1))
@settings(derandomize=True, max_examples=150, deadline=None)
def test_trimming_in_bulk_equals_breaking_one_by_one(runs):
    found = break_runs(column(*runs))
    for row, run in enumerate(runs):
        alone, part = broken(run), slice(*found.joints.indptr[row : row + 2])
        assert found.tokens.take(found.joints.indices[part]).to_pylist() == alone.tokens
        assert found.joints.data[part].tolist() == alone.joints
        assert found.open[row] == alone.open


def test_batches_leave_no_trace(monkeypatch):
    texts = ["a b https://x.example/1", "", "b c #d cu…", "https://x.example/1 a", "😀"]
    whole, links = tokens_of(*texts), tokenise(column(*texts)).link_counts.toarray()
    monkeypatch.setattr(tokens, "BATCH_TEXTS", 2)
    assert tokens_of(*texts) == whole
    assert (tokenise(column(*texts)).link_counts.toarray() == links).all()


@pytest.mark.parametrize(
    ("keyword", "match_case", "rows"),
    [
        ("Care", True, [0]),
        ("care", True, [1, 2]),
        ("Care", False, [0, 1, 2]),
        ("health care", False, [1]),
        ("pre-existing conditions", False, [3]),
        ("vote.gov", False, [3]),
    ],
)
def test_phrases_and_letter_case(keyword, match_case, rows):
    texts = column(
        "Care Act health",
        "care for health care",
        "#care, health",
        "pre existing conditions vote.gov",
    )
    found = matching_texts(tokenise(texts), texts, keyword, match_case)
    assert np.flatnonzero(found).tolist() == rows
