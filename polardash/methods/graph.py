"""The account graph: W[u, v] is how often u endorsed v.

>>> graph = largest_component(np.array([0, 0, 1, 3]), np.array([1, 1, 2, 4]), np.ones(4))
>>> graph.accounts.tolist(), graph.received.tolist()
([0, 1, 2], [0.0, 2.0, 1.0])
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

# A component is sizeable from this share of the largest, and from this many accounts.
SIZEABLE_SHARE, FEWEST_IN_COMPONENT = 0.05, 5


@dataclass(frozen=True)
class Graph:
    """Some weak components of a set of ties, without self-loops.

    Node i is account `accounts[i]`. An undirected graph holds each tie in both directions.
    """

    accounts: np.ndarray
    weights: sparse.csr_array
    directed: bool

    @property
    def nodes(self) -> int:
        return len(self.accounts)

    @property
    def edges(self) -> int:
        return self.weights.nnz if self.directed else self.weights.nnz // 2

    @cached_property
    def received(self) -> np.ndarray:
        """Each node's weighted in-degree."""
        return self.weights.sum(axis=0)

    def per_account(self, values: np.ndarray, count: int, fill: float = np.nan) -> np.ndarray:
        """Spread one value per node over all `count` accounts."""
        spread = np.full(count, fill, dtype=np.result_type(values, fill))
        spread[self.accounts] = values
        return spread


def largest_component(
    source: np.ndarray,
    target: np.ndarray,
    weight: np.ndarray,
    directed: bool = True,
    least: float = 0,
) -> Graph:
    """Sum repeated ties and keep the largest weak component. No ties give an empty graph.

    Pairs with less than `least` weight between them, in both directions together, are left out.
    """
    return _components(_summed(source, target, weight, directed, least), directed, np.inf)


def sizeable_components(
    source: np.ndarray,
    target: np.ndarray,
    weight: np.ndarray,
    directed: bool = True,
    least: float = 0,
) -> Graph:
    """Like `largest_component`, but with every component that could hold a camp.

    Their size is the number of accounts with several ties, so that a viral post dwarfs none.
    """
    return _components(_summed(source, target, weight, directed, least), directed, SIZEABLE_SHARE)


def _summed(
    source: np.ndarray, target: np.ndarray, weight: np.ndarray, directed: bool, least: float
) -> sparse.csr_array:
    proper = (source != target) & (weight > 0)
    source, target, weight = source[proper], target[proper], weight[proper]
    count = int(max(source.max(initial=-1), target.max(initial=-1))) + 1
    ends = (source.astype(np.int32), target.astype(np.int32))
    weights = sparse.csr_array((weight.astype(float), ends), shape=(count, count))
    if least:
        weights = sparse.csr_array(weights * (weights + weights.T >= least))
    return weights if directed else weights + weights.T


def _components(weights: sparse.csr_array, directed: bool, share: float) -> Graph:
    if not weights.nnz:
        return Graph(np.zeros(0, np.int32), sparse.csr_array((0, 0)), directed)
    _, component = connected_components(weights, connection="weak")
    degree = np.diff(weights.indptr)
    if directed:
        degree = degree + np.bincount(weights.indices, minlength=len(degree))
    size = np.bincount(component, degree > 1)
    kept = size >= max(share * max(size.max(), 1), FEWEST_IN_COMPONENT)
    kept[np.bincount(component).argmax()] = True
    accounts = np.flatnonzero(kept[component]).astype(np.int32)
    return Graph(accounts, weights[accounts][:, accounts], directed)


def adjacency(weights: sparse.csr_array) -> sparse.csr_array:
    """Who is tied to whom, in either direction: symmetric, with ones for entries."""
    both = sparse.csr_array(weights + weights.T)
    both.data[:] = 1
    return both


def edge_ends(weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The source and target of each stored edge, in the order of `weights.data`."""
    rows = np.arange(weights.shape[0], dtype=weights.indices.dtype)
    return np.repeat(rows, np.diff(weights.indptr)), weights.indices
