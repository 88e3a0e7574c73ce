"""Echo chambers (Garimella et al.): what accounts post, against what reaches them.

Leanings run from 0 (left) to 1 (right), as in the paper.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.features.text.methods.links import LinkSums

THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45)
SIGNIFICANCE, AGREEING_THRESHOLDS = 0.001, 4
FEWEST_IN_GROUP = 5
# Each role, and the group that it is compared with.
CONTRASTS = {"partisan": "bipartisan", "gatekeeper": "other"}


@dataclass(frozen=True)
class Diet:
    """Per account, the mean and variance of links' leanings. NaN below three links."""

    mean: np.ndarray
    variance: np.ndarray


@dataclass(frozen=True)
class Difference:
    """How a trait differs between two groups. `direction` is 0 unless the thresholds agree."""

    direction: int
    significant: int
    tested: int


def diet(links: LinkSums) -> Diet:
    rating = links.mean()
    variance = links.squares / np.maximum(links.count, 1) - rating**2
    return Diet((rating + 1) / 2, np.maximum(variance, 0) / 4)


def received(sources: sparse.csr_array, links: LinkSums) -> LinkSums:
    """The links of all the accounts that each row of the 0/1 matrix listens to."""
    return LinkSums(sources @ links.count, sources @ links.total, sources @ links.squares)


def roles(production: np.ndarray, consumption: np.ndarray, delta: float) -> dict[str, np.ndarray]:
    """Masks over accounts. A gatekeeper posts one side but hears both."""

    def one_sided(leaning: np.ndarray) -> np.ndarray:
        return np.minimum(leaning, 1 - leaning) <= delta + 1e-9

    partisan, consumer = one_sided(production), one_sided(consumption)
    known = ~np.isnan(production + consumption)
    gatekeeper = partisan & known & ~consumer
    return {
        "partisan": partisan,
        "bipartisan": ~np.isnan(production) & ~partisan,
        "consumer": consumer,
        "gatekeeper": gatekeeper,
        "other": known & ~gatekeeper,
    }


def difference(trait: np.ndarray, groups: list[tuple[np.ndarray, np.ndarray]]) -> Difference:
    """Welch's test of the first group against the second, at each threshold's pair of masks."""
    signs = []
    for pair in groups:
        first, second = (trait[group & ~np.isnan(trait)] for group in pair)
        if min(len(first), len(second)) >= FEWEST_IN_GROUP:
            significant = welch(first, second) < SIGNIFICANCE
            signs.append(int(np.sign(first.mean() - second.mean())) * significant)
    higher, lower = signs.count(1), signs.count(-1)
    direction = int(higher >= AGREEING_THRESHOLDS) - int(lower >= AGREEING_THRESHOLDS)
    return Difference(direction, max(higher, lower), len(signs))


def welch(first: np.ndarray, second: np.ndarray) -> float:
    """The two-sided p-value. scipy.stats would take longer to load than a page takes to draw."""
    from scipy.special import stdtr

    a, b = (group.var(ddof=1) / len(group) for group in (first, second))
    if np.ptp(first) == 0 and np.ptp(second) == 0:
        return float(first[0] == second[0])
    freedom = (a + b) ** 2 / (a**2 / (len(first) - 1) + b**2 / (len(second) - 1))
    return float(2 * stdtr(freedom, -abs(first.mean() - second.mean()) / np.sqrt(a + b)))
