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
_RIDGE, _STYLE_RIDGE = 1.0, 20.0
# A split that words such as “the” and “we” give away is likelier one of genre than of opinion.
_STYLE_PENALTY = 0.75
_POWER_STEPS, _SPARE_AXES = 6, 10
# Two splits are one if their sides correlate this much.
_SAME_SPLIT = 0.6
_SMALLEST_SIDE = 0.05


@dataclass(frozen=True)
class Splits:
    """`scores` is accounts × splits, in standard deviations from the divide, the best first.

    `merit` is the share of a split's variance that held-out accounts' words explain, less most of
    what their style alone explains.
    """

    scores: np.ndarray
    merit: np.ndarray

    def distinct(self, reference: np.ndarray) -> list[int]:
        """The splits that do not repeat a better one."""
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


def natural_splits(
    places: np.ndarray, reference: np.ndarray, style: np.ndarray, seed: int
) -> Splits:
    """`style` has each reference account's rates of the commonest stop words."""
    rng = np.random.default_rng(seed)
    found = np.hstack([_settle(places[reference, :count], rng) for count in _LEADING])
    positive = (found > 0).mean(axis=0)
    found = found[:, np.minimum(positive, 1 - positive) >= _SMALLEST_SIDE]
    side, soft_side = np.sign(found), np.tanh(_SHARPNESS * found / found.std(axis=0))
    # Fitted again on all the axes, so that an account with little text stays near the divide.
    weights, held_out = _ridge(places[reference], soft_side, _RIDGE)
    scores = places @ weights
    scores -= _midpoint(scores[reference], found > 0)
    scores /= scores[reference].std(axis=0)
    habits = np.sqrt(style) - np.sqrt(style).mean(axis=0)
    _, by_style = _ridge(habits / (habits.std(axis=0) + 1e-12), side, _STYLE_RIDGE)
    merit = _explained(held_out, side) - _STYLE_PENALTY * _explained(by_style, side)
    order = np.argsort(-merit, kind="stable")
    return Splits(scores[:, order].astype(np.float32), merit[order])


def _ridge(
    design: np.ndarray, targets: np.ndarray, penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """The weights for centred columns, and each row's fit with that row left out."""
    inverse = np.linalg.inv(design.T @ design + penalty * np.eye(design.shape[1]))
    targets = targets - targets.mean(axis=0)
    weights = inverse @ (design.T @ targets)
    own = np.einsum("ij,jk,ik->i", design, inverse, design)[:, None]
    return weights, (design @ weights - own * targets) / (1 - own)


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


def _explained(fit: np.ndarray, side: np.ndarray) -> np.ndarray:
    fit, side = fit - fit.mean(axis=0), side - side.mean(axis=0)
    correlation = (fit * side).mean(axis=0) / (fit.std(axis=0) * side.std(axis=0) + 1e-12)
    return np.maximum(correlation, 0) ** 2
