"""The local clustering coefficient.

One of Garimella et al.'s traits of partisans. A triangle, with a fourth node hanging from node 0:

>>> ties = sparse.csr_array([[0, 1.0, 1, 1], [1, 0, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]])
>>> local_clustering(ties).round(2).tolist()
[0.33, 1.0, 1.0, 0.0]
"""

import numpy as np
from scipy import sparse


def local_clustering(adjacency: sparse.csr_array) -> np.ndarray:
    """The share of each node's pairs of neighbours that are tied, and 0 with fewer than two."""
    degree = np.diff(adjacency.indptr)
    # With ties pointing to the better connected end, no hub's neighbours are ever paired up.
    order = np.argsort(degree, kind="stable")
    upward = sparse.csr_array(sparse.triu(adjacency[order][:, order], 1))
    low_to_high = (upward @ upward) * upward
    middle_to_high = (upward.T @ upward) * upward
    triangles = np.empty(len(degree))
    triangles[order] = (
        low_to_high.sum(axis=1) + low_to_high.sum(axis=0) + middle_to_high.sum(axis=1)
    )
    return triangles / np.maximum(degree * (degree - 1.0) / 2, 1)
