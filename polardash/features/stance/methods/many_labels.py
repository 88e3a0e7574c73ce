"""Sides from many labelled accounts: ridge regression on their words, tested on held-out ones."""

import numpy as np
from scipy.special import expit

from polardash.features.stance.methods.profiles import Profiles

FOLDS = 5
_RIDGE = 1.0
_SOLVER_STEPS = 8
_CALIBRATION_STEPS = 25


def from_labels(
    profiles: Profiles, labelled: np.ndarray, pole: np.ndarray, seed: int
) -> np.ndarray:
    """Each account's chance of being on side +1. A labelled account's rests on the other labels.

    The sides count as equally likely beforehand, so words that say nothing give one half.
    """
    fold = np.random.default_rng(seed).permutation(len(labelled)) % FOLDS
    taught = (fold[:, None] != np.arange(FOLDS)).astype(np.float32)
    target = taught * (pole[:, None] - pole @ taught / taught.sum(axis=0)).astype(np.float32)
    known = profiles.of(labelled)
    # Conjugate gradients, for all folds at once.
    weights, residual, direction = np.zeros_like(target), target, target
    for _ in range(_SOLVER_STEPS):
        applied = taught * (known @ (known.T @ direction)) + _RIDGE * direction
        error = (residual**2).sum(axis=0) + 1e-12
        step = error / ((direction * applied).sum(axis=0) + 1e-12)
        weights, residual = weights + step * direction, residual - step * applied
        direction = residual + (residual**2).sum(axis=0) / error * direction
    by_fold = profiles @ (known.T @ weights)
    score = by_fold.mean(axis=1).astype(float)
    score[labelled] = by_fold[labelled, fold]
    return _calibrated(score / (score[labelled].std() or 1), labelled, pole > 0)


def _calibrated(score: np.ndarray, labelled: np.ndarray, positive: np.ndarray) -> np.ndarray:
    """A logistic curve through the held-out scores, with both sides weighed alike."""
    design = np.c_[score, np.ones(len(score))]
    rows = design[labelled]
    weight = len(rows) / 2 / np.bincount(positive)[positive.astype(int)]
    curve = np.zeros(2)
    for _ in range(_CALIBRATION_STEPS):
        chance = expit(rows @ curve)
        bend = (rows.T * weight * chance * (1 - chance)) @ rows + np.eye(2)
        curve += np.linalg.solve(bend, rows.T @ (weight * (positive - chance)) - curve)
    # Held-out scores that run against the labels are an artefact of the folds.
    return expit(design @ curve) if curve[0] > 0 else np.full(len(score), 0.5)
