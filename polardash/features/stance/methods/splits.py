"""The ways in which accounts fall into two groups by their words.

No one singular axis can be assumed to be the divide: it may be the third, or lie between two. So
many directions among the leading axes are each turned until they part the accounts cleanly.
"""

from dataclasses import dataclass

import numpy as np

from polardash.features.stance.methods.profiles import Profiles

AXES = 20
# Splits are sought among this many leading axes in turn, each time from some random starts too.
_LEADING, _RANDOM_STARTS = (2, 3, 4, 6), 10
_TURNS, _SHARPNESS = 40, 3
_RIDGE = 1.0
_POWER_STEPS, _SPARE_AXES = 6, 10
# Two splits are one if their sides correlate this much.
_SAME_SPLIT = 0.6
_SMALLEST_SIDE = 0.05


@dataclass(frozen=True)
class Splits:
    """`scores` is accounts × splits, in standard deviations from the divide, the cleanest first.

    `clarity` is the share of a split's variance that held-out accounts' words explain.
    """

    scores: np.ndarray
    clarity: np.ndarray

    def distinct(self, reference: np.ndarray) -> list[int]:
        """The splits that do not repeat a cleaner one."""
        side = np.sign(self.scores[reference])
        kept: list[int] = []
        for split in range(side.shape[1]):
            if all(abs(np.mean(side[:, split] * side[:, other])) < _SAME_SPLIT for other in kept):
                kept.append(split)
        return kept


def leading_axes(profiles: Profiles, reference: np.ndarray, seed: int) -> np.ndarray:
    """Every account's place on the principal axes of the reference accounts."""
    count = min(AXES + _SPARE_AXES, len(reference) - 1)
    basis = np.random.default_rng(seed).standard_normal((len(reference), count), np.float32)
    known = profiles.of(reference)
    for _ in range(_POWER_STEPS):
        directions = np.linalg.qr(basis - basis.mean(axis=0)).Q
        by_word = known.T @ directions
        basis = known @ by_word
    variance, turn = np.linalg.eigh(directions.T @ basis)
    order = np.flatnonzero(variance > 1e-4)[::-1][:AXES]
    places = profiles @ (by_word @ (turn[:, order] / np.sqrt(variance[order])))
    return (places - places[reference].mean(axis=0)).astype(float)


def natural_splits(places: np.ndarray, reference: np.ndarray, seed: int) -> Splits:
    rng = np.random.default_rng(seed)
    found = np.hstack([_settle(places[reference, :count], rng) for count in _LEADING])
    positive = (found > 0).mean(axis=0)
    found = found[:, np.minimum(positive, 1 - positive) >= _SMALLEST_SIDE]
    # Fitted again on all the axes, so that an account with little text stays near the divide.
    side, design = np.tanh(_SHARPNESS * found / found.std(axis=0)), places[reference]
    inverse = np.linalg.inv(design.T @ design + _RIDGE * np.eye(design.shape[1]))
    side -= side.mean(axis=0)
    scores = places @ (inverse @ (design.T @ side))
    own = np.einsum("ij,jk,ik->i", design, inverse, design)[:, None]
    held_out = (scores[reference] - own * side) / (1 - own)
    clarity = _correlations(held_out, np.sign(found)) ** 2
    scores -= _midpoint(scores[reference], found > 0)
    scores /= scores[reference].std(axis=0)
    order = np.argsort(-clarity, kind="stable")
    return Splits(scores[:, order].astype(np.float32), clarity[order])


def _settle(places: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Two-means on whitened directions, which favours a gap over a large variance."""
    directions = places / np.maximum(np.linalg.norm(places, axis=1, keepdims=True), 1e-12)
    white = np.linalg.svd(directions - directions.mean(axis=0), full_matrices=False).U
    scores = np.c_[places, places @ rng.standard_normal((places.shape[1], _RANDOM_STARTS))]
    for _ in range(_TURNS):
        scores = white @ (white.T @ np.tanh(_SHARPNESS * scores / (scores.std(axis=0) + 1e-12)))
        scores -= _midpoint(scores, scores > 0)
    return scores


def _midpoint(scores: np.ndarray, positive: np.ndarray) -> np.ndarray:
    means = [(scores * s).sum(axis=0) / np.maximum(s.sum(axis=0), 1) for s in (positive, ~positive)]
    return (means[0] + means[1]) / 2


def _correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    first, second = first - first.mean(axis=0), second - second.mean(axis=0)
    return (first * second).mean(axis=0) / (first.std(axis=0) * second.std(axis=0) + 1e-12)
