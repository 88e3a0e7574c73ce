"""Generalised Euclidean polarization (Hohmann, Devriendt and Coscia).

Opposite opinions at the ends of a path of three ties are √3 apart:

>>> path = sparse.csr_array(np.eye(4, k=1) + np.eye(4, k=-1))
>>> round(float(euclidean_polarization(path, np.array([-1.0, 0, 0, 1]))), 2)
1.73
"""

import numpy as np
from scipy import sparse

from polardash.features.controversy.methods.band import Comparison, compare
from polardash.features.controversy.methods.estimate import Estimate
from polardash.methods.laplacian import solve_laplacian

SHUFFLES = 10


def euclidean_polarization(adjacency: sparse.csr_array, opinion: np.ndarray) -> float:
    """√(oᵀL⁺o): how far opposite opinions are across the network. NaN opinions count as average."""
    known = ~np.isnan(opinion)
    if known.sum() < 2:
        return np.nan
    centred = np.where(known, opinion - opinion[known].mean(), 0.0)
    # The opinions sum to zero, so grounding any one node leaves the product unchanged.
    grounded = np.full(len(opinion), np.nan)
    grounded[np.diff(adjacency.indptr).argmax()] = 0
    return float(np.sqrt(max(centred @ solve_laplacian(adjacency, grounded, centred), 0)))


def against_shuffled_opinions(
    adjacency: sparse.csr_array, opinion: np.ndarray, seed: int, shuffles: int = SHUFFLES
) -> Comparison:
    """The score beside those of the same opinions dealt out at random to those who have one."""
    random = np.random.default_rng(seed)
    known = ~np.isnan(opinion)
    shuffled = opinion.astype(float)
    draws = np.empty(shuffles)
    for draw in range(shuffles):
        shuffled[known] = random.permutation(opinion[known])
        draws[draw] = euclidean_polarization(adjacency, shuffled)
    return compare("euclidean", Estimate(euclidean_polarization(adjacency, opinion)), draws)
