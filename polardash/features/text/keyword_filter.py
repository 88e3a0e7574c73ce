"""The filter by keyword: `q` in the URL."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.filter import Filter
from polardash.core.privacy import HIDDEN, Veil
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.text.methods.keywords import matching_texts
from polardash.features.text.methods.tokens import split_words
from polardash.features.text.stages import terms


@dataclass(frozen=True, kw_only=True)
class _Keywords(Filter):
    def of(self, study: Study) -> str:
        """The study's keywords, as one list."""
        return ", ".join(study.selection.values(self.name))

    def passing(self, study: Study, asked: list[str]) -> np.ndarray:
        return matching_texts(study.stored(terms), study.original.texts, ", ".join(asked))

    def describe(self, study: Study, asked: list[str]) -> str:
        return f"posts with “{', '.join(asked)}”"

    def check_private(self, veil: Veil, asked: list[str]) -> None:
        for keyword in filter(str.strip, ",".join(asked).split(",")):
            words = split_words(pc.utf8_lower(pa.array([keyword])))[0].as_py()
            allowed = all(veil.word(word) != HIDDEN and word[0] != "@" for word in words)
            # Anything else in the keyword, such as a link or a *, would be searched for too.
            only_words = _bare(keyword) == _bare("".join(words))
            if not (allowed and only_words and 0 < len(words) <= 2):
                raise Unavailable(
                    "Accounts are pseudonymous, so only common words that name no one can be "
                    "searched, one or two at a time."
                )


def _bare(text: str) -> str:
    return re.sub(r"[\s'’-]", "", text.lower())


KEYWORDS = _Keywords(
    name="q",
    title="Keyword",
    level="text",
    stage=terms,
    keyword="keyword",
    offered=lambda study: len(study.data.texts) > 0,
    prominent=True,
)
