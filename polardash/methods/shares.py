"""Shares with 95% intervals, when the answer is known for a sample and predicted for the rest.

Prediction-powered inference (Angelopoulos et al., Science 2023): the mean prediction, plus the mean
error on the sample. A poor classifier widens the interval and does not move it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

# Fewer checked items, or fewer accounts, give a group no estimate.
FEWEST = 10


@dataclass(frozen=True)
class Checks:
    """Per item. `predicted` is a chance, from a fit that did not see the item's own answer.

    `answer` is 0 or 1. `chance` is that of being drawn, and 0 for items that were not.
    Items with one `unit`, such as copies of a text, were drawn together.
    """

    predicted: np.ndarray
    answer: np.ndarray
    chance: np.ndarray
    unit: np.ndarray

    @classmethod
    def complete(cls, answer: np.ndarray) -> "Checks":
        """Every answer is known."""
        return cls(answer, answer, np.ones(len(answer)), np.zeros(len(answer), int))

    def take(self, rows: np.ndarray) -> "Checks":
        return Checks(self.predicted[rows], self.answer[rows], self.chance[rows], self.unit[rows])


@dataclass(frozen=True)
class Shares:
    """Per group, and NaN where it has too little. `freedom` is the degrees of freedom."""

    share: np.ndarray
    low: np.ndarray
    high: np.ndarray
    items: np.ndarray
    variance: np.ndarray
    freedom: np.ndarray
    by_account: sparse.csr_array

    def gap(self, first: int, second: int, tests: int = 1) -> tuple[float, float, float]:
        """The first share less the second, with an interval that holds for all `tests` at once."""
        together = (self.by_account[[first]] * self.by_account[[second]]).sum()
        variance = max(self.variance[first] + self.variance[second] - 2 * together, 0)
        reach = stdtrit(self.freedom[[first, second]].min(), 1 - 0.025 / tests) * variance**0.5
        gap = self.share[first] - self.share[second]
        return float(gap), float(gap - reach), float(gap + reach)

    def differ(self, pairs: list[tuple[int, int]]) -> list[bool]:
        """Whether the two groups of each pair differ, at 5% for all pairs by Holm's rule."""
        unsettled = {pair for pair in pairs if not np.isnan(self.share[list(pair)]).any()}
        differing: set[tuple[int, int]] = set()
        while unsettled:
            ends = {pair: self.gap(*pair, tests=len(unsettled))[1:] for pair in unsettled}
            if not (clear := {pair for pair, (low, high) in ends.items() if low > 0 or high < 0}):
                break
            differing, unsettled = differing | clear, unsettled - clear
        return [pair in differing for pair in pairs]


def shares(
    checks: Checks, group: np.ndarray, groups: int, account: np.ndarray | None = None
) -> Shares:
    """With `account`, an interval also allows for which accounts happened to take part.

    >>> found = shares(Checks.complete(np.arange(40) % 4 == 0), np.zeros(40, int), 1, np.arange(40))
    >>> np.round([found.share, found.low, found.high], 2).ravel().tolist()
    [0.25, 0.14, 0.41]
    """

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(group, values, groups)

    def summed_by(key: np.ndarray, values: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((values, (group, key)), (groups, int(key.max(initial=0)) + 1))

    drawn = checks.chance > 0
    items, checked = np.bincount(group, minlength=groups), total(drawn)
    with np.errstate(divide="ignore", invalid="ignore"):
        weight = np.where(drawn, 1 / checks.chance, 0)
        weight /= total(weight)[group]
        error = np.where(drawn, checks.answer.astype(float) - checks.predicted, 0)
        predicted, bias = total(checks.predicted) / items, total(weight * error)
        share, pull = np.clip(predicted + bias, 0, 1), weight * (error - bias[group])

        # One more error than was seen: a sample without any does not show that there are none.
        unseen = np.sqrt(1 - checks.chance)
        variance = _squares(summed_by(checks.unit, pull * unseen))
        by_unit = summed_by(checks.unit, weight * unseen)
        units = np.where(checked < items, _filled(by_unit), items)
        variance += _squares(by_unit) / np.maximum(units, 1)
        evidence = np.where(units > 0, units, checked)

        by_account = sparse.csr_array((groups, 1))
        spread = np.clip(share, 0.5 / evidence, 1 - 0.5 / evidence)
        spread *= 1 - spread
        if account is not None:
            pull += (checks.predicted - predicted[group]) / items[group]
            by_account = summed_by(account, pull)
            accounts = _filled(summed_by(account, np.ones(len(account))))
            least = spread / np.where((share > 0) & (share < 1), items, accounts)
            between = _squares(by_account) * accounts / (accounts - 1)
            variance = np.maximum.reduce([variance, between, least])
            evidence = np.minimum(evidence, accounts)
        is_exact = (checked == items) & (account is None)
        share[(evidence < FEWEST) & ~is_exact] = np.nan
        freedom = np.maximum(evidence - 1, 1)
        low, high = _wilson(share, stdtrit(freedom, 0.975) ** 2 * variance / spread)
    return Shares(
        np.where(items > 0, share, np.nan), low, high, items, variance, freedom, by_account
    )


def _wilson(share: np.ndarray, width: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's interval. `width` is z² ÷ the effective size of the sample."""
    middle, reach = share + width / 2, np.sqrt(width * share * (1 - share) + width**2 / 4)
    return np.maximum(middle - reach, 0) / (1 + width), np.minimum(
        (middle + reach) / (1 + width), 1
    )


def _squares(rows: sparse.csr_array) -> np.ndarray:
    return (rows * rows).sum(axis=1)


def _filled(rows: sparse.csr_array) -> np.ndarray:
    return (rows > 0).sum(axis=1)
