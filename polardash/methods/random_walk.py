"""Random-walk controversy (Garimella et al.), solved exactly, and its per-node scores.

`side` is a boolean mask. Per-node scores are positive towards the side that is true. A side of
fewer than two nodes gives NaN.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.methods.laplacian import hubs, hubs_by_share, solve_laplacian

HUBS = 10
ADAPTIVE_HUB_SHARE = 0.01
DAMPING = 0.85
_RESTART_TOLERANCE = 1e-8


def rwc(adjacency: sparse.csr_array, side: np.ndarray, hub_count: int = HUBS) -> float:
    """How much likelier a walk that ends at a side's hub is to have started on that side."""
    degree = np.diff(adjacency.indptr)
    ends = hubs(degree, side, hub_count), hubs(degree, ~side, hub_count)
    return _absorbing_rwc(adjacency, side, *ends)


def adaptive_rwc(adjacency: sparse.csr_array, side: np.ndarray) -> float:
    """RWC with the top 1% of each side as hubs (Salloum, Chen and Kivelä)."""
    degree = np.diff(adjacency.indptr)
    ends = (hubs_by_share(degree, members, ADAPTIVE_HUB_SHARE) for members in (side, ~side))
    return _absorbing_rwc(adjacency, side, *ends)


def restart_rwc(weights: sparse.csr_array, side: np.ndarray, hub_count: int = HUBS) -> float:
    """RWC for walks that follow the ties' direction and keep restarting on their own side."""
    if _lacks_a_side(side):
        return np.nan
    visits = _restart_visits(weights, side, hub_count)
    mass = []
    for members in (side, ~side):
        total = visits[members].sum(axis=0)
        mass.append(members.mean() * total[:2] / total[2])
    return _controversy(np.array(mass))


def node_rwc(weights: sparse.csr_array, side: np.ndarray, hub_count: int = HUBS) -> np.ndarray:
    """In [−1, 1]: whose hubs a walk restarting at each node visits. NaN if it reaches none."""
    if _lacks_a_side(side):
        return np.full(len(side), np.nan)
    own, other, _ = _restart_visits(weights, side, hub_count).T
    reached = own + other > 0
    return np.divide(own - other, own + other, out=np.full(len(side), np.nan), where=reached)


def hitting_time_score(
    adjacency: sparse.csr_array, side: np.ndarray, hub_count: int = HUBS
) -> np.ndarray:
    """In (−1, 1): each node's rank in expected steps to one side's hubs, less that to the other."""
    if _lacks_a_side(side):
        return np.full(len(side), np.nan)
    degree = np.diff(adjacency.indptr)
    piece = connected_components(adjacency, directed=False)[1]
    share_closer = []
    for members in (side, ~side):
        clamped = np.full(len(side), np.nan)
        clamped[hubs(degree, members, hub_count)] = 0
        out_of_reach = ~np.isin(piece, piece[clamped == 0])
        clamped[out_of_reach] = 0
        # Rounded, so that solver noise does not order nodes that are equally far.
        steps = solve_laplacian(adjacency, clamped, degree.astype(float)).round(6)
        steps[out_of_reach] = np.inf
        rank = np.searchsorted(np.sort(steps), steps) / len(side)
        share_closer.append(np.where(out_of_reach, 1, rank))
    return share_closer[1] - share_closer[0]


def _lacks_a_side(side: np.ndarray) -> bool:
    return min(side.sum(), (~side).sum()) < 2


def _controversy(mass: np.ndarray) -> float:
    """From the mass of walks by starting side (rows) and ending side (columns)."""
    start_given_end = mass / mass.sum(axis=0) if mass.sum(axis=0).all() else mass * np.nan
    (stay, arrive), (leave, other_stay) = start_given_end
    return float(stay * other_stay - arrive * leave)


def _absorbing_rwc(
    adjacency: sparse.csr_array, side: np.ndarray, own_hubs: np.ndarray, other_hubs: np.ndarray
) -> float:
    if _lacks_a_side(side):
        return np.nan
    clamped = np.full(len(side), np.nan)
    clamped[own_hubs], clamped[other_hubs] = 1, 0
    ends_at_own = solve_laplacian(adjacency, clamped).clip(0, 1)
    chance = np.array([ends_at_own[start & np.isnan(clamped)].mean() for start in (side, ~side)])
    return _controversy(np.c_[chance, 1 - chance])


def _restart_visits(weights: sparse.csr_array, side: np.ndarray, hub_count: int) -> np.ndarray:
    """Per starting node, the expected visits before a restart: to each side's hubs, and in all."""
    in_degree = np.bincount(weights.indices, minlength=len(side))
    out_degree = np.diff(weights.indptr)
    counted = np.zeros((len(side), 3))
    counted[hubs(in_degree, side, hub_count), 0] = 1
    counted[hubs(in_degree, ~side, hub_count), 1] = 1
    onward = DAMPING * (1 - counted.sum(axis=1)) / np.maximum(out_degree, 1)
    counted[:, 2] = 1
    step = sparse.csr_array(
        (np.repeat(onward, out_degree), weights.indices, weights.indptr), shape=weights.shape
    )
    # Most accounts are never reposted, so no walk returns to them.
    entered = np.flatnonzero(in_degree)
    first_step = step[:, entered]
    later_step = first_step[entered]
    visits = fresh = counted[entered]
    while fresh.max(initial=0) > _RESTART_TOLERANCE:
        fresh = later_step @ fresh
        visits = visits + fresh
    return counted + first_step @ visits
