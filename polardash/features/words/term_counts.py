"""Word counts under the filter, for the panels that show words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.palette import POLES, Sides
from polardash.charts.wording import counted
from polardash.core.grids import top
from polardash.core.memoize import per_view
from polardash.core.panel import Choice
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores
from polardash.features.text import stages as text_stages
from polardash.features.text.stages import HASHTAG, MENTION, WORD, word_kinds
from polardash.features.words.stages import WordCounts, count_words, word_counts
from polardash.methods.word_contrast import chi_square, log_odds

KIND = Choice("terms", "Show", {"words": "Words", "hashtags": "Hashtags", "mentions": "Mentions"})
CASE = Choice("case", "Letter case", {"ignore": "Any case", "match": "Match case"})
SIZE = Choice("size", "Size by", {"contrast": "Most distinctive", "uses": "Most used"})
_KINDS = {"words": WORD, "hashtags": HASHTAG, "mentions": MENTION}
SIGNIFICANT_Z = 1.96


@dataclass(frozen=True)
class Tally:
    """The terms in use under the filter, with two rows of counts, one per side."""

    words: pa.Array
    uses: np.ndarray
    distinct_uses: np.ndarray
    chi_square: np.ndarray
    log_odds: np.ndarray
    z: np.ndarray

    @property
    def contrast(self) -> tuple[np.ndarray, np.ndarray]:
        if not self.uses.sum(axis=1).all():
            raise Unavailable("A contrast needs posts from both sides, and these are all from one.")
        return self.log_odds, self.z

    def spelled(self, places: np.ndarray) -> list[str]:
        return self.words.take(places).to_pylist()


@per_view
def side_counts(study: Study) -> WordCounts:
    terms = study.get(text_stages.terms)
    if study.optional(scores) is None:  # Without sides, everyone counts as the first.
        return count_words(terms, accounts.selected_copies(study)[:, 1:])
    if study.scope.is_everything:
        return study.get(word_counts)
    return count_words(terms, accounts.selected_copies(study)[:, ::2])


@per_view
def tally_of(study: Study) -> Tally:
    return count_terms(side_counts(study), study)


def count_terms(counts: WordCounts, study: Study) -> Tally:
    terms = study.get(text_stages.terms)
    wanted = study.get(word_kinds).kind == _KINDS[KIND.of(study)]
    rows = np.vstack([counts.uses, counts.distinct_uses])
    if CASE.of(study) == "match":
        words, wanted = terms.spellings, wanted[terms.word]
    else:
        words = terms.usual_spelling
        rows = np.array([np.bincount(terms.word, row, len(words)) for row in rows], np.int64)
    used = np.flatnonzero(wanted & rows[:2].any(axis=0))
    words, uses, distinct = words.take(used), rows[:2, used], rows[2:, used]
    # Hidden words count in the totals, so that the others' figures stay as they are.
    shown = pc.not_equal(words, HIDDEN).to_numpy(zero_copy_only=False)
    columns = uses, distinct, chi_square(*uses), *log_odds(*distinct)
    return Tally(words.filter(shown), *(column[..., shown] for column in columns))


def filled_tally(study: Study) -> Tally:
    if not len(tally_of(study).words):
        raise Unavailable(f"The selected posts by accounts with a side have no {KIND.of(study)}.")
    return tally_of(study)


def term_table(tally: Tally, sides: Sides, places: np.ndarray) -> pd.DataFrame:
    names = sides.names
    columns = {
        "word": tally.spelled(places),
        **dict(zip(names, tally.uses[:, places], strict=True)),
    }
    if len(tally.words) and tally.uses.sum(axis=1).all():
        ratio, z = tally.contrast
        columns |= {
            "chi_square": tally.chi_square[places],
            "log_odds": ratio[places],
            "z": z[places],
        }
    return pd.DataFrame(columns)


def word_link(study: Study, word: str) -> str:
    kept = {choice.name: study.selection.get(choice.name) for choice in (KIND, CASE, SIZE)}
    return study.selection.link("words", word=word, **kept) + "#word_posts"


def word_cell(study: Study, word: str) -> Cell:
    return Cell(word, word_link(study, word))


def distinctive(study: Study, pole: int, count: int) -> np.ndarray:
    z = filled_tally(study).contrast[1] * pole
    places = top(z, count)
    return places[z[places] > 0]


def posts_per_side(study: Study) -> str:
    posts, names = side_counts(study).posts, sides_of(study).names
    return " · ".join(
        f"{name}: {counted(n, 'post')}" for name, n in zip(names, posts, strict=True) if n
    )


def contrast_finding(study: Study) -> str:
    tally, sides = filled_tally(study), sides_of(study)
    parts = []
    for pole in POLES:
        places = distinctive(study, pole, 3)
        if len(places := places[np.abs(tally.contrast[1][places]) >= SIGNIFICANT_Z]):
            parts.append(f"{sides.phrase(pole)} says {wording.quoted(tally.spelled(places))}")
    return wording.sentence("; ".join(parts) or "the sides use much the same words") + "."
