"""How exposed camps are to each other: random-walk controversy for any number of them."""

import numpy as np
from scipy import sparse

from polardash.methods.laplacian import hubs, solve_laplacian
from polardash.methods.random_walk import HUBS


def exposure(
    adjacency: sparse.csr_array, camp: np.ndarray, count: int, hub_count: int = HUBS
) -> np.ndarray:
    """The chance that a walk from each camp (rows) first meets a hub of each camp.

    `camp` counts from 0, and is −1 for nodes that walks only pass through. A camp without a walk
    that ends has a row of NaN.

    >>> path = sparse.csr_array(np.eye(6, k=1) + np.eye(6, k=-1))
    >>> exposure(path, np.arange(6) // 3, 2, hub_count=1).round(2).tolist()
    [[0.75, 0.25], [0.0, 1.0]]
    """
    degree, hub_of = np.diff(adjacency.indptr), np.full(len(camp), -1)
    for label in range(count):
        hub_of[hubs(degree, camp == label, hub_count)] = label
    starts = (hub_of < 0) & (camp >= 0)
    ends = np.zeros((count, count))
    for label in np.unique(hub_of[hub_of >= 0]):
        ends_here = solve_laplacian(adjacency, np.where(hub_of < 0, np.nan, hub_of == label))
        ends[:, label] = np.bincount(camp[starts], ends_here[starts].clip(0, 1), count)
    walks = ends.sum(axis=1, keepdims=True)
    return ends / np.where(walks > 0, walks, np.nan)
