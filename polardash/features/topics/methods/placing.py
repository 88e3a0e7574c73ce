"""A map on which near neighbours lie close.

Neighbours attract, and randomly drawn pairs repel, with the heavy-tailed likeness 1 / (1 + d²)
that t-SNE and UMAP use. Only nearness means anything: the axes, and long distances, do not.
"""

import numpy as np

from polardash.features.topics.methods.neighbours import nearest

_NEIGHBOURS, _STRANGERS, _STEPS = 10, 20, 150
_START_SPREAD, _FIRST_STEP = 4.0, 0.5


def place(vectors: np.ndarray, seed: int) -> np.ndarray:
    """Rows × 2, from 0 to 1."""
    random, count = np.random.default_rng(seed), len(vectors)
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -2:]
    start = centred @ axes + random.normal(0, 0.01, (count, 2))
    # Points are complex numbers, which makes each force one array operation.
    point = (start[:, 0] + 1j * start[:, 1]).astype(np.complex64) * (_START_SPREAD / start.std())
    near = nearest(vectors, _NEIGHBOURS)
    for step in np.linspace(_FIRST_STEP, 0, _STEPS, endpoint=False):
        gap = point[near] - point[:, None]
        pull = gap / (1 + np.abs(gap) ** 2)
        pulled = (np.bincount(near.ravel(), part.ravel(), count) for part in (pull.real, pull.imag))
        gap = point[:, None] - point[random.integers(count, size=(count, _STRANGERS))]
        square = np.abs(gap) ** 2
        push = 8 * gap / ((0.1 + square) * (1 + square))
        point += step * (pull.sum(axis=1) - next(pulled) - 1j * next(pulled) + push.sum(axis=1))
    placed = np.c_[point.real, point.imag]
    return (placed - placed.min(axis=0)) / np.maximum(np.ptp(placed, axis=0), 1e-9)
