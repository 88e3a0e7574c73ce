"""Stages that place accounts by the network alone."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.methods.model import Division, divide
from polardash.features.camps.methods.support import DIVIDED, UNTESTED
from polardash.features.debates.methods.pattern import UNTESTED as UNTESTED_REPLIES
from polardash.features.debates.stages import Debate
from polardash.features.ties.stages import Graph
from polardash.methods.graph import edge_ends, sizeable_components

# About how often a debate's sides are right, which sets their weight beside other sources.
_DEBATE_RELIABILITY = 0.8


@dataclass(frozen=True)
class NetworkSides:
    """Per account, the lean (NaN for none) and the camp (from 0, and −1 for none).

    `within_share` is the share of the ties between placed accounts that stay within a side.
    `opposed` sides come from a debate or from signed ties, perhaps with the help of words.
    """

    lean: np.ndarray
    within_share: float
    camp: np.ndarray
    opposed: bool = False
    uses_words: bool = False


@dataclass(frozen=True)
class FollowDivision:
    graph: Graph
    division: Division


@stage("Looking for camps", text=fixed_terms)
def network_division(graph: Graph, camps: int, seed: int) -> Division:
    return divide(graph, camps, seed)


@stage("Looking for camps among the follows", text=fixed_terms)
def follow_division(
    data: Dataset,
    camps: int,
    seed: int,
    network_division: Division | None = None,
    debate: Debate | None = None,
) -> FollowDivision:
    agreeing = not debate or debate.ties_agree
    if agreeing and network_division and network_division.outcome in DIVIDED:
        raise Unavailable("The camps come from other ties than follows.")
    follower, followed = data.follows
    graph = sizeable_components(follower, followed, np.ones(len(follower)))
    if not graph.nodes:
        raise Unavailable("This needs to know who follows whom.")
    return FollowDivision(graph, divide(graph, camps, seed))


@stage("Placing accounts by the network")
def network_sides(
    data: Dataset,
    camps: int,
    left: tuple[str, ...],
    right: tuple[str, ...],
    graph: Graph | None = None,
    network_division: Division | None = None,
    follow_division: FollowDivision | None = None,
    debate: Debate | None = None,
) -> NetworkSides:
    """Any network can be cut, so its sides count only if hidden ties bear them out, if the user
    asks for a number of camps, or if the user names the sides of one too small to test.
    """
    if debate and debate.sides:
        lean = debate.sides.lean.astype(float)
        camp = np.where(np.isnan(lean), -1, lean > 0)
        return NetworkSides(lean, _DEBATE_RELIABILITY, camp, True, debate.sides.uses_words)
    division = network_division if camps or not debate or debate.ties_agree else None
    # For two camps, the follows' own scores say the same in finer steps.
    if follow_division and follow_division.division.count > 2 and not (division and division.count):
        graph, division = follow_division.graph, follow_division.division
    if graph is None or division is None or division.count < 2:
        raise no_sides(division, debate)
    named = bool(left or right) and division.outcome in UNTESTED
    if not (division.outcome in DIVIDED or camps or named):
        raise no_sides(division)
    source, target = edge_ends(graph.weights)
    alike = division.lean[source] * division.lean[target]
    return NetworkSides(
        graph.per_account(division.lean, data.account_count),
        float(np.mean(alike[~np.isnan(alike)] > 0)),
        graph.per_account(division.camp, data.account_count, -1),
    )


def no_sides(division: Division | None, debate: Debate | None = None) -> Unavailable:
    """Why nothing that rests on sides is shown. What could not be tested never reads as a no."""
    more = (
        "Name a few accounts or hashtags on the page Sides from text, or add follows, rated news "
        "domains or a column of labels on the Data page."
    )
    if debate and not debate.ties_agree:
        why = "are too few to tell any" if debate.pattern.kind == UNTESTED_REPLIES else "show none"
        return Unavailable(f"This needs sides, and the ties {why}. {more}")
    if division is None:
        return Unavailable(f"This needs sides, and no ties between accounts give any. {more}")
    if division.outcome in UNTESTED:
        return Unavailable(f"This needs sides, and the ties are too few to tell any. {more}")
    return Unavailable(
        "This needs sides, and the network does not divide into camps. The Communities page "
        "shows the groups that it does have."
    )
