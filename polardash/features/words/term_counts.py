"""Each group's words under the filter, and which set it apart."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.grids import top
from polardash.core.memoize import per_dataset, per_selection, per_view
from polardash.core.panel import Choice
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.evidence_notes import circular_words_note
from polardash.features.camps.stages import scores
from polardash.features.stance.placing import OTHERS
from polardash.features.text.methods.breaking import as_mask
from polardash.features.text.origin_stages import text_origins
from polardash.features.text.phrase_stages import text_phrases
from polardash.features.text.stages import terms, word_kinds
from polardash.features.text.word_kinds import EMOJI, HASHTAG, MENTION, WORD
from polardash.features.words.groups import BETWEEN, Group, groups_of, way_of
from polardash.features.words.methods.distinctive import Contrast, contrast
from polardash.features.words.stages import word_counts
from polardash.methods.counting import marked, occurrences
from polardash.methods.word_contrast import chi_square, log_odds

KIND = Choice(
    "terms",
    "Show",
    {
        "phrases": "Words and phrases",
        "words": "Single words",
        "hashtags": "Hashtags",
        "mentions": "Mentions",
        "emoji": "Emoji",
    },
)
CASE = Choice("case", "Letter case", {"ignore": "Any case", "match": "Match case"})
SIZE = Choice("size", "Size by", {"contrast": "Most distinctive", "uses": "Most used"})
_KINDS = {"words": WORD, "hashtags": HASHTAG, "mentions": MENTION, "emoji": EMOJI}
# More texts than this add nothing to the test but time.
_MOST_TESTED = 200_000
# Below this share of the texts, picking them out is quicker than multiplying the rest by zero.
_FEW_TEXTS = 0.4


@dataclass(frozen=True)
class Vocabulary:
    """The terms of one kind. `counts` is texts × `written`, which are `columns` of all terms.

    Those that pseudonyms hide are not `shown`, but count, so that the others' figures stay.
    """

    counts: sparse.csr_array
    written: pa.Array
    columns: np.ndarray
    shown: np.ndarray

    @classmethod
    def of(cls, counts: sparse.csr_array, written: pa.Array, wanted: np.ndarray) -> "Vocabulary":
        columns = np.flatnonzero(wanted)
        written = written.take(columns)
        return cls(counts[:, columns], written, columns, as_mask(pc.not_equal(written, HIDDEN)))


@dataclass(frozen=True)
class Tally:
    """The terms in use, with a row per group. `uses` counts every post."""

    groups: list[Group]
    words: pa.Array
    uses: np.ndarray
    contrast: Contrast
    chi_square: np.ndarray
    log_odds: np.ndarray

    @property
    def shown(self) -> list[tuple[int, Group]]:
        return [(row, group) for row, group in enumerate(self.groups) if group.shown]

    @property
    def compares(self) -> bool:
        return int(np.count_nonzero(self.contrast.writers)) > 1

    @property
    def differs(self) -> bool:
        return any(self.contrast.holds[row].any() for row, _ in self.shown)

    def spelled(self, places: np.ndarray) -> list[str]:
        return self.words.take(places).to_pylist()

    def distinctive(self, row: int, count: int) -> np.ndarray:
        places = np.flatnonzero(self.contrast.holds[row])
        return places[top(self.contrast.strength[row, places], count)]


def kind_of(study: Study) -> str:
    """Letter case is matched in single words."""
    kind = KIND.of(study)
    return "words" if kind == "phrases" and CASE.of(study) == "match" else kind


def noun_of(study: Study) -> str:
    return KIND.options[kind_of(study)].lower().removeprefix("single ")


@per_dataset
def phrase_vocabulary(study: Study) -> Vocabulary:
    found = study.get(text_phrases)
    return Vocabulary.of(found.counts, found.spellings(study.get(terms)), found.telling)


def _vocabulary(study: Study) -> Vocabulary:
    if kind_of(study) == "phrases":
        return phrase_vocabulary(study)
    options = {KIND.name: kind_of(study), CASE.name: CASE.of(study)}
    return _single_terms(study.view(study.selection.shared().unfiltered().change(options)))


@per_selection
def _single_terms(study: Study) -> Vocabulary:
    found, wanted = study.get(terms), study.get(word_kinds).kind == _KINDS[KIND.of(study)]
    if CASE.of(study) == "match":
        return Vocabulary.of(found.counts.astype(np.float32), found.spellings, wanted[found.word])
    return Vocabulary.of(found.by_word, found.usual_spelling, wanted)


def copies_in(study: Study, groups: list[Group]) -> np.ndarray:
    """Groups × texts: how many of the group's posts carry the text."""
    text, count = study.data.posts.text, len(study.data.texts)
    return np.array([occurrences(text[group.posts], count) for group in groups])


def evidence_in(study: Study, groups: list[Group]) -> list[np.ndarray]:
    """Each group's texts, less those of accounts that owe their side to these very words."""
    posts, placed = study.data.posts, _placed_by_words(study, groups)
    rows = [g.posts if placed is None else g.posts[~placed[posts.author[g.posts]]] for g in groups]
    return [np.flatnonzero(marked(posts.text[own], len(study.data.texts))) for own in rows]


def caveat(study: Study, groups: list[Group]) -> str:
    """For a subtitle, where the sides themselves were found with these words."""
    if _are_camps(groups) and _placed_by_words(study, groups) is None:
        return circular_words_note(study)
    return ""


def _placed_by_words(study: Study, groups: list[Group]) -> np.ndarray | None:
    by_words = study.get(scores).text if _are_camps(groups) else None
    return by_words.placed if by_words and by_words.basis == OTHERS else None


def _are_camps(groups: list[Group]) -> bool:
    return len(groups) > 1 and all(g.filters.keys() in ({"side"}, {"camp"}) for g in groups)


def contrast_of(
    study: Study,
    counts: sparse.csr_array,
    texts: list[np.ndarray],
    length: np.ndarray | None = None,
) -> Contrast:
    """Between groups with these texts. Near-copies count once.

    Uses are rates per token, unless each text is given another `length`.
    """
    origins = study.get(text_origins)
    once = [origins.once_each(own) for own in texts]
    once = [own[:: max(1, -(-len(own) // _MOST_TESTED))] for own in once]
    length = _lengths(study) if length is None else length
    return contrast(counts, length, origins.writer, once)


@per_dataset
def _lengths(study: Study) -> np.ndarray:
    return np.diff(study.get(terms).starts)


@per_view
def tally_of(study: Study) -> Tally:
    vocabulary, groups = _vocabulary(study), groups_of(study)
    uses = _uses(study, vocabulary, groups)
    texts = evidence_in(study, groups)
    found = contrast_of(study, vocabulary.counts, texts)
    used = np.flatnonzero(uses.any(axis=0))
    unevenness = ratio = np.full(len(used), np.nan)
    if len(groups) == 2 and uses[:, used].any(axis=1).all():
        unevenness = chi_square(*uses[:, used])
        ratio = log_odds(*(found.weight[:, used] + 1e-6))[0]
    is_shown = vocabulary.shown[used]
    if not len(shown := used[is_shown]):
        raise Unavailable(f"These posts have no {noun_of(study)} to show.")
    words = vocabulary.written.take(shown)
    return Tally(
        groups, words, uses[:, shown], found.of(shown), unevenness[is_shown], ratio[is_shown]
    )


def is_whole_sides(study: Study) -> bool:
    """Whether the core study has counted this view already."""
    return study.scope.is_everything and way_of(study) == "sides" and not study.mask


def _uses(study: Study, vocabulary: Vocabulary, groups: list[Group]) -> np.ndarray:
    if is_whole_sides(study) and kind_of(study) != "phrases":
        uses, found = study.get(word_counts).uses, study.get(terms)
        if CASE.of(study) != "match":
            uses = np.array([np.bincount(found.word, row, len(found.words)) for row in uses], int)
        return uses[:, vocabulary.columns]
    copies = copies_in(study, groups)
    texts = np.flatnonzero(copies.any(axis=0))
    if len(texts) > _FEW_TEXTS * copies.shape[1]:
        return (copies.astype(np.float32) @ vocabulary.counts).astype(np.int64)
    return (copies[:, texts].astype(np.float32) @ vocabulary.counts[texts]).astype(np.int64)


def as_tien_did(study: Study, kind: str = "words") -> Study:
    """The view with single words, and by side, unless the reader has chosen otherwise."""
    usual = {KIND.name: kind, BETWEEN: "sides"}
    return study.view(
        study.selection.change({n: study.selection.get(n, v) for n, v in usual.items()})
    )


def term_table(tally: Tally, places: np.ndarray) -> pd.DataFrame:
    """Between two groups, positive is the second. Among more, z is that of the most eager."""
    table = pd.DataFrame({"word": tally.spelled(places)})
    for row, group in tally.shown:
        table.insert(len(table.columns), group.name, tally.uses[row, places], allow_duplicates=True)
    if not tally.compares:
        return table
    rows = [row for row, _ in tally.shown]
    z, holds = tally.contrast.z[rows][:, places], tally.contrast.holds[rows][:, places]
    if len(tally.groups) == 2:
        table["chi_square"], table["log_odds"] = tally.chi_square[places], tally.log_odds[places]
    table["z"] = z[1] if len(tally.groups) == len(z) == 2 else z.max(axis=0)
    names = np.array([group.name for _, group in tally.shown], object)
    table["distinctive_of"] = np.where(holds.any(axis=0), names[z.argmax(axis=0)], None)
    return table
