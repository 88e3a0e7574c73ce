"""Which of the Terms' words are words worth listing, hashtags, mentions or emoji."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.features.text.languages import Languages
from polardash.features.text.methods.breaking import EMOJI_START, as_mask
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stop_words import filler_of, stop_words_of

STOP, WORD, HASHTAG, MENTION, EMOJI = range(5)
# Numbers, times, single letters of the alphabets, and the short endings of Japanese.
_TRIVIAL = (
    r"^(?:#?[\pN_.,]+(?:st|nd|rd|th|[ap]m|[hkms])?|[ap]\.m\.|[\x{0}-\x{7ff}]|\p{Hiragana}{1,3}|ー)$"
)
_PLATFORM_WORDS = {"rt", "amp", "qt", "via", "http", "https"}


@dataclass(frozen=True)
class WordKinds:
    """`kind` and `filler` have an entry for each of the Terms' words.

    A word is STOP if most of its uses are as a stop word. `always_stop` and `stop_in` (Languages ×
    words) tell it exactly. `languages` are those whose lists apply, the main one first.
    """

    kind: np.ndarray
    filler: np.ndarray
    always_stop: np.ndarray
    stop_in: sparse.csr_array
    languages: list[str]

    def is_stop(self, word: np.ndarray, language: np.ndarray) -> np.ndarray:
        """Whether each use of a word, in a text of the language beside it, is as a stop word."""
        listed = self.stop_in.sum(axis=0) > 0
        table = np.c_[np.zeros(self.stop_in.shape[0], bool), self.stop_in[:, listed].toarray()]
        column = (np.cumsum(listed) * listed).astype(np.int32)
        return self.always_stop[word] | table[language, column[word]]


def kinds_of(terms: Terms, found: Languages, named: list[str], own: Iterable[str]) -> WordKinds:
    """The lists of `named` languages apply to all texts. Otherwise a text has its own language's,
    and the English one, since English is mixed into every other."""

    def mask(listed: Iterable[str]) -> np.ndarray:
        return as_mask(pc.is_in(terms.words, pa.array(listed, terms.words.type)))

    everywhere = _PLATFORM_WORDS.union(map(str.lower, own), *map(stop_words_of, named or ["en"]))
    always = mask(everywhere) | as_mask(pc.match_substring_regex(terms.words, _TRIVIAL))
    lists = [set() if named else stop_words_of(code) for code in found.codes]
    stop_in = _membership(terms.words, lists)

    listed = np.flatnonzero(stop_in.sum(axis=0))
    texts = np.arange(terms.text_count)
    in_language = sparse.csr_array(
        (np.ones(len(texts), np.float32), (texts, found.language)), (len(texts), len(lists))
    )
    uses = terms.texts_by_word[listed] @ in_language
    mostly = np.zeros(len(terms.words), bool)
    mostly[listed] = 2 * (uses * stop_in[:, listed].T).sum(axis=1) > uses.sum(axis=1)

    starts = ("^#", "^@", EMOJI_START)
    marked = [as_mask(pc.match_substring_regex(terms.words, start)) for start in starts]
    kind = np.select([always | mostly, *marked], [STOP, HASHTAG, MENTION, EMOJI], WORD)
    languages = named or found.codes[1:] or ["en"]
    filler = mask(set().union(*map(filler_of, languages)))
    return WordKinds(kind.astype(np.int8), filler, always, stop_in, languages)


def _membership(words: pa.Array, lists: list[set[str]]) -> sparse.csr_array:
    """Lists × words."""
    entries = pa.array([entry for listed in lists for entry in listed], words.type)
    word = pc.index_in(entries, words).fill_null(-1).to_numpy()
    row = np.repeat(np.arange(len(lists)), list(map(len, lists)))
    pairs = row[word >= 0], word[word >= 0]
    return sparse.csr_array((np.ones(len(pairs[0]), bool), pairs), (len(lists), len(words)))
