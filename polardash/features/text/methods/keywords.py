"""Which texts a keyword filter matches."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.features.text.methods.tokens import Terms, split_words

# Scripts that put no spaces between words, where a keyword is part of a longer run.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def matching_texts(terms: Terms, texts: pa.Array, keywords: str) -> np.ndarray:
    """A mask over texts. Commas separate alternatives, and letter case does not matter.

    `vote` matches vote and #vote; `#vote` only the hashtag; `vot*` any ending; `mail in` a phrase.
    """
    found = np.zeros(len(texts), bool)
    for alternative in unicodedata.normalize("NFC", keywords).split(","):
        if alternative.strip():
            found |= _matching(terms, texts, alternative.strip())
    return found


def _matching(terms: Terms, texts: pa.Array, keyword: str) -> np.ndarray:
    words = split_words(pc.utf8_lower(pa.array([keyword])))[0].as_py()
    if not words or "://" in keyword:  # An emoji or a link: neither is in the index.
        return pc.match_substring(texts, keyword, ignore_case=True).to_numpy(zero_copy_only=False)
    open_ended = keyword.endswith("*")
    found = np.ones(len(texts), bool)
    for place, word in enumerate(words, 1):
        columns = list(_columns(terms, word, open_ended and place == len(words)))
        has_word = np.zeros(len(texts), bool)
        has_word[terms.texts_by_word[np.array(columns, int)].indices] = True
        found &= has_word
    if len(words) > 1:
        rows = np.flatnonzero(found)
        between = r"(?:['’]s)?[^\pL\pN]+"
        phrase = between.join(word.replace("'", "['’]") for word in words)
        pattern = rf"(?:^|[^\pL\pN]){phrase}" + ("" if open_ended else r"(?:$|[^\pL\pN])")
        in_order = pc.match_substring_regex(texts.take(rows), pattern, ignore_case=True)
        found[rows] = in_order.to_numpy(zero_copy_only=False)
    return found


def _columns(terms: Terms, word: str, open_ended: bool) -> Iterable[int]:
    if _UNSPACED.search(word):
        return pc.indices_nonzero(pc.match_substring(terms.words, word)).to_pylist()
    lookup = terms.starting_with if open_ended else terms.equal_to
    forms = [word] if word[0] in "#@" else [word, f"#{word}"]
    return [column for form in forms for column in lookup(form)]
