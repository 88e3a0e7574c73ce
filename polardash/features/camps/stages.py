"""Stages that give each account a score and a side, and that set the scores against the graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.labels import GivenLabels
from polardash.features.camps.methods import sides
from polardash.features.camps.methods.followership import PAPER_OUTLETS, Followership
from polardash.features.camps.methods.sides import Source
from polardash.features.camps.methods.support import DIVIDED
from polardash.features.camps.network_stages import Division, FollowDivision, NetworkSides, no_sides
from polardash.features.camps.sources import SharedLinks, named_poles
from polardash.features.ties.stages import Graph
from polardash.methods import mixing
from polardash.methods.graph import edge_ends


@dataclass(frozen=True)
class Scores:
    """The combined score per account, its sources, and what names the sides (if anything).

    `anchor_problem` says why the accounts that the user named could not name them.
    """

    score: np.ndarray
    sources: list[Source]
    own_links: np.ndarray
    follows: Followership | None
    anchor: str
    names: tuple[str, str] = ("", "")
    anchor_problem: str = ""

    @property
    def anchored(self) -> bool:
        return any(source.anchored for source in self.sources if source.weight)

    @cached_property
    def side(self) -> np.ndarray:
        """−1, +1, or 0 for an account on neither side."""
        return np.sign(np.nan_to_num(self.score)).astype(np.int8)

    @property
    def independent(self) -> list[Source]:
        """The sources that owe nothing to the graph, the strongest evidence first."""
        own_links = Source("own links", self.own_links, anchored=True)
        return [s for s in (self.source("follows"), self.source("labels"), own_links) if s]

    def source(self, name: str) -> Source | None:
        return next((source for source in self.sources if source.name == name), None)


@stage("Combining the scores", text=fixed_terms)
def scores(
    data: Dataset,
    left: tuple[str, ...],
    right: tuple[str, ...],
    outlets: tuple[str, ...],
    camps: int,
    network_division: Division | None = None,
    follow_division: FollowDivision | None = None,
    network_sides: NetworkSides | None = None,
    follow_scores: Followership | None = None,
    given_labels: GivenLabels | None = None,
    shared_links: SharedLinks | None = None,
) -> Scores:
    """Unavailable unless some source supports sides, and with it all that rests on them."""
    silent = np.full(data.account_count, np.nan)
    own_links = shared_links.own.mean(minimum=1) if shared_links else silent
    found = [
        Source("labels", given_labels.values, given_labels.anchored) if given_labels else None,
        Source("network", network_sides.lean) if network_sides else None,
        Source("follows", follow_scores.score) if follow_scores else None,
        Source("links", shared_links.shared.mean(), anchored=True) if shared_links else None,
    ]
    sources = [source for source in found if source and source.covered.any()]
    if not sources:
        raise no_sides(network_division)

    named = named_poles(data, left, right, given_labels)

    def by_name(source: Source) -> int:
        return sides.direction_of_poles(_with_loadings(source, follow_scores), named)

    def by_outlets(source: Source) -> int:
        if source.name != "follows":
            return 0
        return _direction_of_outlets(data, _with_loadings(source, follow_scores))

    def by_ratings(source: Source) -> int:
        return sides.direction_of_ratings(source.values, own_links)

    anchor = "the given labels" if given_labels and given_labels.anchored else ""
    references = {
        "the accounts you named": by_name,
        "the outlets followed": by_outlets,
        "rated news domains": by_ratings,
    }
    for reference, direction in references.items():
        signs = [0 if source.anchored else direction(source) for source in sources]
        sources = sides.align(
            [s.oriented(sign, True) for s, sign in zip(sources, signs, strict=True)]
        )
        anchor = anchor or (reference if any(signs) else "")
    sources = sides.weigh(sources, network_sides.within_share if network_sides else 1, own_links)
    used = [source for source in sources if source.weight]
    anchored = any(source.anchored for source in used)
    # Any list of follows has a first axis. Alone, it is a divide only if something bears it out.
    divided = follow_division and follow_division.division.outcome in DIVIDED
    if [source.name for source in used] == ["follows"] and not (
        anchored or divided or outlets or camps
    ):
        raise no_sides(follow_division.division if follow_division else network_division)

    oriented = next((source.values for source in sources if source.name == "follows"), silent)
    if follow_scores and np.nansum(oriented * follow_scores.score) < 0:
        follow_scores = follow_scores.flipped()
    own = shared_links.own.mean() if shared_links else silent
    anchor = anchor or "rated news domains"
    score = sides.combine(sources)
    placed = [_with_loadings(source, follow_scores) for source in used]
    problem = _anchor_problem([score, *placed], named, anchored)
    return Scores(score, sources, own, follow_scores, anchor, anchor_problem=problem)


def _anchor_problem(placings: list[np.ndarray], named: np.ndarray, anchored: bool) -> str:
    """Each named account is taken where the first of `placings` that speaks of it puts it."""
    rows = np.flatnonzero(~np.isnan(named))
    if not len(rows):
        return ""
    side, poles = np.zeros(len(rows)), named[rows]
    for values in placings:
        side = np.where(side == 0, np.sign(np.nan_to_num(values[rows])), side)
    if anchored and sides.direction_of_poles(side, poles) > 0:
        return ""
    if not side.any():
        why = "have too few ties to be placed"
    elif np.ptp(side[side != 0]) == 0 and np.ptp(poles[side != 0]):
        why = "are all on one side"
    else:
        why = "are not on the sides that you gave them"
    return f"The accounts that you named as Left or Right {why}, so they do not name the sides."


def _with_loadings(source: Source, follows: Followership | None) -> np.ndarray:
    """An outlet follows no one, but its followers place it."""
    if source.name != "follows" or follows is None:
        return source.values
    sign = np.sign(np.nansum(source.values * follows.score))
    placed = source.values.copy()
    placed[follows.followed] = sign * follows.loadings
    return placed


def _direction_of_outlets(data: Dataset, placed: np.ndarray) -> int:
    """By the paper's outlets. Where those of both leanings share a side, they anchor nothing."""
    poles = np.full(data.account_count, np.nan)
    for name, pole in PAPER_OUTLETS.items():
        if (row := data.find(name)) is not None:
            poles[row] = pole
    left, right = (
        sides.direction_of_poles(placed, np.where(poles == p, p, np.nan)) for p in (-1, 1)
    )
    return left if left == right else 0


@stage("Choosing independent evidence", text=fixed_terms)
def evidence(data: Dataset, graph: Graph, scores: Scores | None = None) -> Source:
    """The scores to set against the graph. Its own sides would agree with it by construction.

    Where there are none, it speaks of no account.
    """
    source, target = (graph.accounts[end] for end in edge_ends(graph.weights))
    for candidate in scores.independent if scores else []:
        if not np.isnan(mixing.mixing(source, target, candidate.values).correlation):
            return candidate
    network = scores.source("network") if scores else None
    return network or Source("network", np.full(data.account_count, np.nan))


@stage("Measuring assortativity")
def assortativity(graph: Graph, evidence: Source) -> mixing.Mixing:
    return mixing.mixing(*edge_ends(graph.weights), evidence.values[graph.accounts])


@stage("Shuffling scores for the null")
def correlation_null(graph: Graph, evidence: Source, seed: int) -> mixing.PermutationNull:
    if evidence.name == "network":
        raise Unavailable(
            "The only scores here come from the network itself, so they would pass this test by "
            "construction. Add follows, rated news domains or a column of labels on the Data page."
        )
    source, target = edge_ends(graph.weights)
    return mixing.permutation_null(source, target, evidence.values[graph.accounts], seed)
