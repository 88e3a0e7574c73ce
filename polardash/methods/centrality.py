"""Degrees, PageRank, and hubs and authorities (Kleinberg) of the weighted directed graph.

As Tien et al., on the reactions to Charlottesville, ranked accounts. Here 0 and 1 both repost 2:

>>> pagerank(sparse.csr_array([[0, 0, 1.0], [0, 0, 1], [0, 0, 0]])).round(2).tolist()
[0.21, 0.21, 0.57]
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

DAMPING = 0.85
_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Centrality:
    """One value per node. PageRank, hub and authority scores each sum to 1."""

    pagerank: np.ndarray
    hub: np.ndarray
    authority: np.ndarray


def centrality(weights: sparse.csr_array) -> Centrality:
    return Centrality(pagerank(weights), *hubs_and_authorities(weights))


def pagerank(weights: sparse.csr_array) -> np.ndarray:
    """PageRank with uniform teleports, which is the normalised solution of x = 1 + αPᵀx.

    Most accounts are never reposted. Their x is 1, so only the others take part in the iteration.
    """
    out_weight = weights.sum(axis=1)
    step = sparse.diags_array(DAMPING / np.where(out_weight > 0, out_weight, 1)) @ weights
    reached = weights.sum(axis=0) > 0
    base = 1 + ((~reached) @ step)[reached]
    inner = sparse.csr_array(step[reached][:, reached].T)
    rank, change = base, np.inf
    while change > _TOLERANCE * rank.sum():
        previous, rank = rank, base + inner @ rank
        change = np.abs(rank - previous).sum()
    everyone = np.ones(len(reached))
    everyone[reached] = rank
    return everyone / everyone.sum()


def hubs_and_authorities(weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The leading left and right singular vectors."""
    reached = weights.sum(axis=0) > 0
    narrow = weights[:, reached]
    count = narrow.shape[1]
    leading = np.ones(count)
    if count > 1:
        back = sparse.csr_array(narrow.T)
        product = LinearOperator((count, count), lambda x: back @ (x @ back), dtype=float)
        found = eigsh(product, 1, which="LA", v0=leading, tol=_TOLERANCE, rng=0)[1]
        leading = np.abs(found[:, 0])
    authority = np.zeros(len(reached))
    # What is left outside the leading block is rounding noise, which must not rank anyone.
    authority[reached] = np.where(leading > _TOLERANCE * leading.max(), leading, 0)
    hub = weights @ authority
    return hub / hub.sum(), authority / authority.sum()


def is_high_hub(hub: np.ndarray) -> np.ndarray:
    """Above the mean of the nodes that have a hub score. (A fixed cut fits one graph size only.)"""
    return hub > hub[hub > 0].mean() * (1 + 1e-9)
