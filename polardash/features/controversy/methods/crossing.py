"""Measures that count the ties within and between two sides, given as a boolean mask.

The E-I indices are as in Salloum, Chen and Kivelä (arXiv 2101.07009), and boundary connectivity as
in Garimella et al. (arXiv 1507.05224). One of a path's three ties crosses:

>>> path = sparse.csr_array(np.eye(4, k=1) + np.eye(4, k=-1))
>>> round(float(ei_index(path, np.array([False, False, True, True]))), 2)
0.33
"""

import numpy as np
from scipy import sparse


def ei_index(adjacency: sparse.csr_array, side: np.ndarray) -> float:
    """(internal − external) / all ties, signed so that high means divided."""
    if side.all() or not side.any():
        return np.nan
    own, other, crossing = _tie_counts(adjacency, side)
    return (own + other - crossing) / (own + other + crossing)


def adaptive_ei_index(adjacency: sparse.csr_array, side: np.ndarray) -> float:
    """E-I on densities rather than counts, which allows for sides of unequal size."""
    size, other_size = int(side.sum()), int((~side).sum())
    if min(size, other_size) < 2:
        return np.nan
    own, other, crossing = _tie_counts(adjacency, side)
    within = 2 * own / (size * (size - 1)) + 2 * other / (other_size * (other_size - 1))
    between = 2 * crossing / (size * other_size)
    return (within - between) / (within + between)


def boundary_connectivity(adjacency: sparse.csr_array, side: np.ndarray) -> float:
    """GMCK, in [−0.5, 0.5]: how far nodes on the boundary prefer their own side's interior.

    NaN when no node touches both the other side and its own interior.
    """
    outward = np.where(side, adjacency @ ~side, adjacency @ side)
    inward = adjacency @ (outward == 0)
    boundary = (outward > 0) & (inward > 0)
    if not boundary.any():
        return np.nan
    inward, outward = inward[boundary], outward[boundary]
    return float(np.mean(inward / (inward + outward)) - 0.5)


def _tie_counts(adjacency: sparse.csr_array, side: np.ndarray) -> tuple[float, float, float]:
    to_side = adjacency @ side
    own, crossing = float(to_side[side].sum()) / 2, float(to_side[~side].sum())
    return own, adjacency.nnz / 2 - own - crossing, crossing
