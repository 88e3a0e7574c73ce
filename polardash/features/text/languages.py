"""Each distinct text's language: as the file gives it, or else as identified."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NONE, Dataset
from polardash.features.text.methods.breaking import as_mask
from polardash.features.text.methods.languages import UNKNOWN, identify
from polardash.features.text.methods.tokens import Terms

# Codes that platforms still use, though ISO 639 has replaced them.
_RENAMED = {"iw": "he", "in": "id", "ji": "yi", "nb": "no", "fil": "tl"}
# “Undetermined”, “no words”, and X's private codes for posts of only hashtags, media and the like.
_NO_LANGUAGE = re.compile("und|zxx|mul|art|q[a-t][a-z]")
_MOST_WORDS_READ = 200_000


@dataclass(frozen=True)
class Languages:
    """`language` is per distinct text: a place in `codes`, which are ISO 639, the commonest first.

    Entry 0 is "", for a text without words.
    """

    language: np.ndarray
    codes: list[str]

    @property
    def main(self) -> str:
        return self.codes[1] if len(self.codes) > 1 else ""

    def texts_in(self, code: str) -> np.ndarray:
        """A mask over the distinct texts."""
        return (np.array(self.codes) == code)[self.language]


def languages_of(data: Dataset, terms: Terms) -> Languages:
    code = _given(data)
    if len(missing := np.flatnonzero(code == "")):
        is_word = as_mask(pc.match_substring_regex(terms.words, r"^\pL[\pL\pM'\x{200c}]*$"))
        texts_with_it = np.diff(terms.texts_by_word.indptr) * is_word
        common = np.argsort(-texts_with_it, kind="stable")[:_MOST_WORDS_READ]
        read = np.sort(common[is_word[common]])
        place, codes = identify(terms.by_word[missing][:, read], terms.words.take(read))
        code[missing] = np.where(place == UNKNOWN, "", np.array(codes)[place])
    names, language, texts = np.unique(np.append(code, ""), return_inverse=True, return_counts=True)
    order = np.r_[0, 1 + np.argsort(-texts[1:], kind="stable")]
    return Languages(np.argsort(order).astype(np.int16)[language[:-1]], names[order].tolist())


def _given(data: Dataset) -> np.ndarray:
    """Each text's code in the first post that gives one, or ""."""
    code = np.full(len(data.texts), "", "U3")
    column = data.post_columns.get("language")
    if isinstance(column, pa.DictionaryArray):
        codes = np.array([*map(_code, column.dictionary.to_pylist()), ""], "U3")
        value = column.indices.fill_null(NONE).to_numpy()
        posts = np.flatnonzero((codes != "")[value] & (data.posts.text != NONE))
        texts, first = np.unique(data.posts.text[posts], return_index=True)
        code[texts] = codes[value[posts[first]]]
    return code


def _code(given: str) -> str:
    """`pt` from pt-BR, and the first of a list. A language's name in full is no code."""
    found = re.match(r"\W*([a-z]{2,3})(?![^\W_])", given.lower())
    code = _RENAMED.get(found[1], found[1]) if found else ""
    return "" if _NO_LANGUAGE.fullmatch(code) else code
