"""Two sides from the network alone: our default split."""

import numpy as np
from scipy import sparse

from polardash.features.camps.methods.separation import confirmed_divide
from polardash.methods.bisection import lean_from, smaller_share, spectral_axes

# A first split with a smaller side than this may have cut off a pocket and missed the divide.
LOPSIDED = 0.2
_FEWEST_NODES_TO_TEST = 50


def network_lean(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    """Each node's lean in (−1, 1) on a connected graph. The larger side is the negative one."""
    lean = lean_from(adjacency, spectral_axes(adjacency, 1, seed)[:, 0] > 0)
    if smaller_share(lean > 0) >= LOPSIDED or len(lean) < _FEWEST_NODES_TO_TEST:
        return lean
    larger_divide = confirmed_divide(adjacency, seed)
    return lean if larger_divide is None else lean_from(adjacency, larger_divide)
