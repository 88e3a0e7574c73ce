"""Phrases and names, and what pseudonyms leave of them."""

import numpy as np
import pandas as pd
import pytest

import polardash
from polardash.core.privacy import HIDDEN
from polardash.errors import Unavailable
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.text.phrase_stages import text_phrases
from polardash.features.text.stages import terms
from polardash.presenting.mask import Mask

SAID = {
    "Amy Coney Barrett": 30,
    "Judge Amy Coney Barrett": 12,
    "pre-existing conditions": 20,
    "Department of Justice": 15,
    "health care": 40,
    "health care workers": 5,
    "harbour tunnel": 4,
    "apples, oranges": 30,
}


@pytest.fixture(scope="module")
def study():
    random, words = np.random.default_rng(0), [f"w{n}x" for n in range(300)]
    said = [phrase for phrase, times in SAID.items() for _ in range(times)]
    said += ["Sign this strange petition"] * 50
    texts = [
        f"{phrase} https://t.co/{n}"
        if phrase.startswith("Sign")
        else " ".join([*random.choice(words, 4), phrase, *random.choice(words, 4)])
        for n, phrase in enumerate(said)
    ]
    posts = pd.DataFrame({"author": [f"u{n}" for n in range(len(texts))], "text": texts})
    return polardash.load(posts)._study


def test_phrases_are_found_and_take_their_words(study):
    found = study.get(text_phrases)
    uses = dict(
        zip(found.spellings(study.get(terms)).to_pylist(), found.counts.sum(axis=0), strict=True)
    )
    assert {phrase: uses[phrase] for phrase in found.written.to_pylist()} == {
        "Amy Coney Barrett": 42,
        "pre-existing conditions": 20,
        "Department of Justice": 15,
        "health care": 45,
        "harbour tunnel": 4,
    }
    assert [uses[word] for word in ("health", "Judge", "workers", "of")] == [0, 12, 5, 0]


def test_pseudonyms_hide_rare_phrases_and_long_ones(study):
    hidden = Mask(study, b"key").over(study)
    shown = set(hidden.get(text_phrases).written.to_pylist())
    assert shown == {"Amy Coney Barrett", "health care", HIDDEN}
    assert KEYWORDS.mask(hidden, ["health care"]).sum() == 45
    with pytest.raises(Unavailable):
        KEYWORDS.mask(hidden, ["petition t.co/200"])
