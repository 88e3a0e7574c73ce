"""Communities of the weighted directed graph: Louvain, Leiden and InfoMap.

With the directed modularity and the Shannon diversity of Tien et al., on the reactions to
Charlottesville.

>>> shannon_diversity(np.array([[5, 5], [9, 1]])).round(2).tolist()
[0.69, 0.33]
"""

import random
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from types import ModuleType

import numpy as np
from scipy import sparse

from polardash.extras import require_extra
from polardash.methods.graph import Graph, edge_ends

SWEEP_RESOLUTIONS = (0.01, 0.03, 0.1, 0.3, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 5.0, 10.0)
# Runs differ most on small graphs, where they are also cheap: the best of several is kept.
_RESTART_EDGES, _MOST_RESTARTS = 150_000, 6
_IGRAPH_RANDOMNESS = threading.Lock()


@dataclass(frozen=True)
class Communities:
    """Each node's community, numbered from 1 by falling size, and the modularity reached."""

    label: np.ndarray
    modularity: float

    @property
    def count(self) -> int:
        return int(self.label.max())


@dataclass(frozen=True)
class Sweep:
    """One partition's figures per resolution. Modularity is measured at resolution 1."""

    resolution: np.ndarray
    communities: np.ndarray
    largest_share: np.ndarray
    modularity: np.ndarray


def modularity(weights: sparse.csr_array, label: np.ndarray, resolution: float = 1.0) -> float:
    """Directed modularity (Leicht and Newman). On a symmetric matrix it is Newman's."""
    source, target = (label[end] for end in edge_ends(weights))
    share, count = weights.data / weights.data.sum(), label.max() + 1
    expected = np.bincount(source, share, count) @ np.bincount(target, share, count)
    return float(share[source == target].sum() - resolution * expected)


def detect(graph: Graph, method: str, resolution: float, seed: int) -> Communities:
    """`resolution` does not apply to InfoMap."""
    if method == "infomap":
        label, resolution = _infomap(graph, seed), 1.0
    else:
        run = _louvain if method == "louvain" else _leiden
        restarts = int(np.clip(_RESTART_EDGES // graph.weights.nnz, 1, _MOST_RESTARTS))
        runs = [run(graph, resolution, seed + restart) for restart in range(restarts)]
        label = max(runs, key=lambda run: modularity(graph.weights, run, resolution))
    return Communities(number_by_size(label), modularity(graph.weights, label, resolution))


def sweep(graph: Graph, method: str, seed: int, mapper: Callable[..., Iterable] = map) -> Sweep:
    labels = [
        one.label for one in mapper(partial(detect, graph, method, seed=seed), SWEEP_RESOLUTIONS)
    ]
    return Sweep(
        np.array(SWEEP_RESOLUTIONS),
        np.array([label.max() for label in labels]),
        np.array([(label == 1).mean() for label in labels]),
        np.array([modularity(graph.weights, label) for label in labels]),
    )


def number_by_size(label: np.ndarray) -> np.ndarray:
    _, first, group, size = np.unique(label, True, True, True)
    number = np.empty(len(size), np.int32)
    number[np.lexsort((first, -size))] = 1 + np.arange(len(size))
    return number[group]


def shannon_diversity(counts: np.ndarray) -> np.ndarray:
    """−Σ p ln p over each row of counts, and NaN for an empty row."""
    total = counts.sum(axis=1, keepdims=True)
    share = counts / np.where(total > 0, total, np.nan)
    return 0.0 - (share * np.log(np.where(share > 0, share, 1))).sum(axis=1)


def require_infomap() -> None:
    require_extra("infomap", "InfoMap", "infomap")


def louvain(
    weights: sparse.csr_array, seed: int, resolution: float = 1.0, tolerance: float = 1e-3
) -> np.ndarray:
    """Each node's community, numbered from 0 by falling size."""
    if find_spec("sknetwork") is None:
        return number_by_size(_louvain_by_igraph(weights, seed, resolution)) - 1
    from sknetwork.clustering import Louvain

    method = Louvain(
        resolution=resolution,
        modularity="dugue",
        tol_optimization=tolerance,
        tol_aggregation=tolerance,
        shuffle_nodes=True,
        random_state=seed,
        return_probs=False,
        return_aggregate=False,
    )
    # Shares, because it adds in single precision and would cast whole-number weights to integers.
    return method.fit_predict(sparse.csr_matrix(weights / weights.sum()))


def _louvain_by_igraph(weights: sparse.csr_array, seed: int, resolution: float) -> np.ndarray:
    """For Python 3.14, where scikit-network has no wheel. It is slower and ignores direction."""
    with seeded_igraph(seed) as igraph:
        network = igraph.Graph(weights.shape[0], np.column_stack(edge_ends(weights)))
        found = network.community_multilevel(weights.data.tolist(), resolution=resolution)
    return np.array(found.membership)


def _louvain(graph: Graph, resolution: float, seed: int) -> np.ndarray:
    return louvain(graph.weights, seed, resolution, tolerance=1e-4)


def _leiden(graph: Graph, resolution: float, seed: int) -> np.ndarray:
    # scikit-network's Leiden draws from C's rand(), which no seed reaches.
    ends = np.column_stack(edge_ends(graph.weights))
    with seeded_igraph(seed) as igraph:
        network = igraph.Graph(graph.nodes, ends, directed=True)
        found = network.community_leiden("modularity", graph.weights.data.tolist(), resolution)
    return np.array(found.membership)


@contextmanager
def seeded_igraph(seed: int) -> Iterator[ModuleType]:
    """igraph has one random generator for all threads."""
    import igraph

    with _IGRAPH_RANDOMNESS:
        igraph.set_random_number_generator(random.Random(seed))
        try:
            yield igraph
        finally:
            igraph.set_random_number_generator(random)


def _infomap(graph: Graph, seed: int) -> np.ndarray:
    require_infomap()
    import infomap

    weights = graph.weights if graph.directed else sparse.csr_array(sparse.triu(graph.weights))
    options = infomap.Options(
        two_level=True,
        flow_model="directed" if graph.directed else "undirected",
        teleportation_probability=0.15,
        seed=seed + 1,  # It refuses 0.
    )
    network = infomap.Network.from_scipy_sparse_matrix(weights, directed=True)
    modules = infomap.run(network, options=options).modules()
    return np.array([modules[node] for node in range(graph.nodes)])
