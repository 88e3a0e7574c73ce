"""Linear systems in the graph Laplacian, which turn random walks into one solve.

Between two ends that are held at 0 and 3, a path settles evenly:

>>> path = sparse.csr_array(np.eye(4, k=1) + np.eye(4, k=-1))
>>> solve_laplacian(path, np.array([0, np.nan, np.nan, 3])).round(2).tolist()
[0.0, 1.0, 2.0, 3.0]
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

TOLERANCE = 1e-6


def solve_laplacian(
    adjacency: sparse.csr_array, clamped: np.ndarray, load: np.ndarray | None = None
) -> np.ndarray:
    """Solve (Lx)[u] = load[u] at every node u where `clamped` is NaN; x = clamped elsewhere.

    Without a load each free node is the mean of its neighbours. The graph is connected and
    unweighted, and at least one node is clamped.
    """
    free = np.isnan(clamped)
    load = np.zeros(len(clamped)) if load is None else load
    degree = np.diff(adjacency.indptr)
    # A leaf passes its load to its neighbour and drops out, which spares most of the work.
    leaves = np.flatnonzero(free & (degree == 1))
    host = adjacency.indices[adjacency.indptr[leaves]]
    inner = np.flatnonzero(free & (degree > 1))
    solution = np.where(free, 0.0, clamped)
    if len(inner):
        rows = adjacency[inner]
        diagonal = (degree - np.bincount(host, minlength=len(degree)))[inner]
        passed_on = np.bincount(host, load[leaves], minlength=len(degree))
        pull = rows @ solution + (load + passed_on)[inner]
        system = sparse.diags_array(diagonal.astype(float)) - rows[:, inner]
        jacobi = sparse.diags_array(1 / diagonal)
        solution[inner] = cg(system, pull, rtol=TOLERANCE, M=jacobi)[0]
    solution[leaves] = solution[host] + load[leaves]
    return solution


def hubs(degree: np.ndarray, members: np.ndarray, count: int) -> np.ndarray:
    """The `count` best-connected nodes of a mask: at least one, and no more than half of them."""
    nodes = np.flatnonzero(members)
    count = max(1, min(count, len(nodes) // 2))
    return nodes[np.argsort(-degree[nodes], kind="stable")[:count]]


def hubs_by_share(degree: np.ndarray, members: np.ndarray, share: float) -> np.ndarray:
    return hubs(degree, members, int(share * members.sum()))
