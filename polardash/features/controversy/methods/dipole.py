"""The dipole moment (MBLB): spread two opinions from each side's hubs, and see where they rest.

As in Garimella et al., Quantifying Controversy on Social Media (arXiv 1507.05224).

On a path of four, the two inner accounts are the hubs, and each wins its neighbour over:

>>> path = sparse.csr_array(np.eye(4, k=1) + np.eye(4, k=-1))
>>> round(dipole_moment(path, np.arange(4) < 2), 2)
1.0
"""

import numpy as np
from scipy import sparse

from polardash.methods.laplacian import hubs_by_share, solve_laplacian

CLAMPED_SHARE = 0.05
_NEUTRAL = 1e-6


def dipole_moment(adjacency: sparse.csr_array, side: np.ndarray) -> float:
    """In [0, 1]: high when two equally large groups settle on opposite extremes."""
    if side.all() or not side.any():
        return np.nan
    degree = np.diff(adjacency.indptr)
    clamped = np.full(len(side), np.nan)
    clamped[hubs_by_share(degree, side, CLAMPED_SHARE)] = 1
    clamped[hubs_by_share(degree, ~side, CLAMPED_SHARE)] = -1
    opinion = solve_laplacian(adjacency, clamped).clip(-1, 1)
    positive, negative = opinion[opinion > _NEUTRAL], opinion[opinion < -_NEUTRAL]
    balance = 1 - abs(len(positive) - len(negative)) / len(side)
    return float(balance * (positive.mean() - negative.mean()) / 2)
