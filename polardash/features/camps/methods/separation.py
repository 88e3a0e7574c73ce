"""Camp separation: of the ties that chance would send between camps, the share that is missing.

Any sparse graph can be cut so that few ties cross. Ties that the search never saw respect the cut
only if it is real, so on them chance scores zero at every size and density.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.features.camps.methods.circles import minor_circles
from polardash.features.camps.methods.core import Web
from polardash.features.camps.methods.search import Search
from polardash.methods.graph import edge_ends
from polardash.methods.significance import Z_95

FOLDS = 10
# Folds are run until this many ties are tested, or none is left.
ENOUGH_TIES, ENOUGH_TIES_QUICK = 2_000, 500


@dataclass(frozen=True)
class Separation:
    """Of the `tested` ties, the shares that cross and that chance would send across."""

    tested: int = 0
    crossing: float = np.nan
    expected: float = np.nan
    error: float = np.nan

    @property
    def value(self) -> float:
        return max(1 - self.crossing / self.expected, -1.0)

    @property
    def low(self) -> float:
        return max(self.value - Z_95 * self.error, -1.0)

    @property
    def high(self) -> float:
        return min(self.value + Z_95 * self.error, 1.0)


@dataclass(frozen=True)
class Trial:
    """How a number of camps fared on hidden ties: on all, and on those between circles.

    Ties inside a circle show that circles exist, not that circles form camps. `circles` is the
    separation of the circles themselves.
    """

    overall: Separation = Separation()
    beyond_circles: Separation = Separation()
    circles: Separation = Separation()


@dataclass(frozen=True)
class Fold:
    """Some hidden ties, and a search that has not seen them. The ends are nodes of that search."""

    search: Search
    one: np.ndarray
    other: np.ndarray
    weight: np.ndarray


def separation_of(blocks: np.ndarray) -> Separation:
    """From the number of ties that each camp (rows) sends to each.

    >>> separation_of(np.array([[45, 5], [5, 45]])).value
    0.8
    """
    tested = blocks.sum()
    alike = blocks.sum(axis=1) @ blocks.sum(axis=0) / max(tested, 1)
    return _pooled([(tested, tested, tested - blocks.trace(), tested - alike)])


def hide_ties(web: Web, seed: int, enough: int = ENOUGH_TIES) -> list[Fold]:
    """Hide one tenth of the pairs after another, until `enough` of them can be tested."""
    pairs = sparse.coo_array(sparse.triu(web.ties))
    fold_of = np.random.default_rng(seed).permutation(pairs.nnz) % FOLDS
    source, target = edge_ends(web.choices)
    fold_at = sparse.csr_array((fold_of, (pairs.row, pairs.col)), web.ties.shape)
    fold_of_choice = fold_at[np.minimum(source, target), np.maximum(source, target)]
    folds: list[Fold] = []
    for number in range(min(FOLDS, pairs.nnz)):
        shown, hidden = fold_of_choice != number, fold_of == number
        ends = source[shown], target[shown]
        seen = np.bincount(np.concatenate(ends), minlength=web.size) > 0
        choices = sparse.csr_array((web.choices.data[shown], ends), web.choices.shape)
        hidden &= seen[pairs.row] & seen[pairs.col]
        one, other = (np.cumsum(seen)[end[hidden]] - 1 for end in (pairs.row, pairs.col))
        search = Search(Web(web.nodes, choices).only(seen), seed + number)
        folds.append(Fold(search, one, other, pairs.data[hidden].astype(float)))
        if sum(len(fold.one) for fold in folds) >= enough:
            break
    return [fold for fold in folds if len(fold.one)]


def try_camps(folds: Sequence[Fold], count: int) -> Trial:
    """Find `count` camps without each fold's ties, and see how many of those cross."""
    overall, beyond_circles, circles = [], [], []
    for fold in folds:
        search, every = fold.search, np.ones(len(fold.one), bool)
        camp = search.camps(count)
        circle = minor_circles(search.web.ties, search.circle, camp)
        overall.append(_tally(fold, camp, every))
        circles.append(_tally(fold, search.circle, every))
        tested, weight, crossing, expected = _tally(
            fold, camp, circle[fold.one] != circle[fold.other]
        )
        # Chance pairs that fall in one circle are left out too, and none of those crosses.
        apart = _chance_apart(circle[fold.one], circle[fold.other], fold.weight)
        beyond_circles.append((tested, weight, crossing, min(expected / max(apart, 1e-9), weight)))
    return Trial(_pooled(overall), _pooled(beyond_circles), _pooled(circles))


def _tally(fold: Fold, group: np.ndarray, keep: np.ndarray) -> tuple[int, float, float, float]:
    """The kept ties' number and weight, and the weight that crosses groups and would by chance."""
    one, other, weight = group[fold.one[keep]], group[fold.other[keep]], fold.weight[keep]
    by_chance = weight.sum() * _chance_apart(one, other, weight)
    return len(weight), weight.sum(), weight[one != other].sum(), by_chance


def _chance_apart(one: np.ndarray, other: np.ndarray, weight: np.ndarray) -> float:
    """The chance that two different ends, drawn from these ties, are in different groups."""
    if not len(weight):
        return 0.0
    ends = np.bincount(np.r_[one, other], np.tile(weight, 2))
    return float((ends.sum() ** 2 - ends @ ends) / (ends.sum() ** 2 - 2 * weight @ weight))


def _pooled(tallies: Sequence[tuple[int, float, float, float]]) -> Separation:
    """The error is the count's noise, or the folds' disagreement where that is larger."""
    tested, weight, crossing, expected = np.array(tallies, float).reshape(-1, 4).T
    if expected.sum() <= 1e-9:
        return Separation()
    count, share = tested.sum(), crossing.sum() / weight.sum()
    # Two hits and two misses are added, so that a count of zero is not certain.
    rate = (share * count + 2) / (count + 4)
    variance = rate * (1 - rate) / count
    if len(tested) > 1:
        misfit = crossing - crossing.sum() / expected.sum() * expected
        variance = max(variance, len(tested) * np.var(misfit, ddof=1) / weight.sum() ** 2)
    by_chance = float(expected.sum() / weight.sum())
    return Separation(int(count), float(share), by_chance, float(np.sqrt(variance) / by_chance))
