"""Two sides of a bare graph, quickly and untested: the split of the controversy measures."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.features.camps.methods.core import peel, sample_of, web_of
from polardash.features.camps.methods.model import AS_LIKELY, lean_of
from polardash.features.camps.methods.search import Search
from polardash.features.camps.methods.voting import vote
from polardash.methods.bisection import smaller_share, spectral_sides

# A first split with a smaller side than this may have cut off a pocket and missed the divide.
LOPSIDED = 0.2
_FEWEST_NODES_TO_SEARCH = 50


def network_lean(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    """Each node's lean in (−1, 1). The larger side is the negative one."""
    side = spectral_sides(adjacency, seed)
    in_pieces = connected_components(adjacency, directed=False)[0] > 1
    if in_pieces or smaller_share(side) < LOPSIDED:
        side = _searched(adjacency, side, seed)
    surplus = 2 * side.sum() - len(side)
    flipped = surplus > 0 or (surplus == 0 and side[0])
    return lean_of(adjacency, np.where(side != flipped, 1, -1))


def _searched(adjacency: sparse.csr_array, side: np.ndarray, seed: int) -> np.ndarray:
    """The core's likeliest two camps, if they are clearly likelier than `side`."""
    web = web_of(adjacency, directed=False)
    search = Search(sample_of(web.only(peel(web.ties).in_core), seed), seed)
    if search.web.size < _FEWEST_NODES_TO_SEARCH:
        return side
    found = search.camps(2)
    if search.fit(side[search.web.nodes].astype(int), 2) >= AS_LIKELY * search.fit(found, 2):
        return side
    label = np.full(web.size, -1)
    label[search.web.nodes] = found
    return vote(web.ties, label, 2).argmax(axis=0) == 1
