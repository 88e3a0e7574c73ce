"""Stages that find the communities, and set each against the sides."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.privacy import remade
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.methods.sides import Source
from polardash.features.camps.stages import Scores
from polardash.features.ties.stages import Graph
from polardash.methods import community_detection as detection
from polardash.methods.community_detection import shannon_diversity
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


@dataclass(frozen=True)
class Diversity:
    """Per community, from index 1: members on each side, their mean score and Shannon index."""

    sides: np.ndarray
    mean_score: np.ndarray
    shannon: np.ndarray


@dataclass(frozen=True)
class Leanings:
    """Per community, from index 1: its accounts, and its side (0 if it is mixed)."""

    size: np.ndarray
    side: np.ndarray


@stage("Measuring diversity")
def diversity(membership: np.ndarray, evidence: Source) -> Diversity:
    return diversity_within(membership, evidence.values, membership > 0)


def diversity_within(membership: np.ndarray, score: np.ndarray, accounts: np.ndarray) -> Diversity:
    scored = np.flatnonzero(accounts & ~np.isnan(score))
    community, values, count = membership[scored], score[scored], membership.max() + 1
    sides = np.column_stack(
        [np.bincount(community, side, count) for side in (values < 0, values > 0)]
    )
    members = np.bincount(community, minlength=count)
    mean = np.bincount(community, values, count) / np.where(members > 0, members, np.nan)
    return Diversity(sides.astype(int), mean, shannon_diversity(sides))


@stage("Finding each community's side")
def community_leanings(membership: np.ndarray, scores: Scores) -> Leanings:
    return Leanings(np.bincount(membership), majority_side(membership, scores.side))


def majority_side(group: np.ndarray, side: np.ndarray) -> np.ndarray:
    """Each group's side, or 0 where fewer than two in three of those with a side share one."""
    lean = np.bincount(group, side) / np.maximum(np.bincount(group, side != 0), 1)
    return np.where(np.abs(lean) >= 1 / 3, np.sign(lean), 0)
