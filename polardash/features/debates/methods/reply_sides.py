"""Sides in a debate: replies give a first cut, then words and replies correct each other."""

from dataclasses import dataclass, replace

import numpy as np

from polardash.features.debates.methods.cut import Likeness, Pull, two_sides
from polardash.features.debates.methods.pairs import Pairs
from polardash.features.debates.methods.voices import Voices

_ROUNDS, _ROUNDS_IF_MANY = 5, 2
# An account's ties count for half at this many replies.
_HALF_WEIGHT = 5
_SAY_OF_WORDS = 0.6
_SHARPNESS = 1.5
# Words count from this correlation with the sides that replies give, so many errors above 0.
_TELLING_FROM, _CLEAR = 0.15, 1.8
# Few accounts give an unsteady correlation, so it is the mean of several cuts.
_CUTS, _MANY_PAIRS = 4, 5_000


@dataclass(frozen=True)
class Wording:
    """Words that tell the sides apart: `agreement` is a correlation, with its `error` by chance.

    `cut` is where the replies alone put each account. A large debate needs no `likeness`.
    """

    voices: Voices
    cut: np.ndarray
    likeness: Likeness | None
    agreement: float
    error: float


@dataclass(frozen=True)
class DebateSides:
    """`lean` is in (−1, 1) per account, NaN where nothing places it.

    The larger side is the negative one. `word_leaning` is empty unless words had a part.
    """

    lean: np.ndarray
    word_leaning: np.ndarray

    @property
    def uses_words(self) -> bool:
        return len(self.word_leaning) > 0


def telling_words(pairs: Pairs, accounts: int, voices: Voices, seed: int) -> Wording | None:
    """None unless held-out accounts' words foretell the sides that replies alone give them."""
    few, pairs = len(pairs) <= _MANY_PAIRS, opposing(pairs)
    pull, seeds = Pull(pairs, accounts), range(seed, seed + (_CUTS if few else 1))
    cuts = [two_sides(pairs, accounts, one) for one in seeds]
    tests = [_agreement(cut, pull, voices, one) for cut, one in zip(cuts, seeds, strict=True)]
    agreement, error = np.mean(tests, axis=0).tolist()
    if agreement < max(_TELLING_FROM, _CLEAR * error):
        return None
    likeness = voices.likeness(pairs, accounts) if few else None
    return Wording(voices, cuts[0], likeness, agreement, error)


def _agreement(cut: np.ndarray, pull: Pull, voices: Voices, seed: int) -> tuple[float, float]:
    side, trust = np.sign(cut), _trust(cut, pull)
    if np.count_nonzero(trust) < 2:
        return 0.0, np.inf
    spread = np.cov(voices.sound(side, trust, seed), side, aweights=trust)
    r = spread[0, 1] / (np.sqrt(spread[0, 0] * spread[1, 1]) or np.inf)
    # Each account is both taught by and teacher of each other one, which doubles the variance.
    return r, np.sqrt(2 * trust @ trust) / trust.sum()


def opposing(pairs: Pairs) -> Pairs:
    """With every tie taken as hostile."""
    return replace(pairs, sign=-np.ones(len(pairs)))


def reply_sides(pairs: Pairs, accounts: int, seed: int, wording: Wording | None) -> DebateSides:
    """Of pairs with a sign."""
    lean = wording.cut if wording else two_sides(pairs, accounts, seed)
    rounds = _ROUNDS if len(pairs) <= _MANY_PAIRS else _ROUNDS_IF_MANY
    tied = lean != 0
    pull = Pull(pairs.where(tied[pairs.source]), accounts)
    heard = np.zeros(accounts)
    for turn in range(rounds if wording else 1):
        trust = _trust(lean, pull)
        support = _on_unit_scale(pull(lean) / (pull.degree + _HALF_WEIGHT), trust)
        majority = 0.0
        if wording:
            # Summed over the rounds, each with other folds, so that no one draw decides.
            heard += wording.voices.sound(np.sign(lean), trust, seed + turn)
            centred = (heard - np.average(heard, weights=trust)) * (heard != 0)
            support += _SAY_OF_WORDS * _on_unit_scale(centred, trust)
            majority = np.sign(lean[tied]).mean()
        lean = np.tanh(_SHARPNESS * support + majority) * (support != 0)
    lean = -lean if np.sign(lean).sum() > 0 else lean
    word_leaning = wording.voices.leaning(np.sign(lean)) if wording else np.zeros(0)
    return DebateSides(np.where(lean == 0, np.nan, lean), word_leaning)


def _trust(lean: np.ndarray, pull: Pull) -> np.ndarray:
    return np.abs(lean) * pull.degree / (pull.degree + _HALF_WEIGHT)


def _on_unit_scale(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return values / (np.sqrt(np.average(values**2, weights=weights)) or 1)
