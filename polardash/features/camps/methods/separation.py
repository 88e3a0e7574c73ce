"""Camp separation: how few ties cross the main divide, judged on ties the search never saw.

Any sparse graph can be cut so that few ties cross. Hidden ties respect the cut only if it is
real, so chance scores zero at every size and density. Ties inside a close-knit circle are left
out: they show that circles exist, not that circles form camps.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from polardash.features.camps.methods.divide import SEARCHES, circles, find_divides
from polardash.methods.bisection import smaller_share
from polardash.methods.graph import edge_ends

FOLDS = 10
# Folds are run until about this many ties are tested, or none is left.
ENOUGH_TIES = 20_000
ENOUGH_TIES_QUICK = 500
FEWEST_FOLDS = 2
CONFIRMED_FROM = 0.1

Mapper = Callable[..., Iterable]


@dataclass(frozen=True)
class Separation:
    """`value` is 1 − crossing / expected, both being shares of the `tested` ties.

    `search` names the search whose sides did best. `clustering` is the modularity, on the hidden
    ties, of communities whose effective number is `communities`. Errors are standard errors.
    All but the counts are NaN when no tie could be tested.
    """

    search: str
    value: float
    error: float
    crossing: float
    expected: float
    tested: int
    folds: int
    smaller_side: float
    clustering: float
    clustering_error: float
    communities: float


@dataclass(frozen=True)
class _Fold:
    """Counts of hidden ties, and what chance predicts for them."""

    placed: int = 0
    in_community: int = 0
    expected_in_community: float = 0
    tested: int = 0
    crossing: int = 0
    expected_crossing: float = 0
    smaller_side: float = 0


def separation(
    adjacency: sparse.csr_array, seed: int, quick: bool = False, mapper: Mapper = map
) -> Separation:
    """Hide a tenth of the ties, find sides and circles on the rest, test; repeat."""
    source, target = edge_ends(adjacency)
    ties = np.array([source, target])[:, source < target]
    fold_of = np.random.default_rng(seed).permutation(ties.shape[1]) % FOLDS
    run = partial(_run_fold, ties, fold_of, adjacency.shape[0], seed)
    folds = list(mapper(run, range(1 if quick else FEWEST_FOLDS)))
    per_fold = max(1.0, float(np.min([[test.tested for test in fold] for fold in folds])))
    wanted = int(np.ceil((ENOUGH_TIES_QUICK if quick else ENOUGH_TIES) / per_fold))
    folds += mapper(run, range(len(folds), min(wanted, FOLDS)))
    pooled = map(_pool, SEARCHES, zip(*folds, strict=True))
    # By the low end of the interval, so that a search cannot win on a few lucky ties.
    return max(pooled, key=lambda one: one.value - 2 * one.error if one.tested else -np.inf)


def confirmed_divide(adjacency: sparse.csr_array, seed: int) -> np.ndarray | None:
    """Two large sides of a connected graph, if hidden ties bear them out."""
    tested = separation(adjacency, seed, quick=True)
    if not tested.value - 2 * tested.error >= CONFIRMED_FROM:
        return None
    return find_divides(adjacency, seed).sides[SEARCHES.index(tested.search)]


def _run_fold(
    ties: np.ndarray, fold_of: np.ndarray, count: int, seed: int, fold: int
) -> list[_Fold]:
    """One test per search."""
    shown, hidden = ties[:, fold_of != fold], ties[:, fold_of == fold]
    both_ways = tuple(np.c_[shown, shown[::-1]])
    seen = sparse.csr_array((np.ones(2 * shown.shape[1]), both_ways), shape=(count, count))
    if not (np.diff(seen.indptr)[hidden] > 0).all(axis=0).any():
        return [_Fold()] * len(SEARCHES)
    found = find_divides(seen, seed + fold)
    seen = seen[found.nodes][:, found.nodes]
    position = np.full(count, -1)
    position[found.nodes] = np.arange(len(found.nodes))
    hidden = position[hidden]
    hidden = hidden[:, (hidden >= 0).all(axis=0)]
    return [
        _test(hidden, side, circles(seen, side, seed + fold), found.community)
        for side in found.sides
    ]


def _test(hidden: np.ndarray, side: np.ndarray, circle: np.ndarray, community: np.ndarray) -> _Fold:
    one, other = hidden
    far = circle[one] != circle[other]
    if not far.any():
        return _Fold()
    one_side, other_side = side[one[far]], side[other[far]]
    share = (one_side.mean() + other_side.mean()) / 2
    # Chance pairs that fall in one circle are left out too, and none of those crosses.
    expected = 2 * share * (1 - share) / (1 - _chance_together(circle, one, other))
    return _Fold(
        placed=len(one),
        in_community=int(np.sum(community[one] == community[other])),
        expected_in_community=len(one) * _chance_together(community, one, other),
        tested=int(far.sum()),
        crossing=int(np.sum(one_side != other_side)),
        expected_crossing=far.sum() * min(expected, 1),
        smaller_side=smaller_share(side),
    )


def _chance_together(group: np.ndarray, one: np.ndarray, other: np.ndarray) -> float:
    """The chance that two ends, drawn at random from these ties, are in one group."""
    ends = np.bincount(group[np.r_[one, other]]).astype(float)
    return float(ends @ (ends - 1) / (ends.sum() * (ends.sum() - 1)))


def _pool(search: str, folds: Sequence[_Fold]) -> Separation:
    def column(name: str) -> np.ndarray:
        return np.array([getattr(fold, name) for fold in folds if fold.tested], float)

    crossing, expected, tested = column("crossing"), column("expected_crossing"), column("tested")
    if not expected.sum():
        nan = np.nan
        return Separation(search, nan, nan, nan, nan, 0, len(folds), nan, nan, nan, nan)
    ratio = crossing.sum() / expected.sum()
    # Count noise, or the disagreement between folds where the sides are unstable.
    variance = _count_variance(crossing.sum(), tested.sum())
    if len(tested) > 1:
        variance = max(variance, len(tested) * np.var(crossing - ratio * expected, ddof=1))
    placed, together = column("placed").sum(), column("in_community").sum()
    by_chance = column("expected_in_community").sum()
    return Separation(
        search=search,
        value=float(max(1 - ratio, -1)),
        error=float(np.sqrt(variance) / expected.sum()),
        crossing=float(crossing.sum() / tested.sum()),
        expected=float(expected.sum() / tested.sum()),
        tested=int(tested.sum()),
        folds=len(folds),
        smaller_side=float(column("smaller_side").mean()),
        clustering=float((together - by_chance) / placed),
        clustering_error=float(np.sqrt(_count_variance(together, placed)) / placed),
        communities=float(placed / max(by_chance, 1)),
    )


def _count_variance(hits: float, trials: float) -> float:
    """Binomial, with two hits and two misses added so that a count of zero is not certain."""
    rate = (hits + 2) / (trials + 4)
    return trials * rate * (1 - rate)
