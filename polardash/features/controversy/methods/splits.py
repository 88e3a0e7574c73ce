"""Ways to cut a connected graph in two. Each gives a boolean mask, true on the smaller side.

Beside our own, those of Garimella et al., Quantifying Controversy on Social Media (arXiv
1507.05224).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.extras import require_extra
from polardash.features.camps.methods.lean import network_lean
from polardash.methods.bisection import spectral_axes

# METIS may leave one side 40% above an even half, as in Salloum, Chen and Kivelä.
METIS_IMBALANCE = 400
PROPAGATION_ROUNDS = 100


@dataclass(frozen=True)
class Split:
    name: str
    title: str
    cut: Callable[[sparse.csr_array, int], np.ndarray]


def split(adjacency: sparse.csr_array, method: str = "default", seed: int = 0) -> np.ndarray:
    """Cut by one of `SPLITS`. Of two equal sides, the first node's is false."""
    if adjacency.shape[0] < 3:
        return np.arange(adjacency.shape[0]) == 1
    side = SPLITS[method].cut(adjacency, seed)
    surplus = 2 * side.sum() - len(side)
    return ~side if surplus > 0 or (surplus == 0 and side[0]) else side


def _spectral(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    return spectral_axes(adjacency, 1, seed)[:, 0] > 0


def _default(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    return network_lean(adjacency, seed) > 0


def _metis(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    require_extra("metis", "The METIS split", "pymetis")
    import pymetis

    options = pymetis.Options(ufactor=METIS_IMBALANCE, seed=seed % 2**31)
    ties = pymetis.CSRAdjacency(adjacency.indptr, adjacency.indices)
    return np.array(pymetis.part_graph(2, ties, options=options)[1]) == 1


def _label_propagation(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    """Spread two labels from the top hub and from the hub that shares least audience with it.

    A label's votes are divided by its total degree, or the first to spread would take all.
    """
    degree = adjacency.sum(axis=1)
    first = degree.argmax()
    near_first = adjacency[[first]].toarray()[0]
    near_first[first] = 1
    unshared = degree - adjacency @ near_first
    apart = unshared**2 / degree
    apart[first] = -1
    second = apart.argmax()
    label = np.zeros(len(degree))
    label[first], label[second] = -1, 1
    random = np.random.default_rng(seed)
    for _ in range(PROPAGATION_ROUNDS):
        votes = np.where(label > 0, 1 / (degree @ (label > 0)), label / (degree @ (label < 0)))
        wanted = np.sign(adjacency @ votes)
        moving = (wanted != 0) & (wanted != label)
        moving[[first, second]] = False
        if not moving.any():
            break
        # Only some change their mind at once, so that hubs and audiences do not swap for ever.
        moving &= (label == 0) | (random.random(len(label)) < 0.5)
        label[moving] = wanted[moving]
    return label > 0


SPLITS = {
    method.name: method
    for method in (
        Split("default", "Spectral with neighbour voting", _default),
        Split("metis", "METIS", _metis),
        Split("spectral", "Regularised spectral", _spectral),
        Split("label_propagation", "Label propagation", _label_propagation),
    )
}
