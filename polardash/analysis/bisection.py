"""Two sides from the network alone: regularised spectral bisection, then neighbour voting."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

VOTING_ROUNDS = 10
# A neighbour that leans by a third or more casts nearly a whole vote.
VOTE_SHARPNESS = 3.0
OWN_VOTE = 0.5
_DENSE_BELOW = 50


def spectral_axes(adjacency: sparse.csr_array, count: int, seed: int) -> np.ndarray:
    """The leading non-trivial eigenvectors, as columns, of the regularised normalised graph.

    Adding the mean degree to each degree keeps dangling chains from taking the first axes.
    """
    degree = adjacency.sum(axis=1)
    scale = 1 / np.sqrt(degree + degree.mean())
    normalised = adjacency.astype(np.float32)  # The tolerance below needs no more.
    normalised.data *= np.repeat(scale, np.diff(adjacency.indptr)) * scale[adjacency.indices]
    if len(degree) < _DENSE_BELOW:
        vectors = np.linalg.eigh(normalised.toarray())[1]
    else:
        random = np.random.default_rng(seed)
        start = random.random(len(degree), np.float32)
        vectors = eigsh(
            normalised,
            count + 1,
            which="LA",
            ncv=max(12, 2 * count + 6),
            tol=1e-3,
            v0=start,
            rng=random,
        )[1]
    return vectors[:, ::-1][:, 1 : count + 1].astype(float)


def vote(adjacency: sparse.csr_array, side: np.ndarray) -> np.ndarray:
    """Let neighbours pull each node's side (±1) towards their own. Gives a lean in (−1, 1).

    The lean is the margin of the last round, so it is small for nodes with few or mixed ties.
    """
    voters = adjacency.sum(axis=1) + 1
    votes = side.astype(float)
    for _ in range(VOTING_ROUNDS):
        lean = (adjacency @ votes + OWN_VOTE * votes) / voters
        votes = np.tanh(VOTE_SHARPNESS * lean)
    return lean


def network_lean(adjacency: sparse.csr_array, seed: int) -> np.ndarray:
    """Each node's lean in (−1, 1) on a connected graph. The larger side is the negative one."""
    axis = spectral_axes(adjacency, 1, seed)[:, 0]
    lean = vote(adjacency, np.where(axis > 0, 1, -1))
    surplus = np.sign(lean).sum()
    return -lean if surplus > 0 or (surplus == 0 and lean[0] > 0) else lean
