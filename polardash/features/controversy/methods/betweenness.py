"""Betweenness controversy (BCC): do the ties that cross carry unusually many shortest paths?

Garimella et al., Quantifying Controversy on Social Media (arXiv 1507.05224).
"""

import igraph
import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d

from polardash.features.controversy.methods.estimate import Estimate
from polardash.methods.graph import edge_ends

# Sources times ties. Beyond this, paths are counted from a sample of sources.
PATH_BUDGET = 20_000_000
FEWEST_SOURCES = 32
BATCHES = 8
_GRID = 256
# Keeps the divergence finite where only crossing ties have any density.
_DENSITY_FLOOR = 1e-6


def betweenness_controversy(
    adjacency: sparse.csr_array, side: np.ndarray, seed: int, sources: int | None = None
) -> Estimate:
    """1 − exp(−KL) between the log-betweenness of crossing ties and of the rest.

    When sources are sampled, the error is a jackknife over batches of them.
    """
    source, target = edge_ends(adjacency)
    ties = np.c_[source, target][source < target]
    crosses = side[ties[:, 0]] != side[ties[:, 1]]
    if crosses.all() or not crosses.any():
        return Estimate(np.nan)
    graph = igraph.Graph(n=len(side), edges=ties.tolist())
    sources = max(sources or PATH_BUDGET // len(ties), FEWEST_SOURCES)
    if sources >= len(side):
        return Estimate(_divergence_score(np.array(graph.edge_betweenness()), crosses))
    sample = np.random.default_rng(seed).choice(len(side), (BATCHES, sources // BATCHES), False)
    batches = np.array([graph.edge_betweenness(sources=batch.tolist()) for batch in sample])
    batches *= len(side) / sample.shape[1]
    total = batches.sum(axis=0)
    without_one = [_divergence_score((total - one) / (BATCHES - 1), crosses) for one in batches]
    error = np.sqrt((BATCHES - 1) * np.var(without_one))
    return Estimate(_divergence_score(total / BATCHES, crosses), float(error))


def _divergence_score(betweenness: np.ndarray, crosses: np.ndarray) -> float:
    # Every tie is the shortest path between its own ends, even if the sample missed it.
    level = np.log(np.maximum(betweenness, 1))
    if np.ptp(level) < 1e-9:
        return 0.0
    # Scott's rule for the smaller group, so that both densities are equally smooth.
    bandwidth = level.std() * min(crosses.sum(), (~crosses).sum()) ** -0.2
    span = (level.min() - 3 * bandwidth, level.max() + 3 * bandwidth)

    def density(values: np.ndarray) -> np.ndarray:
        shares = np.histogram(values, _GRID, span)[0] / len(values)
        smooth = gaussian_filter1d(shares, bandwidth * _GRID / np.ptp(span)) + _DENSITY_FLOOR
        return smooth / smooth.sum()

    cut, rest = density(level[crosses]), density(level[~crosses])
    return float(1 - np.exp(-max(cut @ np.log(cut / rest), 0)))
