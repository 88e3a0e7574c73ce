"""Stages that judge how divided a graph is: the whole data set's, or the current filter's."""

import numpy as np

from polardash.core.privacy import fixed_terms
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.camps.camp_stages import AccountCamps
from polardash.features.camps.stages import Source
from polardash.features.controversy.methods.band import Comparison
from polardash.features.controversy.methods.euclidean import against_shuffled_opinions
from polardash.features.controversy.methods.exposure import exposure
from polardash.features.controversy.methods.latent_ideology import LatentIdeology, latent_ideology
from polardash.features.controversy.methods.measures import CHEAP_MEASURES, MEASURES
from polardash.features.controversy.methods.nulls import against_null
from polardash.features.controversy.methods.splits import SPLITS
from polardash.features.debates.agreement import AgreeingTies
from polardash.features.verdict.stages import OwnCamps
from polardash.methods.graph import Graph, adjacency, edge_ends, largest_component
from polardash.parallel import spread

# Below this, a rewired graph is much the same graph, and a band would mean nothing.
FEWEST_NODES = 20


@stage("Measuring controversy against chance", text=fixed_terms)
def controversy_measures(
    agreeing_ties: AgreeingTies, selected_graph: Graph, option_split: str, seed: int
) -> list[Comparison]:
    return _against_null(selected_graph, CHEAP_MEASURES, option_split, seed)


@stage("Measuring betweenness and embedding controversy", text=fixed_terms)
def costly_measures(
    agreeing_ties: AgreeingTies, selected_graph: Graph, option_split: str, seed: int
) -> list[Comparison]:
    names = tuple(name for name in MEASURES if name not in CHEAP_MEASURES)
    return _against_null(selected_graph, names, option_split, seed)


def _against_null(graph: Graph, names: tuple[str, ...], split: str, seed: int) -> list[Comparison]:
    if split and split not in SPLITS:
        raise InputError(f"The split must be one of {', '.join(SPLITS)}.")
    return against_null(_large_enough(graph), names, split or "default", seed, mapper=spread)


@stage("Measuring the distance between opinions", text=fixed_terms)
def opinion_distance(selected_graph: Graph, evidence: Source, seed: int) -> Comparison:
    # No distance is defined between components.
    weights = _large_enough(selected_graph).weights
    connected = largest_component(*edge_ends(weights), weights.data)
    opinion = evidence.values[selected_graph.accounts[connected.accounts]]
    if evidence.name == "network" or np.count_nonzero(np.abs(opinion) > 0) < 2:
        raise Unavailable("This needs scores from follows, labels or links.")
    ties = adjacency(connected.weights)
    return against_shuffled_opinions(ties, opinion / np.nanmax(np.abs(opinion)), seed)


@stage("Following walks between the camps")
def known_exposure(
    agreeing_ties: AgreeingTies, selected_graph: Graph, account_camps: AccountCamps
) -> np.ndarray:
    return _exposure(selected_graph, account_camps.camp)


@stage("Following walks between the selection's own camps")
def own_exposure(
    agreeing_ties: AgreeingTies, selected_graph: Graph, own_camps: OwnCamps
) -> np.ndarray:
    if not own_camps.camp.any():
        raise Unavailable("This needs camps, and none were found here.")
    return _exposure(selected_graph, own_camps.camp)


def _exposure(graph: Graph, camp: np.ndarray) -> np.ndarray:
    return exposure(adjacency(_large_enough(graph).weights), camp[graph.accounts] - 1, camp.max())


@stage("Placing accounts by whom they endorse")
def latent_axes(agreeing_ties: AgreeingTies, selected_graph: Graph, seed: int) -> LatentIdeology:
    found = latent_ideology(_large_enough(selected_graph).weights, seed=seed)
    if not len(found.strength):
        raise Unavailable("Too few accounts here endorse two or more of the leading ones.")
    return found


def _large_enough(graph: Graph) -> Graph:
    if graph.nodes < FEWEST_NODES:
        raise Unavailable(
            f"This needs {FEWEST_NODES} connected accounts, and there are {graph.nodes}."
        )
    return graph
