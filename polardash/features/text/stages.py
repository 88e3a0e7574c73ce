"""Stages that index the texts: their words, their links, and the words not worth listing."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import stopwordsiso
from scipy import sparse

from polardash.core.dataset import Dataset
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.text.methods.languages import foreign_stop_words, main_language
from polardash.features.text.methods.links import resolve
from polardash.features.text.methods.tokens import Terms, tokenise
from polardash.parallel import spread
from polardash.resources import DATA

STOP, WORD, HASHTAG, MENTION = range(4)


@dataclass(frozen=True)
class WordKinds:
    """STOP, WORD, HASHTAG or MENTION for each of the Terms' words."""

    kind: np.ndarray
    languages: list[str]


@stage("Indexing words", version=2)
def terms(data: Dataset) -> Terms:
    if not len(data.texts):
        raise Unavailable("This data set has no text. Import posts with a text column.")
    return tokenise(data.texts, spread)


@stage("Choosing stop words", version=2)
def word_kinds(terms: Terms, language: str, stop_words: tuple[str, ...]) -> WordKinds:
    words = terms.words
    lists = {code: stop_words_of(code) for code in sorted(stopwordsiso.langs())}
    languages = parse_languages(language) or [main_language(terms, lists) or "en"]
    listed = set().union(*map(stop_words_of, languages), ("rt", "amp", "qt", "via"))
    listed |= {word.lower() for word in stop_words}

    def mask(test: pa.Array) -> np.ndarray:
        return test.to_numpy(zero_copy_only=False)

    # Numbers, and single letters of the alphabetic scripts.
    trivial = pc.match_substring_regex(words, r"^(#?[\pN_]+(st|nd|rd|th|[ap]m)?|[\x{0}-\x{7ff}])$")
    stop = mask(pc.or_(trivial, pc.is_in(words, pa.array(listed, words.type))))
    if not language:
        stop[foreign_stop_words(terms, stop, list(lists.values()))] = True
    marked = [mask(pc.starts_with(words, mark)) for mark in "#@"]
    kind = np.select([stop, *marked], [STOP, HASHTAG, MENTION], WORD)
    return WordKinds(kind.astype(np.int8), languages)


@stage("Matching links to rated sites")
def text_sites(data: Dataset, terms: Terms) -> sparse.csr_array:
    """Texts × rows of the domain list."""
    if not len(data.domains):
        raise Unavailable("This needs rated news domains. Import with --domains FILE.")
    site = resolve(terms.links, data.domains["domain"].to_pylist())
    link = np.flatnonzero(site >= 0)
    shape = (len(site), len(data.domains))
    return terms.link_counts @ sparse.csr_array((np.ones(len(link)), (link, site[link])), shape)


def parse_languages(codes: str) -> list[str]:
    languages = [code.strip() for code in codes.split(",") if code.strip()]
    for code in languages:
        if not stopwordsiso.has_lang(code):
            known = ", ".join(sorted(stopwordsiso.langs()))
            raise InputError(f"There are no stop words for “{code}”. The languages are: {known}.")
    return languages


def stop_words_of(language: str) -> set[str]:
    # The ISO list for English also drops "bill", "act", "state" and "free", which debates turn on.
    if language == "en":
        return set((DATA / "stopwords-en.txt").read_text("utf-8").split())
    return stopwordsiso.stopwords(language)
