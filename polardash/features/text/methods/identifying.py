"""Which words could identify an account."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from polardash.features.text.methods.tokens import Terms

# A rarer word could be searched for, and its post found.
FEWEST_TEXTS = 3
_MANY_NAMES, _ACCOUNTS_AT_ONCE = 5, 100_000
# Shorter names turn up inside other words by chance.
_SHORTEST_IN_HASHTAG, _SHORTEST_IN_WORD = 4, 7


@dataclass(frozen=True)
class Identifiers:
    """Lower-cased handles, and all that names someone: these, ids and the parts of display names.

    Ordinary words do not: those often written in lower case, and those in many display names.
    """

    handles: frozenset[str]
    names: frozenset[str]

    @classmethod
    def of(
        cls,
        active: list[str],
        mentioned: list[str],
        names: list[str],
        public: list[str],
        terms: Terms | None,
        common: set[str],
    ) -> "Identifiers":
        """Any word is somebody's handle, so those that are only `mentioned` pass more easily."""

        def parts(given: list[str]) -> Counter[str]:
            split = [re.findall(r"\w{2,}", name.lower()) for name in set(given)]
            return Counter(part for name in split for part in {*name, "".join(name)})

        named = parts(names)
        ordinary = (
            common | _in_lower_case(terms, 0.25) | {p for p, n in named.items() if n >= _MANY_NAMES}
        )
        naming = (
            (named.keys() - parts(public).keys())
            | {*active}
            | ({*mentioned} - _in_lower_case(terms, 0))
        )
        return cls(frozenset({*active, *mentioned}), frozenset(naming - ordinary))

    def name_someone(self, word: str) -> bool:
        """Whether a lower-cased word or hashtag is a name, or has one inside."""
        bare = word.lstrip("#@")
        shortest = _SHORTEST_IN_HASHTAG if word.startswith("#") else _SHORTEST_IN_WORD
        inside = (
            bare[a:b]
            for a in range(len(bare))
            for b in range(a + shortest, min(len(bare), a + 30) + 1)
        )
        return bare in self.names or any(part in self.names for part in inside)


def shown_words(
    terms: Terms, posted: sparse.csr_array, fewest_authors: int, identifiers: Identifiers
) -> set[str]:
    """The words in wide use that name no one. `posted` is accounts × texts."""
    common = np.flatnonzero(np.diff(terms.texts_by_word.indptr) >= FEWEST_TEXTS)
    counts, authors = terms.by_word[:, common], np.zeros(len(common), int)
    for start in range(0, posted.shape[0], _ACCOUNTS_AT_ONCE):
        authors += np.bincount(
            (posted[start : start + _ACCOUNTS_AT_ONCE] @ counts).indices, minlength=len(common)
        )
    widely = terms.words.take(common[authors >= fewest_authors]).to_pylist()
    return {word for word in widely if not identifiers.name_someone(word)}


def _in_lower_case(terms: Terms | None, share: float) -> set[str]:
    """The words that are written in lower case five times or more, and in this share of uses."""
    if terms is None:
        return set()
    uses = terms.uses
    plain = pc.and_(pc.utf8_is_lower(terms.spellings), pc.utf8_is_alpha(terms.spellings))
    lower = np.bincount(terms.word, uses * plain.to_numpy(zero_copy_only=False), len(terms.words))
    total = np.bincount(terms.word, uses, len(terms.words))
    return set(terms.words.filter((lower >= 5) & (lower >= share * total)).to_pylist())
