"""A classifier from a few labelled texts, and how often it is right on those it has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.methods.logistic import fit_logistic

FEWEST_LABELS = 10
_FOLDS, _PENALTY, _CURVE_POINTS = 5, 0.05, 4


@dataclass(frozen=True)
class Learning:
    """The held-out accuracy with ever more labels, and that of always guessing the commonest."""

    labels: np.ndarray
    accuracy: np.ndarray
    guessing: float
    tested: int


def chances(
    known: sparse.csr_array, label: np.ndarray, classes: int, asked: sparse.csr_array
) -> np.ndarray:
    """Rows of `asked` × classes, by logistic regression on the `known` rows. Labels run from 0.

    >>> rows = sparse.csr_array(np.eye(2).repeat(3, axis=0))
    >>> chances(rows, np.arange(6) // 3, 3, rows[[0, 5]]).argmax(axis=1).tolist()
    [0, 1]
    """
    found, used = np.zeros((asked.shape[0], classes), np.float32), np.unique(known.indices)
    if len(np.unique(label)) < 2 or not len(used):
        return found + np.bincount(label, minlength=classes) / len(label)
    model = fit_logistic(known[:, used], label, _PENALTY, max_iter=300)
    found[:, model.classes_] = model.predict_proba(asked[:, used])
    return found


def held_out(known: sparse.csr_array, label: np.ndarray, classes: int, most: int) -> np.ndarray:
    """Each row's chances from a fit to at most `most` rows of the other folds.

    The rows must be in random order.
    """
    found = np.zeros((len(label), classes), np.float32)
    for train, test in _folds(len(label)):
        found[test] = chances(known[train[:most]], label[train[:most]], classes, known[test])
    return found


def learning(known: sparse.csr_array, label: np.ndarray, classes: int) -> Learning:
    sizes = len(label) // 2 ** np.arange(_CURVE_POINTS)[::-1]
    sizes = sizes[sizes >= FEWEST_LABELS]
    trained = -(-sizes * (_FOLDS - 1) // _FOLDS)
    right = [held_out(known, label, classes, most).argmax(axis=1) == label for most in trained]
    guessing = np.bincount(label).max() / len(label)
    return Learning(sizes, np.mean(right, axis=1), float(guessing), len(label))


def trust(predicted: np.ndarray, label: np.ndarray) -> float:
    """From 0 to 1: the slope of the labels on their held-out chances.

    Chances that are scaled by it correct a share best, and a useless classifier does no harm.
    """
    deviation = predicted - predicted.mean(axis=0)
    agreement = deviation[np.arange(len(label)), label].sum()
    return float(np.clip(agreement / max(np.square(deviation).sum(), 1e-9), 0, 1))


def _folds(count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    fold = np.arange(count) % _FOLDS
    return ((np.flatnonzero(fold != n), np.flatnonzero(fold == n)) for n in range(_FOLDS))
