"""A language per text, and its stop words."""

from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from py3langid import langid

import polardash
from polardash.features.text.methods.languages import sequences_in
from polardash.features.text.stages import terms, text_languages, word_kinds
from polardash.features.text.word_kinds import STOP, WORD

TEXTS = {
    "The war must end before more people die": "en",
    "Nobody wins a war like this one": "en",
    "They voted against the war again yesterday": "en",
    "Die Regierung war gestern nicht bereit, die Steuern zu senken": "de",
    "El gobierno no quiere bajar los impuestos este año": "es",
    "我们明天要去投票": "zh",
    "明日は選挙に行きます": "ja",
    "Правительство не хочет снижать налоги": "ru",
    "الحكومة لا تريد خفض الضرائب": "ar",
    "รัฐบาลไม่ต้องการลดภาษี": "th",
    "#vote 👍 https://a.example": "",
}


def study_of(folder, **columns):
    pd.DataFrame({"author": "ann", "text": list(TEXTS), **columns}).to_csv(folder / "posts.csv")
    return polardash.load(folder / "posts.csv")._study


def languages(study):
    found = study.get(text_languages)
    return dict(
        zip(study.data.texts.to_pylist(), np.array(found.codes)[found.language], strict=True)
    )


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return study_of(tmp_path_factory.mktemp("languages"))


def test_each_text_has_its_language(study):
    assert languages(study) == TEXTS
    assert study.get(text_languages).main == "en"


def test_the_files_own_language_counts_first(tmp_path):
    given = ["en-GB", "iw", "und", *[""] * (len(TEXTS) - 3)]
    found = languages(study_of(tmp_path, language=given))
    assert found == TEXTS | {"Nobody wins a war like this one": "he"}


def test_a_stop_word_of_one_language_is_a_word_of_another(study):
    kinds, codes = study.get(word_kinds), study.get(text_languages).codes
    war, die = (study.get(terms).equal_to(word)[0] for word in ("war", "die"))
    assert kinds.kind[[war, die]].tolist() == [WORD, STOP]
    language = np.array([codes.index(code) for code in ("en", "de", "en", "de")])
    assert kinds.is_stop(np.array([war, war, die, die]), language).tolist() == [0, 1, 0, 1]


def test_words_read_in_bulk_have_the_sequences_that_the_library_finds():
    library = langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE)
    words, starts = ["wählen", "the", "投票", "налоги"], [row * 256 for row in library.tk_row]
    for word, row in zip(words, sequences_in(pa.array(words)).toarray(), strict=True):
        found = langid.visit_counts(
            library.tk_nextmove, starts, library.tk_output, f" {word} ".encode()
        )
        assert Counter({n: row[n] for n in np.flatnonzero(row)}) == (found or {})
