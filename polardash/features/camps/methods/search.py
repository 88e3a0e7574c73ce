"""Search a network's core for a given number of camps, and for the number that it has."""

import warnings
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from polardash.features.camps.methods.circles import alliances, minor_circles
from polardash.features.camps.methods.core import Web
from polardash.features.camps.methods.tastes import is_dense, sort_by_taste, taste_fit
from polardash.features.camps.methods.voting import between_groups, vote
from polardash.methods.community_detection import louvain
from polardash.methods.graph import edge_ends

MOST_CAMPS = 8
# A group with less of the core is a pocket of the conversation, not one of its camps.
SMALLEST_CAMP = 0.05
# Groups that mix more freely than this many times the two main sides are wings of one camp...
MIXING_ALLOWED = 1.25
# ...unless they hardly mix at all.
HARDLY_MIXING = 0.05
# The same holds for the affinity of two camps against that of the circles within either, which
# always passes below the first share and never above the second.
AFFINITY_RANGE = (1 / 3, 2 / 3)
_MOST_DILUTED = 0.1
_AXES, _AXES_IF_DENSE, _SOLVED_WHOLE_BELOW = 4, 14, 60
# How many runs are made, and how many of them are improved.
_K_MEANS_RUNS, _K_MEANS_RUNS_IF_DENSE, _K_MEANS_POINTS = (3, 1), (12, 4), 1_500


@dataclass(frozen=True)
class Search:
    """What the searches of one core share."""

    web: Web
    seed: int

    @cached_property
    def circle(self) -> np.ndarray:
        return louvain(self.web.ties, self.seed)

    def camps(self, count: int, smallest: float = SMALLEST_CAMP) -> np.ndarray:
        """Improve several first guesses, and keep the likeliest whose camps are large enough."""

        def merit(label: np.ndarray) -> tuple[bool, bool, float]:
            least = np.bincount(label, minlength=count).min()
            return least >= smallest * len(label), least > 0, self.fit(label, count)

        return max(self._tries(count), key=merit)

    def fit(self, label: np.ndarray, count: int) -> float:
        """The degree-corrected block model's log-likelihood, or in a dense network the tastes'."""
        if self.dense:
            return taste_fit(self.web.choices, label, count)
        return _likelihood(self._blocks(label, count))

    def finer_than(self, sides: np.ndarray) -> list[np.ndarray]:
        """The divisions into more camps that are about as deep as that into two `sides`."""
        mixing = max(MIXING_ALLOWED * _mixing(self._blocks(sides, 2)).max(), HARDLY_MIXING)
        affinity = np.clip(MIXING_ALLOWED * self._affinity(sides, 2), *AFFINITY_RANGE)
        found: list[np.ndarray] = []
        for count in range(3, MOST_CAMPS + 2):
            deep = [one for one in self._tries(count) if self._deep(one, count, sides, mixing)]
            if not deep:
                return found
            # The circles of a dense network are as large as its camps, and so say nothing.
            whole = [one for one in deep if self.dense or self._affinity(one, count) <= affinity]
            if whole:
                found.append(max(whole, key=partial(self.fit, count=count)))
        # There is no end to the groups, so they are communities.
        return []

    def _deep(self, label: np.ndarray, count: int, sides: np.ndarray, allowed: float) -> bool:
        size = np.bincount(label, minlength=count)
        if size.min() < SMALLEST_CAMP * len(label):
            return False
        side = np.bincount(label, sides) > size / 2
        # A side with several camps in it dilutes the mixing of the two that face each other.
        limit = np.where(side[:, None] == side, allowed, allowed + min(allowed, _MOST_DILUTED))
        return bool((_mixing(self._blocks(label, count)) <= limit).all())

    def _tries(self, count: int) -> list[np.ndarray]:
        return [self._improve(guess, count) for guess in self._guesses(count)]

    def _guesses(self, count: int) -> list[np.ndarray]:
        guesses = [self._alliances[count]] if count in self._alliances else []
        widths = {count - 1, self._axes.shape[1]} if count > 2 or self.dense else {1}
        for width in sorted(widths):
            guesses += self._clusters(self._axes[:, :width], count)
        return guesses

    def _improve(self, label: np.ndarray, count: int) -> np.ndarray:
        if self.dense:
            return sort_by_taste(self.web.choices, label, count)
        return vote(self.web.ties, label, count).argmax(axis=0)

    def _blocks(self, label: np.ndarray, count: int) -> np.ndarray:
        return between_groups(self.web.ties, label, count)

    def _affinity(self, label: np.ndarray, count: int) -> float:
        """At most, how close a camp is to another against how close its own circles are."""
        ties = self.web.ties
        circle, degree = minor_circles(ties, self.circle, label), ties.sum(axis=1)
        source, target = edge_ends(ties)
        blocks = self._blocks(label, count)
        volume = blocks.sum(axis=1)
        near = np.bincount(label[source], ties.data * (circle[source] == circle[target]), count)
        near_pairs = np.bincount(label, degree * np.bincount(circle, degree)[circle], count)
        within = (blocks.diagonal() - near) / (volume**2 - near_pairs + 1e-9)
        between = blocks / (np.outer(volume, volume) + 1e-9)
        np.fill_diagonal(between, 0)
        return float(np.max((between.max(axis=1) + 1e-30) / np.maximum(within, 1e-30)))

    def _clusters(self, axes: np.ndarray, count: int) -> list[np.ndarray]:
        """k-means on the directions of the accounts that endorse someone: its best runs."""
        from scipy.cluster.vq import kmeans2, vq

        if axes.shape[1] == 1:
            return [(axes[:, 0] > 0).astype(int)]
        points = axes / (np.linalg.norm(axes, axis=1, keepdims=True) + 1e-12)
        random = np.random.default_rng(self.seed)
        known = random.permutation(points[np.diff(self.web.choices.indptr) > 0])[:_K_MEANS_POINTS]
        starts, kept = _K_MEANS_RUNS_IF_DENSE if self.dense else _K_MEANS_RUNS
        with warnings.catch_warnings(action="ignore"):  # An empty cluster merely loses.
            tries = [kmeans2(known, count, minit="++", rng=random) for _ in range(starts)]
        tries.sort(key=lambda one: np.sum((known - one[0][one[1]]) ** 2))
        return [vq(points, centres)[0] for centres, _ in tries[:kept]]

    @cached_property
    def _alliances(self) -> dict[int, np.ndarray]:
        return alliances(self.web.ties, self.circle, SMALLEST_CAMP)

    @cached_property
    def dense(self) -> bool:
        return is_dense(self.web.choices)

    @cached_property
    def _axes(self) -> np.ndarray:
        return _modularity_axes(self.web.ties, _AXES_IF_DENSE if self.dense else _AXES, self.seed)


def _modularity_axes(ties: sparse.csr_array, count: int, seed: int) -> np.ndarray:
    """The leading eigenvectors, times their values, of the ties less what the degrees predict.

    Adding the mean degree to each degree keeps small appendages from taking the first axes.
    """
    degree = ties.sum(axis=1)
    scale = 1 / np.sqrt(degree + degree.mean())
    trivial = scale * degree / np.sqrt(degree.sum())

    def product(vector: np.ndarray) -> np.ndarray:
        return scale * (ties @ (scale * vector)) - trivial * (trivial @ vector)

    if len(degree) < _SOLVED_WHOLE_BELOW:
        values, vectors = np.linalg.eigh([product(unit) for unit in np.eye(len(degree))])
    else:
        random = np.random.default_rng(seed)
        operator = LinearOperator(ties.shape, product, dtype=np.float32)
        start = random.random(len(degree), np.float32)
        try:
            values, vectors = eigsh(operator, count, which="LA", tol=1e-2, v0=start, rng=random)
        except ArpackError:  # The degrees predict every tie, so there is no axis.
            return np.zeros((len(degree), count))
    return (vectors * np.maximum(values, 0))[:, ::-1][:, :count].astype(float)


def _likelihood(blocks: np.ndarray) -> float:
    """The log-likelihood ratio against no camps, negative where ties shun their own camp."""
    by_chance = np.outer(blocks.sum(axis=1), blocks.sum(axis=0)) / blocks.sum()
    tied = blocks > 0
    ratio = blocks[tied] @ np.log(blocks[tied] / by_chance[tied])
    return float(ratio if blocks.trace() >= by_chance.trace() else -ratio)


def _mixing(blocks: np.ndarray) -> np.ndarray:
    """For each two camps, the ties between them against the geometric mean of those within."""
    within = np.sqrt(np.outer(blocks.diagonal(), blocks.diagonal())) + 1e-9
    return np.triu(blocks / within, 1)
