"""Do ties join like with like? Score correlation, the mixing matrix and assortativity.

From Tien et al., on the reactions to Charlottesville, whose mixing matrix this is:

>>> round(assortativity(np.array([[0.43, 0.057], [0.044, 0.47]])), 2)
0.8
"""

from dataclasses import dataclass

import numpy as np

SHUFFLES = 1000
# Past this many ties, a sample of them is shuffled. Its null is wider, so the test stays safe.
MOST_SHUFFLED_TIES = 100_000


@dataclass(frozen=True)
class Mixing:
    """Over the distinct ties with a score at both ends. `matrix[i, j]` counts side i → side j."""

    pairs: int
    correlation: float
    matrix: np.ndarray
    assortativity: float


@dataclass(frozen=True)
class PermutationNull:
    observed: float
    shuffled: np.ndarray
    pairs: int
    sampled: bool

    @property
    def z(self) -> float:
        spread = self.shuffled.std()
        return float((self.observed - self.shuffled.mean()) / spread) if spread else np.nan

    @property
    def p(self) -> float:
        exceedances = np.count_nonzero(self.shuffled >= self.observed - 1e-12)
        return (1 + exceedances) / (1 + len(self.shuffled))


def correlation(x: np.ndarray, y: np.ndarray) -> float:
    """Pearson's r, and NaN when either does not vary."""
    if len(x) < 2 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return np.nan
    x, y = x - x.mean(), y - y.mean()
    # einsum, because BLAS's threads cost more to wake than these sums take.
    xy, xx, yy = (np.einsum("i,i", *pair) for pair in ((x, y), (x, x), (y, y)))
    return float(np.clip(xy / np.sqrt(xx * yy), -1, 1))


def assortativity(matrix: np.ndarray) -> float:
    """Newman's r for categories: 1 if ties stay within them, 0 at chance.

    NaN if only one side sends or receives, when any ties at all would give 0.
    """
    if not (matrix.sum(axis=0).all() and matrix.sum(axis=1).all()):
        return np.nan
    share = matrix / matrix.sum()
    chance = share.sum(axis=1) @ share.sum(axis=0)
    return float((np.trace(share) - chance) / (1 - chance))


def mixing(source: np.ndarray, target: np.ndarray, score: np.ndarray) -> Mixing:
    """A score of exactly 0 counts for the correlation, and is on neither side of the matrix."""
    x, y = score[source], score[target]
    scored = ~np.isnan(x + y)
    x, y = x[scored], y[scored]
    sided = (x != 0) & (y != 0)
    matrix = np.bincount((2 * (x > 0) + (y > 0))[sided], minlength=4).reshape(2, 2)
    return Mixing(len(x), correlation(x, y), matrix, assortativity(matrix))


def permutation_null(
    source: np.ndarray, target: np.ndarray, score: np.ndarray, seed: int
) -> PermutationNull:
    """Keep the ties, and shuffle the scores among the scored nodes."""
    random = np.random.default_rng(seed)
    scored = np.flatnonzero(~np.isnan(score[source] + score[target]))
    observed = correlation(score[source[scored]], score[target[scored]])
    sampled = len(scored) > MOST_SHUFFLED_TIES
    ties = random.choice(scored, MOST_SHUFFLED_TIES, replace=False) if sampled else scored
    nodes, ends = np.unique([source[ties], target[ties]], return_inverse=True)
    pool = score[~np.isnan(score)]
    shuffled = np.empty(SHUFFLES)
    for draw in range(SHUFFLES):
        drawn = random.choice(pool, len(nodes), replace=False)
        shuffled[draw] = correlation(drawn[ends[0]], drawn[ends[1]])
    return PermutationNull(observed, np.nan_to_num(shuffled), len(scored), sampled)
