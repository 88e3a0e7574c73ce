"""An account's place in one period's graph, as Albanese et al. describe it to their classifier."""

import numpy as np
from scipy import sparse

from polardash.methods.centrality import pagerank
from polardash.methods.clustering import local_clustering
from polardash.methods.graph import adjacency, edge_ends

# Beyond this many accounts that send ties, shortest paths start from a sample of them.
PATH_SOURCES = 500


def graph_features(weights: sparse.csr_array, seed: int) -> dict[str, np.ndarray]:
    """One value per node. Betweenness and clustering are the same under either edge direction."""
    ties = adjacency(weights)
    return {
        "degree": np.diff(ties.indptr).astype(float),
        "in_degree": weights.sum(axis=0),
        "out_degree": weights.sum(axis=1),
        "pagerank": pagerank(weights),
        "reverse_pagerank": pagerank(sparse.csr_array(weights.T)),
        "betweenness": _betweenness(weights, seed),
        "clustering": local_clustering(ties),
    }


def _betweenness(weights: sparse.csr_array, seed: int) -> np.ndarray:
    import igraph

    sources = np.flatnonzero(np.diff(weights.indptr))
    chosen = np.random.default_rng(seed).permutation(sources)[:PATH_SOURCES]
    # No path passes through a node that nothing points to, so only the chosen ones are needed.
    needed = weights.sum(axis=0) > 0
    needed[chosen] = True
    ends = np.column_stack(edge_ends(weights[needed][:, needed]))
    graph = igraph.Graph(int(needed.sum()), ends, directed=True)
    paths = np.zeros(len(needed))
    paths[needed] = graph.betweenness(sources=(np.cumsum(needed) - 1)[chosen].tolist())
    return paths * len(sources) / len(chosen)
