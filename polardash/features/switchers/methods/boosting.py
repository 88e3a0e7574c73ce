"""Cross-validated gradient boosting: can switching be told in advance, and from what?

The test of Albanese et al., on users who change community.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

FEWEST_CASES, FOLDS = 30, 5
# Beyond this the more common outcome is sampled, which leaves a ROC curve as it is.
MOST_PER_OUTCOME = 10_000
ROC_POINTS = np.linspace(0, 1, 101)
_PERMUTATIONS = 3


@dataclass(frozen=True)
class Skill:
    """Means over the held-out folds. `hits` is the true positive rate at each of ROC_POINTS.

    `importance` is folds × features: the AUC lost when a feature is shuffled.
    """

    auc: float
    error: float
    hits: np.ndarray
    importance: np.ndarray


def auc_error(area: float, cases: int, others: int) -> float:
    """Hanley and McNeil's standard error."""
    pairs = (cases - 1) * (area / (2 - area) - area**2)
    pairs += (others - 1) * (2 * area**2 / (1 + area) - area**2)
    return float(np.sqrt(max(area * (1 - area) + pairs, 0) / (cases * others)))


def cross_validate(features: np.ndarray, outcome: np.ndarray, seed: int, explain: bool) -> Skill:
    """A row is an account. The folds depend on the outcome and seed alone, so models share them."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.metrics import roc_auc_score, roc_curve
    from sklearn.model_selection import StratifiedKFold
    from threadpoolctl import threadpool_limits

    random = np.random.default_rng(seed)
    rows = np.concatenate(
        [random.permutation(np.flatnonzero(outcome == v))[:MOST_PER_OUTCOME] for v in (True, False)]
    )
    features, outcome = features[rows], outcome[rows]
    areas, curves, losses = [], [], []
    # On tables this small, threads cost more than they save.
    with threadpool_limits(1, "openmp"):
        for train, test in StratifiedKFold(FOLDS).split(features, outcome):
            model = HistGradientBoostingClassifier(
                max_iter=40,
                max_depth=3,
                max_bins=63,
                l2_regularization=1.0,
                early_stopping=False,
                random_state=seed,
            ).fit(features[train], outcome[train])
            score = model.decision_function(features[test])
            areas.append(roc_auc_score(outcome[test], score))
            curves.append(np.interp(ROC_POINTS, *roc_curve(outcome[test], score)[:2]))
            if explain:
                losses.append(
                    areas[-1] - _auc_without(model, features[test], outcome[test], random)
                )
    area = float(np.mean(areas))
    between_folds = np.std(areas, ddof=1) / np.sqrt(FOLDS)
    error = max(auc_error(area, int(outcome.sum()), int((~outcome).sum())), float(between_folds))
    return Skill(area, error, np.mean(curves, axis=0), np.array(losses))


def _auc_without(
    model: Any, features: np.ndarray, outcome: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    from sklearn.metrics import roc_auc_score

    areas = []
    for column in range(features.shape[1]):
        copies = np.tile(features, (_PERMUTATIONS, 1, 1))
        copies[..., column] = random.permuted(copies[..., column], axis=1)
        scores = model.decision_function(np.concatenate(copies)).reshape(_PERMUTATIONS, -1)
        areas.append(np.mean([roc_auc_score(outcome, score) for score in scores]))
    return np.array(areas)
