"""Which words could identify an account."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from polardash.analysis.tokens import Terms

HIDDEN = "[hidden]"
# A rarer word could be searched for, and its post found.
FEWEST_TEXTS = 3
# Shorter names turn up inside other words by chance.
_SHORTEST_IN_HASHTAG, _SHORTEST_IN_WORD = 4, 7


@dataclass(frozen=True)
class Identifiers:
    """Lower-cased handles, and all that names someone: these, ids and the parts of display names.

    A word that is mostly written in lower case is an ordinary word, even if it is a handle too.
    """

    handles: frozenset[str]
    names: frozenset[str]

    @classmethod
    def of(
        cls,
        handles: list[str],
        names: list[str],
        public: list[str],
        terms: Terms | None,
        common: set[str],
    ) -> "Identifiers":
        def parts(given: list[str]) -> set[str]:
            split = [re.findall(r"\w{2,}", name.lower()) for name in given]
            return {part for name in split for part in (*name, "".join(name))}

        ordinary = common | (_mostly_lower_case(terms) if terms else set())
        return cls(
            frozenset(handles),
            frozenset(((parts(names) - parts(public)) | set(handles)) - ordinary),
        )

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


def shown_words(terms: Terms, identifiers: Identifiers) -> set[str]:
    common = terms.words.filter(np.diff(terms.texts_by_word.indptr) >= FEWEST_TEXTS).to_pylist()
    return {word for word in common if not identifiers.name_someone(word)}


def _mostly_lower_case(terms: Terms) -> set[str]:
    uses = terms.counts.sum(axis=0)
    plain = pc.and_(pc.utf8_is_lower(terms.spellings), pc.utf8_is_alpha(terms.spellings))
    lower = np.bincount(terms.word, uses * plain.to_numpy(zero_copy_only=False), len(terms.words))
    total = np.bincount(terms.word, uses, len(terms.words))
    return set(terms.words.filter((lower >= 5) & (lower >= 0.25 * total)).to_pylist())
