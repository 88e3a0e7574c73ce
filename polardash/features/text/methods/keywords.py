"""Which texts a keyword filter matches."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.features.text.methods.breaking import PICTURES, UNSPACED, as_mask, broken
from polardash.features.text.methods.tokens import Terms, fold, split_words
from polardash.methods.counting import marked

# Without spaces, a reader may break words elsewhere than ICU does. An emoji has its variants.
_PART_OF_TEXT = re.compile(f"[{UNSPACED}{PICTURES}]")


def matching_texts(
    terms: Terms, texts: pa.Array, keywords: str, match_case: bool = False
) -> np.ndarray:
    """A mask over texts. Commas separate alternatives.

    `vote` matches vote and #vote; `#vote` only the hashtag; `vot*` any ending; `mail in` a phrase.
    """
    found = np.zeros(len(texts), bool)
    for alternative in re.split("[,，、]", unicodedata.normalize("NFC", keywords)):
        if alternative.strip():
            found |= _matching(terms, texts, alternative.strip(), match_case)
    return found


def _matching(terms: Terms, texts: pa.Array, keyword: str, match_case: bool) -> np.ndarray:
    tokens = split_words(pa.array([keyword]))[0].values
    has_link = any(broken(run).links for run in keyword.split())
    if not len(tokens) or has_link or _PART_OF_TEXT.search(keyword):
        part = keyword.replace("\ufe0f", "")
        part = part.rstrip("*") or keyword
        return as_mask(pc.match_substring(texts, part, ignore_case=not match_case))
    found, wanted = np.ones(len(texts), bool), []
    for place, (token, word) in enumerate(zip(tokens, fold(tokens), strict=True), 1):
        open_ended = keyword.endswith("*") and place == len(tokens)
        columns = _columns(terms, word.as_py(), open_ended)
        found &= marked(terms.texts_by_word[columns].indices, len(texts))
        wanted.append((columns, token.as_py()))
    if len(tokens) == 1 and not match_case:
        return found
    places, text = terms.places(np.flatnonzero(found))
    spelling = terms.sequence[places]
    starts = np.arange(len(places) - len(wanted) + 1)
    for step, (columns, token) in enumerate(wanted):
        fits = _spellings(terms, columns, token if match_case else "")
        starts = starts[fits[spelling[starts + step]] & (text[starts + step] == text[starts])]
    return marked(text[starts], len(texts))


def _columns(terms: Terms, word: str, open_ended: bool) -> np.ndarray:
    lookup = terms.starting_with if open_ended else terms.equal_to
    forms = [word] if word[0] in "#@" else [word, f"#{word}"]
    return np.array([column for form in forms for column in lookup(form)], int)


def _spellings(terms: Terms, columns: np.ndarray, start: str) -> np.ndarray:
    """A mask of the spellings of these words that start so, with or without a #."""
    fits = marked(columns, len(terms.words))[terms.word]
    rows = np.flatnonzero(fits)
    bare = pc.utf8_ltrim(terms.spellings.take(rows), "#")
    fits[rows] = as_mask(pc.starts_with(bare, start.lstrip("#")))
    return fits
