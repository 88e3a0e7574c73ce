"""Stages that find the communities, and set each against the sides."""

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.privacy import remade
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.camp_stages import AccountCamps
from polardash.features.communities.methods.makeup import Makeup, makeup
from polardash.features.ties.stages import Graph
from polardash.methods import community_detection as detection
from polardash.parallel import spread


@stage("Finding communities")
def communities(graph: Graph, method: str, resolution: float, seed: int) -> detection.Communities:
    return detection.detect(graph, method, resolution, seed)


@stage("Sweeping the resolution")
def sweep(graph: Graph, method: str, seed: int) -> detection.Sweep:
    if method == "infomap":
        raise Unavailable("InfoMap has no resolution. Choose Louvain or Leiden under Method.")
    return detection.sweep(graph, method, seed, spread)


@stage("Listing the communities' members")
def membership(data: Dataset, graph: Graph, communities: detection.Communities) -> np.ndarray:
    """Each account's community, and 0 outside the graph."""
    return graph.per_account(communities.label, data.account_count, 0)


@stage("Naming communities", text=remade)
def community_names(data: Dataset, graph: Graph, communities: detection.Communities) -> list[str]:
    """Each community by its two most reposted accounts. Entry 0 stands for no community."""
    received = graph.received
    order = np.lexsort((-received, communities.label))
    groups = np.split(order, np.flatnonzero(np.diff(communities.label[order])) + 1)
    leaders = [
        [n for place, n in enumerate(group[:2]) if received[n] or not place] for group in groups
    ]
    return ["", *(", ".join(data.names(graph.accounts[nodes])) for nodes in leaders)]


@stage("Measuring diversity")
def diversity(membership: np.ndarray, account_camps: AccountCamps) -> Makeup:
    return makeup(membership, account_camps.camp, membership.max() + 1)
