"""Pairs that were hidden while sides were found, and how they fall against chance.

Any graph has a large cut. Hidden pairs respect it only if it is real.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from polardash.features.debates.methods.cut import Likeness, two_sides
from polardash.features.debates.methods.pairs import MOST_REPLIES, Pairs, pair_keys

FOLDS = 10
ENOUGH_PAIRS = 5_000
# With fewer partners an account's side is a guess, which would water the test down.
_WELL_KNOWN, _PLENTY = 4, 1_000

# Per fold, the hidden pairs whose two ends have a side, and every account's side.
Folds = list[tuple[Pairs, np.ndarray]]
# For each hidden pair of a fold, the chance that it would cross anyway.
Chance = Callable[[Pairs, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Hidden:
    """For each pair, whether it `crossed`, and the chance that it would have anyway."""

    pairs: Pairs
    crossed: np.ndarray
    expected: np.ndarray

    def where(self, keep: np.ndarray) -> "Hidden":
        return Hidden(self.pairs.where(keep), self.crossed[keep], self.expected[keep])

    def among(self, source: np.ndarray, target: np.ndarray) -> "Hidden":
        """The pairs that have some of these replies, weighed by those alone."""
        keys, replies = np.unique(pair_keys(source, target), return_counts=True)
        own = pair_keys(self.pairs.source, self.pairs.target)
        _, rows, found = np.intersect1d(own, keys, return_indices=True)
        kept = self.where(rows)
        weight = np.minimum(replies[found], MOST_REPLIES)
        return replace(kept, pairs=replace(kept.pairs, weight=weight))


def well_known(pairs: Pairs) -> np.ndarray:
    """A mask of the pairs whose accounts both have several partners."""
    partners = np.bincount(np.r_[pairs.source, pairs.target])
    return np.minimum(partners[pairs.source], partners[pairs.target]) >= _WELL_KNOWN


def hide_in_turn(pairs: Pairs, accounts: int, seed: int, likeness: Likeness | None = None) -> Folds:
    fold_of = np.random.default_rng(seed).permutation(len(pairs)) % FOLDS
    folds, tested, telling = [], 0, well_known(pairs)
    telling |= telling.sum() < _PLENTY
    for fold in range(FOLDS):
        side = np.sign(two_sides(pairs.where(fold_of != fold), accounts, seed + fold, likeness))
        placed = side[pairs.source] * side[pairs.target] != 0
        hidden = pairs.where((fold_of == fold) & placed & telling)
        folds.append((hidden, side))
        if (tested := tested + len(hidden)) >= ENOUGH_PAIRS:
            break
    return folds


def against(chance: Chance, folds: Folds) -> Hidden:
    columns = zip(*(vars(pairs).values() for pairs, _ in folds), strict=True)
    return Hidden(
        Pairs(*map(np.concatenate, columns)),
        np.concatenate([side[pairs.source] != side[pairs.target] for pairs, side in folds]),
        np.concatenate([chance(pairs, side) for pairs, side in folds]),
    )


def by_role(hidden: Pairs, side: np.ndarray) -> np.ndarray:
    """As if each source had drawn the target of another pair of its kind.

    So an audience that answers a few hosts, or helpers who answer askers, score no better.
    """
    kind = 2 * hidden.to_starter + (hidden.sign > 0)
    source, target = side[hidden.source], side[hidden.target]
    others = np.bincount(kind, hidden.weight)[kind] - hidden.weight
    their_side = np.bincount(kind, hidden.weight * target)[kind] - hidden.weight * target
    drawn = np.divide(their_side, others, out=target.copy(), where=others > 1e-6)
    return (1 - source * drawn) / 2


def by_thread(pairs: Pairs, accounts: int) -> Chance:
    """As if each source had drawn anyone else in the thread, by how active they are in it."""
    thread, member = np.tile(pairs.thread, 2), np.r_[pairs.source, pairs.target]
    present = sparse.csr_array(
        (np.tile(pairs.weight, 2), (thread, member)), shape=(thread.max() + 1, accounts)
    )

    def chance(hidden: Pairs, side: np.ndarray) -> np.ndarray:
        source, own = side[hidden.source], present[hidden.thread, hidden.source]
        others = (present @ np.abs(side))[hidden.thread] - own
        return (1 - source * ((present @ side)[hidden.thread] - own * source) / others) / 2

    return chance
