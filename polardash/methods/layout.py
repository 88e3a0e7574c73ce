"""A seeded force-directed map of a whole graph, fast enough for hundreds of thousands of nodes.

Ties pull like springs and nodes repel in proportion to their degree, as in ForceAtlas2. The
repulsion is computed on a grid, and leaves are set around their neighbour afterwards. In a large
graph only the best connected nodes are moved, and the others are set among their neighbours.
"""

import numpy as np
from scipy import fft, sparse
from scipy.special import ndtri

from polardash.methods.bisection import spectral_axes
from polardash.methods.counting import marked

GRID = 96
MOST_MOVED, MOST_STEPS, NODE_STEPS = 30_000, 200, 2_000_000
REPULSION = 0.3
# Keeps dangling chains from drifting far out and shrinking everything else.
GRAVITY = 0.03
# The share of the map's area that the fans of leaves cover together.
FAN_AREA = 0.25
_REACH = 2.5
# Nodes more ties than this from any that was moved stay in the middle.
_FURTHEST, _SCATTER = 6, 0.2


def layout(
    adjacency: sparse.csr_array, seed: int = 0, side: np.ndarray | None = None
) -> np.ndarray:
    """An (n, 2) float32 position in [−1, 1] per node; use equal axis scales.

    `side`, a mask or a signed lean, only turns the map so that its positive nodes lie to the
    right. The distances come from the ties alone.
    """
    count = adjacency.shape[0]
    if count < 3:
        return np.array([[-1, 0], [1, 0]] if count == 2 else np.zeros((count, 2)), np.float32)
    random = np.random.default_rng(seed)
    degree = np.diff(adjacency.indptr)
    inner, leaves = np.flatnonzero(degree > 1), np.flatnonzero(degree == 1)
    position = np.zeros(count, complex)
    if len(inner) > MOST_MOVED:
        position[inner] = _from_the_best_connected(adjacency[inner][:, inner], seed, random)
    elif len(inner) > 1:
        start = _spectral_start(adjacency, inner, seed, random)
        position[inner] = _relax(adjacency[inner][:, inner], start, random)
    host = adjacency.indices[adjacency.indptr[leaves]]
    position[leaves] = position[host] + _fans(host, count, random)
    return _framed(position, side)


def _from_the_best_connected(
    ties: sparse.csr_array, seed: int, random: np.random.Generator
) -> np.ndarray:
    moved = np.sort(np.argsort(-np.diff(ties.indptr), kind="stable")[:MOST_MOVED])
    moved = moved[np.diff(ties[moved][:, moved].indptr) > 0]
    among, position = ties[moved][:, moved], np.zeros(ties.shape[0], complex)
    start = _spectral_start(among, np.arange(len(moved)), seed, random)
    position[moved] = _relax(among, start, random)
    placed = marked(moved, len(position))
    for _ in range(_FURTHEST):
        waiting = np.flatnonzero(~placed)
        reach = ties[waiting]
        known = reach @ placed.astype(np.float32)
        around = (reach @ position)[known > 0] / known[known > 0]
        scatter = random.normal(size=(len(around), 2)).view(complex)[:, 0]
        position[waiting[known > 0]] = around + _SCATTER * scatter / np.sqrt(known[known > 0])
        placed[waiting[known > 0]] = True
    return position


def _spectral_start(
    adjacency: sparse.csr_array, inner: np.ndarray, seed: int, random: np.random.Generator
) -> np.ndarray:
    """Ranks on the first spectral axis across, noise up and down. Points are complex numbers."""
    axis = spectral_axes(adjacency, 1, seed)[inner, 0]
    rank = (np.argsort(np.argsort(axis)) + 0.5) / len(inner)
    return ndtri(rank) + 0.5j * random.normal(size=len(inner))


def _relax(ties: sparse.csr_array, position: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Move nodes part of the way to where their forces balance, again and again."""
    degree = ties.sum(axis=1)
    mass = degree + 1
    kernel = _repulsion_kernel()
    steps = min(NODE_STEPS // len(degree), MOST_STEPS)
    for pace in np.linspace(0.8, 0.3, steps):
        position = _standardised(position, mass)
        neighbours = (ties @ position.view(float).reshape(-1, 2)).view(complex)[:, 0] / degree
        push = _repulsion(position, mass / mass.sum(), kernel)
        position = position + pace * (neighbours - (1 + GRAVITY) * position + REPULSION * push)
    # Nodes with the same neighbours end on one spot; the grid is too coarse to part them.
    scatter = random.normal(size=(len(degree), 2)).view(complex)[:, 0]
    return _standardised(position, mass) + 0.06 * scatter / np.sqrt(degree)


def _standardised(position: np.ndarray, mass: np.ndarray) -> np.ndarray:
    position = position - np.average(position, weights=mass)
    return position / max(np.sqrt(np.average(np.abs(position) ** 2, weights=mass)), 1e-9)


def _repulsion_kernel() -> np.ndarray:
    """The transform of a softened 1/distance force, padded so that it does not wrap around."""
    cell = 2 * _REACH / GRID
    offset = fft.fftfreq(2 * GRID, 1 / (2 * GRID)) * cell
    gap = offset[:, None] + 1j * offset
    return fft.fft2(gap / (np.abs(gap) ** 2 + cell**2)).astype(np.complex64)


def _repulsion(position: np.ndarray, mass: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    """Spread each node's mass over its four grid points, convolve, and read the force back."""
    place = ((position.view(float) + _REACH) * (GRID / (2 * _REACH))).clip(0, GRID - 1.001)
    cell = place.astype(np.intp)
    across, up = (place - cell).reshape(-1, 2).T
    corner = cell[::2] * GRID + cell[1::2]
    corners = (
        (corner, (1 - across) * (1 - up)),
        (corner + 1, (1 - across) * up),
        (corner + GRID, across * (1 - up)),
        (corner + GRID + 1, across * up),
    )
    density = np.zeros(GRID**2, np.float32)
    for point, share in corners:
        density += np.bincount(point, mass * share, GRID**2)
    spectrum = fft.fft2(density.reshape(GRID, GRID), kernel.shape)
    force = fft.ifft2(spectrum * kernel)[:GRID, :GRID].ravel()
    return np.sum([force[point] * share for point, share in corners], axis=0)


def _fans(host: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Each leaf's offset from its host: a soft cloud whose area grows with the host's leaves."""
    spread = np.sqrt(FAN_AREA * (np.bincount(host)[host] + 2) / count)
    return spread * random.normal(size=(len(host), 2)).view(complex)[:, 0]


def _framed(position: np.ndarray, side: np.ndarray | None) -> np.ndarray:
    """Turn the map so that the sides, or else its long axis, run across; then fit it."""
    position = position - position.mean()
    heading = np.sqrt(np.sum(position**2)) if side is None else np.sum(position[side > 0])
    position = position * np.exp(-1j * np.angle(heading))
    # A few stragglers are drawn in, or they would set the scale.
    radius = np.abs(position)
    edge = np.quantile(radius, 0.98)
    beyond = radius > edge
    position[beyond] *= edge * (1 + 0.15 * np.tanh(radius[beyond] / edge * 5 - 5)) / radius[beyond]
    points = np.c_[position.real, position.imag]
    points -= (points.max(axis=0) + points.min(axis=0)) / 2
    return (points / np.abs(points).max()).astype(np.float32)
