"""Regularised spectral bisection, and the neighbour voting that refines a split."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

VOTING_ROUNDS = 10
_DENSE_BELOW = 50


def spectral_axes(adjacency: sparse.csr_array, count: int, seed: int) -> np.ndarray:
    """The leading non-trivial eigenvectors, as columns, of the regularised normalised graph.

    Adding the mean degree to each degree keeps dangling chains from taking the first axes.
    """
    degree = adjacency.sum(axis=1)
    scale = 1 / np.sqrt(degree + degree.mean())
    normalised = adjacency.astype(np.float32)  # The tolerance below needs no more.
    normalised.data *= np.repeat(scale, np.diff(adjacency.indptr)) * scale[adjacency.indices]
    if len(degree) < _DENSE_BELOW:
        vectors = np.linalg.eigh(normalised.toarray())[1]
    else:
        random = np.random.default_rng(seed)
        start = random.random(len(degree), np.float32)
        vectors = eigsh(
            normalised,
            count + 1,
            which="LA",
            ncv=max(12, 2 * count + 6),
            tol=1e-3,
            v0=start,
            rng=random,
        )[1]
    return vectors[:, ::-1][:, 1 : count + 1].astype(float)


def smaller_share(side: np.ndarray) -> float:
    return float(min(side.mean(), 1 - side.mean()))


def beliefs(adjacency: sparse.csr_array, side: np.ndarray) -> np.ndarray:
    """Let neighbours vote under a two-block model. Gives each node's chance of the true side.

    A neighbour on the smaller side is the more telling, so the larger side cannot swallow it.
    """
    degree, belief = adjacency.sum(axis=1), side.astype(float)
    share = np.clip(degree @ belief / degree.sum(), 0.01, 0.99)
    crossing = 2 * belief @ (adjacency @ (1 - belief)) / degree.sum()
    loyalty = np.clip(1 - crossing / (2 * share * (1 - share)), 0.05, 0.9)
    for _ in range(VOTING_ROUNDS):
        share = np.clip(degree @ belief / degree.sum(), 0.01, 0.99)
        if_true = belief * (loyalty / share) + (1 - loyalty)
        if_false = (1 - belief) * (loyalty / (1 - share)) + (1 - loyalty)
        log_odds = adjacency @ np.log(if_true / if_false) + np.log(share / (1 - share))
        # Half steps: whole ones oscillate between hubs and their audiences.
        belief = (belief + (1 + np.tanh(log_odds / 2)) / 2) / 2
    return belief


def spectral_sides(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    """Split along the first axis, and let the neighbours vote."""
    return beliefs(adjacency, spectral_axes(adjacency, 1, seed)[:, 0] > 0) > 0.5
