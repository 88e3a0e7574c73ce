"""Sets of accounts in which many of the pairs are tied."""

import numpy as np

from polardash.methods.community_detection import seeded_igraph


def dense_sets(first: np.ndarray, second: np.ndarray, density: float) -> list[np.ndarray]:
    """Leiden under the constant Potts model, which finds a small set in a graph of any size.

    >>> first, second = np.array([[1, 1, 2, 3, 7, 7, 8], [2, 3, 3, 7, 8, 9, 9]])
    >>> [members.tolist() for members in dense_sets(first, second, 0.5)]
    [[1, 2, 3], [7, 8, 9]]
    """
    if not len(first):
        return []
    accounts, ends = np.unique(np.r_[first, second], return_inverse=True)
    with seeded_igraph(0) as igraph:
        network = igraph.Graph(len(accounts), ends.reshape(2, -1).T.tolist())
        found = network.community_leiden("CPM", resolution=density)
    return [accounts[nodes] for nodes in found if len(nodes) >= 2]
