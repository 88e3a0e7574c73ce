"""Camps in a dense network, by whom their accounts choose more often than everyone does.

Where most accounts are tied to most of the popular ones, a tie says little, and votes sort accounts
by how many ties they have. This is spherical k-means on the residuals of correspondence analysis.
"""

import numpy as np
from scipy import sparse

from polardash.methods.graph import edge_ends

ROUNDS = 10
# A network is dense if the degrees alone give its typical tie this probability.
DENSE_FROM = 1 / 3


def is_dense(choices: sparse.csr_array) -> bool:
    source, target = edge_ends(choices)
    by_chance = np.bincount(source)[source] * (np.bincount(target)[target] / choices.nnz)
    return bool(np.median(by_chance) > DENSE_FROM)


def sort_by_taste(choices: sparse.csr_array, label: np.ndarray, count: int) -> np.ndarray:
    """Improve `label`. An account that chooses no one joins the camp that favours it most."""
    chooses = np.diff(choices.indptr)[:, None] > 0
    for _ in range(ROUNDS):
        taste, strength = _tastes(choices, label, count)
        taste /= strength + 1e-9
        label = np.where(chooses, choices @ taste, taste).argmax(axis=1)
    return label


def taste_fit(choices: sparse.csr_array, label: np.ndarray, count: int) -> float:
    """What `sort_by_taste` raises: how far each camp's accounts depart in one direction."""
    return float(_tastes(choices, label, count)[1].sum())


def _tastes(
    choices: sparse.csr_array, label: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """How much more than everyone each camp (columns) chooses each account, and the lengths."""
    sent, received = choices.sum(axis=1), choices.sum(axis=0) + 1e-9
    say = (label[:, None] == np.arange(count)) / np.sqrt(np.maximum(sent, 1))[:, None]
    taste = choices.T @ say / received[:, None] - sent @ say / sent.sum()
    return taste, np.sqrt(received @ taste**2)
