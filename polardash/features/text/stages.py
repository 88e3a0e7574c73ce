"""Stages that index the texts: their words, languages and links, and the stop words."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import Dataset
from polardash.core.privacy import HIDDEN, Veil, fixed_terms
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.text.languages import Languages, languages_of
from polardash.features.text.methods.links import resolve
from polardash.features.text.methods.tokens import Terms, tokenise
from polardash.features.text.stop_words import parse_languages
from polardash.features.text.word_kinds import (
    WordKinds,
    kinds_of,
)
from polardash.parallel import spread

# Texts × rows of the domain list.
TextSites: TypeAlias = sparse.csr_array


def _common_terms(veil: Veil, terms: Terms) -> Terms:
    """Without links, with pseudonyms for mentions, and with rare or naming words hidden."""

    def masked(word: str) -> str:
        if word[0] == "@":
            return f"@{veil.account(word)}".replace(f"@{HIDDEN}", HIDDEN)
        return veil.word(word)

    words = pa.array(map(masked, terms.words.to_pylist()), terms.words.type)
    unchanged = pc.equal(words, terms.words).take(terms.word)
    spellings = pc.if_else(unchanged, terms.spellings, words.take(terms.word))
    links = pa.nulls(len(terms.links), terms.links.type)
    return replace(terms, words=words, spellings=spellings, links=links)


@stage("Indexing words", text=_common_terms)
def terms(data: Dataset) -> Terms:
    if not len(data.texts):
        raise Unavailable("This data set has no text. Import posts with a text column.")
    return tokenise(data.texts, spread)


@stage("Telling each text's language", text=fixed_terms)
def text_languages(data: Dataset, terms: Terms) -> Languages:
    return languages_of(data, terms)


@stage("Choosing stop words", text=fixed_terms)
def word_kinds(
    terms: Terms, text_languages: Languages, language: str, stop_words: tuple[str, ...]
) -> WordKinds:
    return kinds_of(terms, text_languages, parse_languages(language), stop_words)


@stage("Matching links to rated sites")
def text_sites(data: Dataset, terms: Terms) -> TextSites:
    if not len(data.domains):
        raise Unavailable("This needs rated news domains. Add a table of them on the Data page.")
    site = resolve(terms.links, data.domains["domain"].to_pylist())
    link = np.flatnonzero(site >= 0)
    shape = (len(site), len(data.domains))
    return terms.link_counts @ sparse.csr_array((np.ones(len(link)), (link, site[link])), shape)
