"""The main ways in which accounts differ in their words."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.settings import MOST_AXES
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.stance.methods.splits import Splits, leading_axes, natural_splits
from polardash.features.stance.writers import Writers, text_authors, writers_of
from polardash.features.text.stages import Terms, WordKinds
from polardash.features.text.word_kinds import STOP

FEWEST_WRITERS = 20
# Axes are drawn from the writers who have this many different words, within these numbers.
PLENTY_OF_WORDS = 100
_FEWEST_REFERENCES, _MOST_REFERENCES = 300, 3000
_STYLE_WORDS = 20
_WORDS_KEPT, _FEWEST_USERS = 40, 5


@dataclass(frozen=True)
class TextAxes:
    """`splits` has a row for each of `accounts`, and `offered` lists the splits to pick from.

    `words` is offered axes × two ends × the Terms' words that mark the end, padded with −1.
    """

    accounts: np.ndarray
    sizes: np.ndarray
    splits: Splits
    offered: list[int]
    words: np.ndarray


@stage("Comparing accounts' words")
def text_axes(data: Dataset, terms: Terms, word_kinds: WordKinds, seed: int) -> TextAxes:
    writers = writers_of(data, terms, text_authors(data))
    if len(writers.accounts) < FEWEST_WRITERS:
        raise Unavailable(
            f"Sides from text need {FEWEST_WRITERS} accounts that wrote a sentence or more, and "
            f"there are {len(writers.accounts)}."
        )
    sizes = writers.sizes
    fewest = min(_FEWEST_REFERENCES, max(len(sizes) // 2, FEWEST_WRITERS))
    count = np.clip(np.count_nonzero(sizes >= PLENTY_OF_WORDS), fewest, _MOST_REFERENCES)
    reference = np.sort(np.argsort(-sizes, kind="stable")[:count])
    places = leading_axes(writers.profiles(reference), reference, seed)
    style = _style(writers, reference, word_kinds)
    splits = natural_splits(places, reference, style, seed) if places.shape[1] else None
    if splits is None or not len(splits.merit):
        raise Unavailable("The accounts' words do not differ enough to part them in two.")
    offered = splits.distinct(reference)[:MOST_AXES]
    words = [_marking_words(writers, splits.scores[:, split] > 0) for split in offered]
    return TextAxes(writers.accounts, sizes, splits, offered, np.array(words))


def _style(writers: Writers, reference: np.ndarray, kinds: WordKinds) -> np.ndarray:
    uses, stop = writers.uses[reference], np.flatnonzero(kinds.kind[writers.words] == STOP)
    commonest = stop[np.argsort(-uses.sum(axis=0)[stop], kind="stable")[:_STYLE_WORDS]]
    return uses[:, commonest].toarray() / uses.sum(axis=1)[:, None]


def _marking_words(writers: Writers, positive: np.ndarray) -> np.ndarray:
    """By the log-odds that a user of the word is at one end, over their standard error."""
    users = writers.used.T @ np.c_[~positive, positive].astype(np.float32)
    share = users.sum(axis=0) / users.sum()
    counts = users + _FEWEST_USERS * share
    z = np.log(counts[:, 1] / counts[:, 0] * share[0] / share[1]) / np.sqrt(
        (1 / counts).sum(axis=1)
    )
    marking = np.full((2, _WORDS_KEPT), -1)
    for end, strength in enumerate((-z, z)):
        best = np.argsort(-strength, kind="stable")[:_WORDS_KEPT]
        best = best[(strength[best] > 0) & (users[best, end] >= _FEWEST_USERS)]
        marking[end, : len(best)] = writers.words[best]
    return marking
