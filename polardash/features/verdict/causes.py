"""What a divide is: whether language, threads, time or subject explain it, and not opinion."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.core.dataset import NO_TIME, NONE, Dataset, Ties
from polardash.features.text.languages import Languages
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.word_kinds import HASHTAG, WORD, WordKinds
from polardash.features.verdict.methods import overlap

# Something explains a divide if it alone would reach the threshold of polarization.
EXPLAINS_FROM = 0.5
# Opposed camps word one subject differently, so their words must be further apart than that.
OTHER_SUBJECT_FROM = 0.7
# A part with less of the accounts is an aside, and does not change the verdict on the rest.
SMALLEST_PART = 0.1
# Columns of the accounts table that say where someone is. Any other may well say what they think.
PLACE_COLUMNS = (
    "language",
    "lang",
    "country",
    "nationality",
    "region",
    "state",
    "city",
    "location",
)
# Shares this coarse need no more, so a larger data set is sampled evenly.
MOST_READ = 150_000


@dataclass(frozen=True)
class Texts:
    terms: Terms
    languages: Languages
    kinds: WordKinds


@dataclass(frozen=True)
class Causes:
    """`checked` has, for all that could be tested, how far it keeps the camps apart at most.

    `part` numbers each camp's part: camps that nothing tested keeps apart share one. `cause` is
    what explains the parts, and is empty if nearly everyone is in one. `column` is the column of
    the accounts table that matches the camps best, if any does. `language` is each camp's.
    """

    checked: dict[str, float] = field(default_factory=dict)
    part: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    cause: str = ""
    column: str = ""
    language: list[str] = field(default_factory=list)


def find_causes(
    data: Dataset,
    camp: np.ndarray,
    posts: np.ndarray,
    ties: Ties,
    relation: str,
    texts: Texts | None,
) -> Causes:
    """`camp` is per account, from 0 with −1 for none. Only these `posts` and `ties` are read."""
    count = int(camp.max()) + 1
    posts = posts[camp[data.posts.author[posts]] >= 0]
    step = len(posts) // MOST_READ + 1
    apart: dict[str, np.ndarray] = {}
    language: list[str] = []
    if texts:
        apart["language"], language = _by_language(data, camp, posts[::step], texts.languages)
    for name, group in _places(data, relation):
        apart[name] = _by_post_group(data, camp, posts, group, step)
    sender, time = camp[ties.source[::step]], data.posts.time[ties.post[::step]]
    inner = (sender == camp[ties.target[::step]]) & (sender >= 0) & (time != NO_TIME)
    apart["period"] = overlap.apart_in_time(sender[inner], time[inner], count)
    if texts:
        apart["subject"] = _by_words(data, camp, posts[::step], texts)
    columns = {name: _by_attribute(camp, values) for name, values in data.attributes.items()}
    best = max(columns, key=lambda name: _most(columns[name], -1), default="")
    column = best if best and _most(columns[best], 0) >= EXPLAINS_FROM else ""
    if column in PLACE_COLUMNS:
        apart["label"] = columns[column]
    checked = {name: _most(one, np.nan) for name, one in apart.items() if _most(one, -1) >= 0}
    return Causes(checked, *_parts(apart, np.bincount(camp[camp >= 0])), column, language)


def explains_from(cause: str) -> float:
    return OTHER_SUBJECT_FROM if cause == "subject" else EXPLAINS_FROM


def _parts(apart: dict[str, np.ndarray], size: np.ndarray) -> tuple[np.ndarray, str]:
    explains = {name: one >= explains_from(name) for name, one in apart.items()}
    together = ~np.any(list(explains.values()), axis=0)
    part = connected_components(sparse.csr_array(together), directed=False)[1]
    if np.bincount(part, size).max() > (1 - SMALLEST_PART) * size.sum():
        return part, ""
    # The first in order that explains most of the pairs: languages also differ in their words.
    pairs = np.outer(size, size) * (part[:, None] != part)
    covered = {name: pairs[one].sum() / pairs.sum() for name, one in explains.items()}
    return part, max(covered, key=lambda name: min(covered[name], 0.5))


def _most(apart: np.ndarray, otherwise: float) -> float:
    pairs = apart[np.triu_indices(len(apart), 1)]
    return otherwise if np.isnan(pairs).all() else float(np.nanmax(pairs))


def _places(data: Dataset, relation: str) -> Iterator[tuple[str, np.ndarray]]:
    """Each post's venue and thread. Reposts make no threads: they gather round one side's post."""
    columns = data.post_columns
    if "venue" in columns:
        yield "venue", _codes(columns["venue"])
    if relation == "repost":
        return
    if "thread" in columns:
        yield "thread", _codes(columns["thread"])
    elif (data.parents != NONE).any():
        root = np.where(data.parents == NONE, np.arange(len(data.parents)), data.parents)
        for _ in range(len(root).bit_length()):
            root = root[root]
        yield "thread", root


def _codes(values: pa.DictionaryArray) -> np.ndarray:
    return values.indices.fill_null(NONE).to_numpy()


def _by_post_group(
    data: Dataset, camp: np.ndarray, posts: np.ndarray, group: np.ndarray, step: int
) -> np.ndarray:
    posts = posts[group[posts] != NONE]
    # Small groups are sampled whole, since thinning would leave too few accounts in each.
    small = np.bincount(group[posts], minlength=1)[group[posts]] < step * overlap.FEWEST_PER_CAMP
    posts = posts[np.where(small, group[posts], posts) % step == 0]
    present = np.unique(group[posts].astype(np.int64) * len(camp) + data.posts.author[posts])
    return overlap.apart_by_group(camp[present % len(camp)], present // len(camp), camp.max() + 1)


def _by_attribute(camp: np.ndarray, values: pa.DictionaryArray) -> np.ndarray:
    known = np.flatnonzero((camp >= 0) & (_codes(values) != NONE))
    known = known[:: len(known) // MOST_READ + 1]
    return overlap.apart_by_group(camp[known], _codes(values)[known], camp.max() + 1)


def _by_language(
    data: Dataset, camp: np.ndarray, posts: np.ndarray, languages: Languages
) -> tuple[np.ndarray, list[str]]:
    """By each account's commonest language. Also gives each camp's."""
    language = np.append(languages.language, [0])[data.posts.text[posts]]
    author, language = data.posts.author[posts][language > 0], language[language > 0]
    writers, author = np.unique(author, return_inverse=True)
    pairs, written = np.unique(author * len(languages.codes) + language, return_counts=True)
    author, language = np.divmod(pairs[np.argsort(-written, kind="stable")], len(languages.codes))
    usual, count = language[np.unique(author, return_index=True)[1]], camp.max() + 1
    commonest = [np.bincount(usual[camp[writers] == n], minlength=1).argmax() for n in range(count)]
    return overlap.apart_by_group(camp[writers], usual, count), [
        languages.codes[number] for number in commonest
    ]


def _by_words(data: Dataset, camp: np.ndarray, posts: np.ndarray, texts: Texts) -> np.ndarray:
    """Each distinct text counts once for a camp, so that no viral post speaks for it."""
    posts = posts[data.posts.text[posts] != NONE]
    read, text = np.unique(data.posts.text[posts], return_inverse=True)
    cells = camp[data.posts.author[posts]], text
    carried = sparse.csr_array((np.ones(len(posts)), cells), (camp.max() + 1, len(read))).sign()
    content = np.isin(texts.kinds.kind, (WORD, HASHTAG)) & ~texts.kinds.filler
    used = (carried @ texts.terms.by_word[read].sign()).toarray()[:, content]
    return overlap.apart_by_words(used, carried.sum(axis=1))
