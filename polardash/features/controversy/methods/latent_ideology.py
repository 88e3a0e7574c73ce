"""Latent ideology: correspondence analysis of who endorses which influencers.

The method of Barberá and of Falkenberg et al., as the library netpol states it.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, eigsh

INFLUENCERS = 300
AXES = 3
FEWEST_INFLUENCERS_ENDORSED = 2
_DENSE_UP_TO = 1000


@dataclass(frozen=True)
class LatentIdeology:
    """`accounts` and `influencers` are node numbers; their scores have one column per axis.

    Scores are in [−1, 1], with zero at the average endorsement and an arbitrary sign. `strength`
    is each axis's correlation between endorser and endorsed. Thin data gives fewer axes, or none.
    """

    accounts: np.ndarray
    account_scores: np.ndarray
    influencers: np.ndarray
    influencer_scores: np.ndarray
    strength: np.ndarray


def latent_ideology(
    weights: sparse.csr_array, influencers: int = INFLUENCERS, axes: int = AXES, seed: int = 0
) -> LatentIdeology:
    """Place those who endorse two or more of the most endorsed accounts, and those accounts.

    An influencer sits at the median of its endorsers.
    """
    rows, columns = _connected_audience(weights, influencers)
    axes = min(axes, len(rows) - 1, len(columns) - 1)
    if axes < 1:
        nobody = np.zeros(0, int)
        return LatentIdeology(nobody, np.zeros((0, 0)), nobody, np.zeros((0, 0)), np.zeros(0))
    counts = weights[rows][:, columns].astype(float)
    row_total, column_total = counts.sum(axis=1), counts.sum(axis=0)
    scaled = sparse.diags_array(row_total**-0.5) @ counts @ sparse.diags_array(column_total**-0.5)
    trivial = np.sqrt(column_total / column_total.sum())
    inertia, vectors = _leading_axes(scaled, trivial, axes, seed)
    real = inertia > 1e-10
    scores = scaled @ vectors[:, real] / np.sqrt(row_total)[:, None]
    scores /= scores[np.abs(scores).argmax(axis=0), np.arange(scores.shape[1])]
    by_influencer = counts.tocsc()
    audiences = np.split(by_influencer.indices, by_influencer.indptr[1:-1])
    medians = np.array([np.median(scores[audience], axis=0) for audience in audiences])
    return LatentIdeology(rows, scores, columns, medians, np.sqrt(inertia[real]))


def _connected_audience(weights: sparse.csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest connected block of endorsers and influencers: any other would take an axis."""
    audience = np.bincount(weights.indices, minlength=weights.shape[1])
    columns = np.argsort(-audience, kind="stable")[:count]
    block = weights[:, columns]
    rows = np.flatnonzero(np.diff(block.indptr) >= FEWEST_INFLUENCERS_ENDORSED)
    if not len(rows):
        return rows, rows
    block = block[rows]
    piece = connected_components(block.T @ block, directed=False)[1]
    row_piece = piece[block.indices[block.indptr[:-1]]]
    largest = np.bincount(row_piece).argmax()
    return rows[row_piece == largest], columns[piece == largest]


def _leading_axes(
    scaled: sparse.csr_array, trivial: np.ndarray, axes: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Eigenpairs of SᵀS, largest first, where S is `scaled` less its rank-one trivial part."""
    count = len(trivial)
    if count <= _DENSE_UP_TO:
        values, vectors = np.linalg.eigh((scaled.T @ scaled).toarray() - np.outer(trivial, trivial))
    else:
        gram = LinearOperator(
            (count, count), lambda x: scaled.T @ (scaled @ x) - trivial * (trivial @ x), dtype=float
        )
        random = np.random.default_rng(seed)
        values, vectors = eigsh(gram, axes, v0=random.random(count), rng=random)
    return values[::-1][:axes], vectors[:, ::-1][:, :axes]
