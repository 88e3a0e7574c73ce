"""A position from whom an account follows.

By principal components of a few outlets' followers (Tien et al.), or by correspondence analysis.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, svds

# Tien et al.'s outlets, with the sign of their loading. The three near zero anchor nothing.
PAPER_OUTLETS = {
    **dict.fromkeys(("breitbartnews", "drudge_report", "foxnews", "theblaze", "nro"), 1),
    **dict.fromkeys(("dailykos", "thenation", "motherjones", "washingtonpost", "npr"), -1),
}
LONGEST_OUTLET_LIST = 50


@dataclass(frozen=True)
class Followership:
    """`score` has an entry per account (NaN if it follows nothing); `loadings`, per followed."""

    method: str
    score: np.ndarray
    followed: np.ndarray
    loadings: np.ndarray
    followers: np.ndarray

    def flipped(self) -> "Followership":
        return Followership(self.method, -self.score, self.followed, -self.loadings, self.followers)


def followership(
    follower: np.ndarray, followed: np.ndarray, count: int, is_outlet_list: bool
) -> Followership:
    """Tien et al.'s PCA for a short list of outlets, and correspondence analysis otherwise."""
    matrix, rows, columns = follow_matrix(follower, followed)
    by_pca = is_outlet_list or len(columns) <= LONGEST_OUTLET_LIST or len(rows) < 3
    positions, loadings = media_pca(matrix) if by_pca else correspondence_axes(matrix, 1)
    score = np.full(count, np.nan)
    score[rows] = positions.ravel()
    method = "PCA" if by_pca else "correspondence analysis"
    found = Followership(method, score, columns, loadings.ravel(), matrix.sum(axis=0).astype(int))
    # The sign is arbitrary until something anchors it. Fixing it keeps runs comparable.
    surplus = np.sign(positions).sum()
    return found.flipped() if surplus > 0 or (surplus == 0 and positions.flat[0] > 0) else found


def follow_matrix(
    follower: np.ndarray, followed: np.ndarray
) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """The 0/1 matrix without its empty rows and columns, and the accounts that they stand for."""
    rows, columns = (np.flatnonzero(np.bincount(end)) for end in (follower, followed))
    ends = (np.searchsorted(rows, follower), np.searchsorted(columns, followed))
    return sparse.csr_array((np.ones(len(follower)), ends)), rows, columns


def media_pca(matrix: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The first principal component's scores and loadings: centred, not scaled."""
    mean = matrix.mean(axis=0)
    if matrix.shape[0] < matrix.shape[1]:
        loadings = np.linalg.svd(matrix.toarray() - mean, full_matrices=False)[2][0]
    else:
        covariance = (matrix.T @ matrix).toarray() / matrix.shape[0] - np.outer(mean, mean)
        loadings = np.linalg.eigh(covariance)[1][:, -1]
    # Rounding leaves an account at the exact centre on neither side.
    return np.round(matrix @ loadings - mean @ loadings, 12), loadings


def correspondence_axes(matrix: sparse.csr_array, axes: int) -> tuple[np.ndarray, np.ndarray]:
    """Row and column positions, one axis per column, corrected for how many each one follows.

    The mean margin is added to each margin, so that a small separate block cannot take an axis.
    """
    row, column = matrix.sum(axis=1), matrix.sum(axis=0)
    row_scale, column_scale = (1 / np.sqrt(margin + margin.mean()) for margin in (row, column))
    scaled = sparse.diags_array(row_scale) @ matrix @ sparse.diags_array(column_scale)
    left, right = row * row_scale / row.sum(), column * column_scale
    residual = LinearOperator(
        matrix.shape,
        matvec=lambda x: scaled @ x.ravel() - left * (right @ x.ravel()),
        rmatvec=lambda y: y.ravel() @ scaled - right * (left @ y.ravel()),
        dtype=float,
    )
    start = np.random.default_rng(0).random(min(matrix.shape))
    # A complete matrix has no residual, which the solver cannot start from.
    if matrix.nnz == len(row) * len(column):
        return np.zeros((len(row), axes)), np.zeros((len(column), axes))
    _, strength, vectors = svds(residual, axes, v0=start, tol=1e-8, rng=0)
    positions = vectors[np.argsort(-strength)].T * column_scale[:, None]
    positions /= np.sqrt(column @ positions**2 / column.sum())
    return matrix @ positions / row[:, None], positions
