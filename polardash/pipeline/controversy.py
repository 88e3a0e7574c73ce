"""Stages that judge how divided a graph is: the whole data set's, or the current filter's."""

from dataclasses import dataclass

import numpy as np

from polardash.analysis.controversy.band import Comparison
from polardash.analysis.controversy.camps import Camps, find_camps
from polardash.analysis.controversy.euclidean import against_shuffled_opinions
from polardash.analysis.controversy.ideology import LatentIdeology, latent_ideology
from polardash.analysis.controversy.measures import CHEAP_MEASURES, MEASURES
from polardash.analysis.controversy.nulls import against_null
from polardash.analysis.controversy.random_walk import hitting_time_score, node_rwc
from polardash.analysis.controversy.splits import SPLITS
from polardash.analysis.controversy.verdict import Verdict, judge
from polardash.analysis.graph import Graph, adjacency, largest_component
from polardash.analysis.layout import layout
from polardash.analysis.sides import Source
from polardash.dataset import Dataset
from polardash.errors import InputError, Unavailable
from polardash.parallel import spread
from polardash.pipeline.network import no_ties
from polardash.pipeline.scope import Scope
from polardash.pipeline.scores import Scores
from polardash.pipeline.stage import stage
from polardash.settings import RELATIONS

TIES = {**RELATIONS, "follow": "follows"}
# Below this, a rewired graph is much the same graph, and a band would mean nothing.
FEWEST_NODES = 20


@dataclass(frozen=True)
class AccountControversy:
    """Per account, from −1 to +1 with the sign of the sides, and NaN outside the graph."""

    rwc: np.ndarray
    hitting_time: np.ndarray


@stage("Building the selection's network")
def selected_graph(
    data: Dataset, scope: Scope, relation: str, option_ties: str, option_least: str
) -> Graph:
    """The ties that the selected accounts made in the selected posts, or their follows."""
    relation = option_ties or relation
    if relation not in TIES:
        raise InputError(f"The ties must be one of {', '.join(TIES)}.")
    if relation == "follow":
        source, target = data.follows
        if not len(source):
            raise Unavailable("This needs to know who follows whom. Import with --follows FILE.")
        selected = scope.accounts if scope.narrows_posts else scope.members
        keep, weight = selected[source], np.ones(len(source))
    else:
        ties = data.ties(relation)
        if not len(ties.post):
            raise no_ties(data, relation)
        source, target, weight = ties.source, ties.target, ties.weight
        keep = scope.matching[ties.post] & scope.members[source]
        if not data.facts.directed:
            keep |= scope.matching[ties.post] & scope.members[target]
    least = 2 if option_least == "2" else 0
    return largest_component(source[keep], target[keep], weight[keep], data.facts.directed, least)


@stage("Testing for camps")
def verdict(selected_graph: Graph, seed: int) -> Verdict:
    return judge(selected_graph, seed, mapper=spread)


@stage("Measuring controversy against chance")
def controversy_measures(selected_graph: Graph, option_split: str, seed: int) -> list[Comparison]:
    return _against_null(selected_graph, CHEAP_MEASURES, option_split, seed)


@stage("Measuring betweenness and embedding controversy")
def costly_measures(selected_graph: Graph, option_split: str, seed: int) -> list[Comparison]:
    names = tuple(name for name in MEASURES if name not in CHEAP_MEASURES)
    return _against_null(selected_graph, names, option_split, seed)


def _against_null(graph: Graph, names: tuple[str, ...], split: str, seed: int) -> list[Comparison]:
    if split and split not in SPLITS:
        raise InputError(f"The split must be one of {', '.join(SPLITS)}.")
    return against_null(_large_enough(graph), names, split or "default", seed, mapper=spread)


@stage("Measuring the distance between opinions")
def opinion_distance(selected_graph: Graph, evidence: Source, seed: int) -> Comparison:
    opinion = evidence.values[_large_enough(selected_graph).accounts]
    if evidence.name == "network" or np.count_nonzero(np.abs(opinion) > 0) < 2:
        raise Unavailable("This needs scores from follows, labels or links.")
    ties = adjacency(selected_graph.weights)
    return against_shuffled_opinions(ties, opinion / np.nanmax(np.abs(opinion)), seed)


@stage("Counting camps")
def camps(selected_graph: Graph, verdict: Verdict, seed: int) -> Camps:
    return find_camps(adjacency(_large_enough(selected_graph).weights), seed, verdict)


@stage("Placing accounts by whom they endorse")
def latent_axes(selected_graph: Graph, seed: int) -> LatentIdeology:
    found = latent_ideology(_large_enough(selected_graph).weights, seed=seed)
    if not len(found.strength):
        raise Unavailable("Too few accounts here endorse two or more of the leading ones.")
    return found


@stage("Drawing the map")
def network_layout(graph: Graph, scores: Scores, seed: int) -> np.ndarray:
    return layout(adjacency(graph.weights), seed, scores.side[graph.accounts])


@stage("Scoring each account's controversy")
def account_controversy(data: Dataset, graph: Graph, scores: Scores) -> AccountControversy:
    side = scores.side[graph.accounts] > 0
    found = node_rwc(graph.weights, side), hitting_time_score(adjacency(graph.weights), side)
    return AccountControversy(*(graph.per_account(part, data.account_count) for part in found))


def _large_enough(graph: Graph) -> Graph:
    if graph.nodes < FEWEST_NODES:
        raise Unavailable(
            f"This needs {FEWEST_NODES} connected accounts, and there are {graph.nodes}."
        )
    return graph
