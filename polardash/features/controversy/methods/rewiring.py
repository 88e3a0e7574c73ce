"""Random graphs with the degrees of a given one: what chance alone would have produced.

The null model of Salloum, Chen and Kivelä (arXiv 2101.07009), here with directions and weights.
"""

import numpy as np

from polardash.methods.graph import Graph, edge_ends, largest_component

REPAIR_ROUNDS = 30
# Repair stops once no more than this share of the ties would be lost.
TOLERATED_LOSS = 0.001


def distinct_ties(graph: Graph) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Source, target and weight of each tie. An undirected tie is listed once."""
    source, target = edge_ends(graph.weights)
    once = slice(None) if graph.directed else source < target
    return source[once], target[once], graph.weights.data[once]


def rewired_ties(graph: Graph, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Deal the ties' ends out again, so that each node keeps its (in- and out-) degree.

    A weight stays with its tie. Loops and repeats are swapped away; the few left are dropped.
    """
    random = np.random.default_rng(seed)
    source, target, weight = distinct_ties(graph)
    if graph.directed:
        target = random.permutation(target)
    else:
        source, target = random.permutation(np.r_[source, target]).reshape(2, -1)

    def key(tail: np.ndarray, head: np.ndarray) -> np.ndarray:
        if not graph.directed:
            tail, head = np.minimum(tail, head), np.maximum(tail, head)
        return tail.astype(np.int64) * graph.nodes + head

    for remaining in range(REPAIR_ROUNDS, -1, -1):
        keys = key(source, target)
        order = np.argsort(keys, kind="stable")
        taken = keys[order]
        faulty = source == target
        faulty[order[1:][taken[1:] == taken[:-1]]] = True
        broken, sound = np.flatnonzero(faulty), np.flatnonzero(~faulty)
        if not remaining or len(broken) <= TOLERATED_LOSS * len(keys):
            break
        partner = random.choice(sound, min(len(broken), len(sound)), replace=False)
        broken = broken[: len(partner)]
        helps = np.ones(len(broken), bool)
        for one, other in ((broken, partner), (partner, broken)):
            proposed = key(source[one], target[other])
            found = np.searchsorted(taken, proposed).clip(max=len(taken) - 1)
            helps &= (taken[found] != proposed) & (source[one] != target[other])
        broken, partner = broken[helps], partner[helps]
        target[broken], target[partner] = target[partner], target[broken]
    return source[sound], target[sound], weight[sound]


def rewire(graph: Graph, seed: int) -> Graph:
    """One draw of the degree-preserving null, cut to its largest component.

    Its `accounts` are node numbers of `graph`.
    """
    return largest_component(*rewired_ties(graph, seed), graph.directed)
