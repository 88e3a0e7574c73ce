"""Accounts placed by their words: from examples, on a picked axis, or beside those with a side."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.errors import InputError, Unavailable
from polardash.features.stance.methods.few_names import SLOPE, from_names
from polardash.features.stance.methods.many_labels import from_labels
from polardash.features.stance.stages import PLENTY_OF_WORDS, TextAxes
from polardash.features.stance.writers import Writers, text_authors, writers_of
from polardash.features.text.methods.tokens import Terms

EXAMPLES, AXIS, OTHERS = "examples", "axis", "others"
# An account that wrote little is placed only with this confidence.
SURE_FROM, _VERY_SURE = 0.7, 0.95
# On each side, to train a classifier.
_FEWEST_LABELS = 10
_MOST_TEACHERS, _TRIAL_TEACHERS, _TEXTS_PER_TEACHER = 3000, 1000, 8
_CLEAR = 3.0


@dataclass(frozen=True)
class Examples:
    """`poles` is ±1 for the example accounts and NaN for the rest. `tags` has hashtags' poles."""

    poles: np.ndarray
    tags: dict[str, int]


@dataclass(frozen=True)
class TextSides:
    """`chance` is each account's chance of being on side +1, and NaN where words do not place it.

    `given` marks the accounts whose side was known. `checked` are those of them that their words
    would have placed, `foreseen` their chances while they were held out, and `truth` their sides.
    """

    basis: str
    chance: np.ndarray
    given: np.ndarray
    checked: np.ndarray
    foreseen: np.ndarray
    truth: np.ndarray

    @property
    def lean(self) -> np.ndarray:
        return 2 * self.chance - 1

    @property
    def placed(self) -> np.ndarray:
        """A mask of the accounts that owe their side to their words."""
        return ~np.isnan(self.chance) & ~self.given

    @property
    def doubtful(self) -> bool:
        """Whether the held-out accounts speak against these sides."""
        return len(self.checked) > 0 and bool(self.right.mean() < SURE_FROM)

    @property
    def right(self) -> np.ndarray:
        return np.sign(self.foreseen - 0.5) == self.truth


def from_examples(
    data: Dataset, terms: Terms, axes: TextAxes, examples: Examples, seed: int
) -> TextSides:
    """By the natural split that fits the examples, or by a classifier, whichever does better."""
    writers = cache(lambda: writers_of(data, terms, text_authors(data)))
    poles = _with_tag_users(examples, writers(), terms) if examples.tags else examples.poles
    known = np.flatnonzero(~np.isnan(poles[axes.accounts]))
    pole, candidates = poles[axes.accounts[known]], []
    fewest = min(np.count_nonzero(pole < 0), np.count_nonzero(pole > 0))
    # The splits know the hashtags that made the examples, and so would pass their test unfairly.
    if fewest and not examples.tags:
        candidates.append(from_names(axes.splits, known, pole))
    if fewest >= _FEWEST_LABELS:
        blind = writers().without([n for tag in examples.tags for n in terms.equal_to(tag)])
        profiles = blind.profiles(np.arange(len(axes.accounts)))
        candidates.append(from_labels(profiles, known, pole, seed))
    if not candidates:
        needed = f"{_FEWEST_LABELS} users of its hashtags" if examples.tags else "an example"
        raise Unavailable(
            f"To place accounts by their words, each side needs {needed} with a sentence or more."
        )
    best = min(candidates, key=lambda chance: np.mean((chance[known] - (pole > 0)) ** 2))
    placed = _said_enough(axes, best)
    chance = _per_account(data, axes.accounts[placed], best[placed])
    chance = np.where(np.isnan(poles), chance, (poles + 1) / 2)
    checked = known[placed[known]]
    truth = poles[axes.accounts[checked]]
    return TextSides(
        EXAMPLES, chance, ~np.isnan(poles), axes.accounts[checked], best[checked], truth
    )


def _with_tag_users(examples: Examples, writers: Writers, terms: Terms) -> np.ndarray:
    """An account that uses one side's hashtags, and none of the other's, is an example too."""
    uses = np.zeros((2, len(examples.poles)), bool)
    for tag, pole in examples.tags.items():
        columns = np.isin(writers.words, terms.equal_to(tag))
        uses[int(pole > 0), writers.accounts] |= writers.used @ columns > 0
    by_tags = np.where(uses[0] == uses[1], np.nan, np.where(uses[1], 1, -1))
    return np.where(np.isnan(examples.poles), by_tags, examples.poles)


def _said_enough(axes: TextAxes, chance: np.ndarray) -> np.ndarray:
    return (axes.sizes >= PLENTY_OF_WORDS) | _sure(chance)


def _sure(chance: np.ndarray) -> np.ndarray:
    return np.maximum(chance, 1 - chance) >= SURE_FROM


def on_axis(data: Dataset, axes: TextAxes, number: int) -> TextSides:
    if number > len(axes.offered):
        raise InputError(f"There is no axis {number}. They run from 1 to {len(axes.offered)}.")
    chance = expit(SLOPE * axes.splits.scores[:, axes.offered[number - 1]])
    placed, nothing = _said_enough(axes, chance), np.zeros(0, int)
    chance = _per_account(data, axes.accounts[placed], chance[placed])
    return TextSides(AXIS, chance, np.zeros(len(chance), bool), nothing, nothing, nothing)


def beside_others(data: Dataset, terms: Terms, side: np.ndarray, seed: int) -> TextSides | None:
    """Authors without a side, where their words clearly resemble one. None if words cannot tell."""
    author, rng = text_authors(data), np.random.default_rng(seed)
    texts = np.bincount(author + 1, minlength=data.account_count + 1)[1:]
    missed = (side == 0) & data.authors & (texts > 0)
    unseen = missed[data.posts.author[data.posts.kind != REPOST]]
    if not unseen.any():
        return None
    # Where the other evidence misses little, there is little to gain by risking errors.
    needed = float(np.clip(1 - unseen.mean() / 2, SURE_FROM, _VERY_SURE))
    teachers, lot = rng.permutation(np.flatnonzero(side * texts)), rng.random(len(author))

    def texts_of(teaching: np.ndarray, placing: np.ndarray) -> np.ndarray:
        # The missed wrote little, so the test is fairer, and quicker, on a few texts a teacher.
        taken = np.append(placing.astype(float), 0)
        taken[teaching] = _TEXTS_PER_TEACHER / texts[teaching]
        return np.where(lot < taken[author], author, NONE)

    # The core study waits for this, so in large data a small trial first shows whether words tell.
    if len(teachers) > _MOST_TEACHERS and missed.sum() > _TRIAL_TEACHERS:
        trial = texts_of(teachers[:_TRIAL_TEACHERS], np.zeros_like(missed))
        if _taught(data, terms, trial, side, SURE_FROM, seed) is None:
            return None
    found = _taught(data, terms, texts_of(teachers[:_MOST_TEACHERS], missed), side, needed, seed)
    return found if found and found.placed.any() else None


def _taught(
    data: Dataset, terms: Terms, author: np.ndarray, side: np.ndarray, needed: float, seed: int
) -> TextSides | None:
    """Those with a side teach, and the others are placed from the confidence `needed`."""
    writers = writers_of(data, terms, author)
    known = np.flatnonzero(side[writers.accounts])
    pole = side[writers.accounts[known]]
    if min(np.count_nonzero(pole < 0), np.count_nonzero(pole > 0)) < _FEWEST_LABELS:
        return None
    chance = from_labels(writers.profiles(known), known, pole, seed)
    sure = np.maximum(chance, 1 - chance) >= needed
    placed, checked = sure & (side[writers.accounts] == 0), known[sure[known]]
    found = TextSides(
        OTHERS,
        _per_account(data, writers.accounts[placed], chance[placed]),
        side != 0,
        writers.accounts[checked],
        chance[checked],
        pole[sure[known]],
    )
    return found if _borne_out(found) else None


def _borne_out(found: TextSides) -> bool:
    """On each side, so that always guessing the larger one does not pass."""
    sides = [found.right[found.truth == pole] for pole in (-1, 1)]
    if not all(map(len, sides)):
        return False
    accuracy = np.mean([right.mean() for right in sides])
    error = np.sqrt(sum(1 / len(right) for right in sides)) / 4
    return bool(accuracy >= max(SURE_FROM, 0.5 + _CLEAR * error))


def _per_account(data: Dataset, accounts: np.ndarray, values: np.ndarray) -> np.ndarray:
    spread = np.full(data.account_count, np.nan)
    spread[accounts] = values
    return spread
