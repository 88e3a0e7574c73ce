"""Stages on the account graph."""

from dataclasses import dataclass

import numpy as np

from polardash.analysis import communities as detection
from polardash.analysis.centrality import Centrality, centrality
from polardash.analysis.graph import Graph, adjacency, edge_ends, largest_component
from polardash.analysis.lean import network_lean
from polardash.dataset import Dataset
from polardash.errors import Unavailable
from polardash.parallel import spread
from polardash.pipeline.stage import stage
from polardash.settings import RELATIONS


@dataclass(frozen=True)
class NetworkSides:
    """Each account's lean (NaN outside the graph), and the share of ties within a side."""

    lean: np.ndarray
    within_share: float


@stage("Building the network")
def graph(data: Dataset, relation: str) -> Graph:
    ties = data.ties(relation)
    built = largest_component(ties.source, ties.target, ties.weight, data.facts.directed)
    if not built.nodes:
        raise no_ties(data, relation)
    return built


def no_ties(data: Dataset, relation: str) -> Unavailable:
    others = [name for name in RELATIONS if name != relation and len(data.ties(name).post)]
    advice = "Import posts with the columns kind and target_author, or an edge list."
    if others:
        advice = (
            f"It does have {' and '.join(RELATIONS[name] for name in others)}: choose them under "
            f"Method, or with --relation {others[0]}."
        )
        advice += "" if "repost" in others else " Unlike reposts, they do not mean agreement."
    return Unavailable(f"This data set has no {RELATIONS[relation]} between accounts. {advice}")


@stage("Ranking accounts")
def centralities(graph: Graph) -> Centrality:
    return centrality(graph.weights)


@stage("Finding communities")
def communities(graph: Graph, method: str, resolution: float, seed: int) -> detection.Communities:
    return detection.detect(graph, method, resolution, seed)


@stage("Sweeping the resolution")
def sweep(graph: Graph, method: str, seed: int) -> detection.Sweep:
    if method == "infomap":
        raise Unavailable("InfoMap has no resolution. Choose Louvain or Leiden under Method.")
    return detection.sweep(graph, method, seed, spread)


@stage("Splitting the network in two")
def network_sides(data: Dataset, graph: Graph, seed: int) -> NetworkSides:
    lean = network_lean(adjacency(graph.weights), seed)
    source, target = edge_ends(graph.weights)
    within_share = float(np.mean(lean[source] * lean[target] > 0))
    return NetworkSides(graph.per_account(lean, data.account_count), within_share)


@stage("Listing the communities' members")
def membership(data: Dataset, graph: Graph, communities: detection.Communities) -> np.ndarray:
    """Each account's community, and 0 outside the graph."""
    return graph.per_account(communities.label, data.account_count, 0)


@stage("Naming communities")
def community_names(data: Dataset, graph: Graph, communities: detection.Communities) -> list[str]:
    """Each community by its two most reposted accounts. Entry 0 stands for no community."""
    received = graph.received
    order = np.lexsort((-received, communities.label))
    groups = np.split(order, np.flatnonzero(np.diff(communities.label[order])) + 1)
    leaders = [
        [n for place, n in enumerate(group[:2]) if received[n] or not place] for group in groups
    ]
    return ["", *(", ".join(data.names(graph.accounts[nodes])) for nodes in leaders)]
