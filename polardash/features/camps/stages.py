"""Stages that give each account a score and a side, and that set the scores against the graph."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.settings import AUTO
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.label_stages import GivenLabels
from polardash.features.camps.methods import sides
from polardash.features.camps.methods.followership import PAPER_OUTLETS, Followership
from polardash.features.camps.methods.sides import Source
from polardash.features.camps.methods.support import DIVIDED
from polardash.features.camps.network_stages import Division, FollowDivision, NetworkSides, no_sides
from polardash.features.camps.source_stages import SharedLinks, named_poles
from polardash.features.camps.text_stages import NO_EXAMPLES, TextRequest, TextSides
from polardash.features.debates.stages import Debate
from polardash.features.stance.placing import beside_others
from polardash.features.text.stages import Terms
from polardash.features.ties.stages import Graph
from polardash.methods import mixing
from polardash.methods.graph import edge_ends

# The one source that each choice of `sides_from` leaves.
_ONLY = {AUTO: "", "ties": "network", "follows": "follows", "links": "links", "text": "text"}


@dataclass(frozen=True)
class Scores:
    """The combined score per account, its sources, and what names the sides (if anything).

    `anchor_problem` says why the accounts that the user named could not name them. `text` has
    the accounts that words placed, and `uses_words` is whether words had any part in the sides.
    """

    score: np.ndarray
    sources: list[Source]
    own_links: np.ndarray
    follows: Followership | None
    anchor: str
    names: tuple[str, str] = ("", "")
    anchor_problem: str = ""
    text: TextSides | None = None
    uses_words: bool = False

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
def combined_scores(
    data: Dataset,
    left: tuple[str, ...],
    right: tuple[str, ...],
    outlets: tuple[str, ...],
    camps: int,
    sides_from: str,
    debate: Debate | None = None,
    network_division: Division | None = None,
    follow_division: FollowDivision | None = None,
    network_sides: NetworkSides | None = None,
    follow_scores: Followership | None = None,
    given_labels: GivenLabels | None = None,
    shared_links: SharedLinks | None = None,
    text_request: TextRequest | None = None,
    text_sides: TextSides | None = None,
) -> Scores:
    """Unavailable unless some source supports sides, and with it all that rests on them."""
    silent = np.full(data.account_count, np.nan)
    own_links = shared_links.own.mean(minimum=1) if shared_links else silent
    found = [
        Source("labels", given_labels.values, given_labels.anchored) if given_labels else None,
        Source("text", text_sides.lean, text_request.anchored)
        if text_request and text_sides
        else None,
        Source("network", network_sides.lean) if network_sides else None,
        Source("follows", follow_scores.score) if follow_scores else None,
        Source("links", shared_links.shared.mean(), anchored=True) if shared_links else None,
    ]
    sources = [source for source in found if source and source.covered.any()]
    only = "text" if text_request and text_request.alone else _ONLY[sides_from]
    if only and only not in [source.name for source in sources]:
        raise _lacking(only, text_request) or no_sides(network_division, debate)
    if not sources:
        raise no_sides(network_division, debate)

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
    if text_request and text_sides and text_request.anchored:
        anchor = anchor or "the examples you named"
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
    heard = [source for source in sources if only in ("", source.name)]
    weighed = sides.weigh(heard, network_sides.within_share if network_sides else 1, own_links)
    sources = weighed + [source for source in sources if only not in ("", source.name)]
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
    score = sides.combine(weighed)
    placed = [_with_loadings(source, follow_scores) for source in used]
    problem = _anchor_problem([score, *placed], named, anchored)
    names = [source.name for source in used]
    text = text_sides if "text" in names else None
    by_debate = bool(network_sides and network_sides.uses_words and "network" in names)
    return Scores(
        score,
        sources,
        own,
        follow_scores,
        anchor,
        anchor_problem=problem,
        text=text,
        uses_words=by_debate or text is not None,
    )


def _lacking(source: str, request: TextRequest | None) -> Unavailable | None:
    """Why the one source that was asked for gives no sides."""
    if source == "text":
        failed = "The accounts' words give no sides. The page Sides from text says why."
        return Unavailable(failed if request else NO_EXAMPLES)
    if source == "network":
        return None
    return Unavailable(
        f"The sides are to come from {source} alone, and this data set has none that place "
        "accounts. Change that under Method."
    )


@stage("Placing the remaining authors", text=fixed_terms)
def scores(
    combined_scores: Scores,
    data: Dataset,
    sides_from: str,
    seed: int,
    network_sides: NetworkSides | None = None,
    given_labels: GivenLabels | None = None,
    terms: Terms | None = None,
) -> Scores:
    """Where there are two camps, authors without a side take one if their words are clear."""
    found = combined_scores
    several = (network_sides and network_sides.camp.max() > 1) or (
        given_labels and len(given_labels.names) > 2
    )
    if terms is None or sides_from != AUTO or found.uses_words or several:
        return found
    if (text := beside_others(data, terms, found.side, seed)) is None:
        return found
    return replace(
        found,
        score=np.where(text.placed, text.lean, found.score),
        sources=[*found.sources, Source("text", text.lean, found.anchored, weight=1.0)],
        text=text,
        uses_words=True,
    )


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
