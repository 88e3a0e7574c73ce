"""The stage that gives each account its camp."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from polardash.core.privacy import Veil
from polardash.core.stage import stage
from polardash.features.camps.label_stages import GivenLabels
from polardash.features.camps.methods.core import web_of
from polardash.features.camps.methods.shared import shared_accounts
from polardash.features.camps.methods.voting import vote
from polardash.features.camps.network_stages import NetworkSides
from polardash.features.camps.stages import Scores
from polardash.features.debates.stages import Debate
from polardash.features.ties.stages import Graph


@dataclass(frozen=True)
class AccountCamps:
    """`camp` is per account: from 1, the largest first, and 0 for none.

    `side` is each camp's side of the main divide, from entry 1. `shared` marks the accounts that
    several camps endorse. `basis` is the source that the camps rest on most. `labels` has the
    names from a column of labels, and `given` those that the user gave.
    """

    camp: np.ndarray
    side: np.ndarray
    shared: np.ndarray
    basis: str
    labels: dict[int, str] = field(default_factory=dict)
    given: dict[int, str] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return len(self.side) - 1


def _veiled(veil: Veil, found: AccountCamps) -> AccountCamps:
    return replace(found, labels={n: veil.text(name) for n, name in found.labels.items()})


@stage("Numbering the camps", text=_veiled)
def account_camps(
    scores: Scores,
    graph: Graph | None = None,
    network_sides: NetworkSides | None = None,
    given_labels: GivenLabels | None = None,
    debate: Debate | None = None,
) -> AccountCamps:
    """The values of the labels, or else the network's camps. Two camps are the two sides."""
    # Where ties need not mean agreement, they neither vote nor make an account a shared one.
    graph = graph if debate is None or debate.ties_agree else None
    used = [source.name for source in scores.sources if source.weight]
    basis = next((name for name in ("labels", "network") if name in used), used[0])
    group, names = np.array([0, -1, 1])[scores.side + 1], []
    if basis == "labels" and given_labels and len(given_labels.names) > 2:
        group, names = given_labels.group, given_labels.names
        group = _with_unlabelled(graph, group, scores) if graph and "network" in used else group
    elif basis == "network" and network_sides and network_sides.camp.max() > 1:
        group = network_sides.camp

    size = np.bincount(group[group >= 0], minlength=2)
    order = np.argsort(-size, kind="stable")
    camp = np.append(np.argsort(order) + 1, 0).astype(np.int8)[group]
    side = np.where(np.bincount(camp, scores.side, len(size) + 1)[1:] > 0, 1, -1)
    side = np.array([-1, 1])[order] if len(size) == 2 else side
    labels = {number + 1: names[place] for number, place in enumerate(order) if names}
    return AccountCamps(camp, np.r_[0, side], _shared(graph, camp), basis, labels)


def _with_unlabelled(graph: Graph, group: np.ndarray, scores: Scores) -> np.ndarray:
    """The labelled accounts vote on the others that the network places."""
    ties, known = web_of(graph.weights, graph.directed).ties, group[graph.accounts]
    if (known < 0).all():
        return group
    voted = vote(ties, known, group.max() + 1, fixed=known >= 0).argmax(axis=0)
    piece = connected_components(ties, directed=False)[1]
    reached = np.isin(piece, piece[known >= 0]) & (scores.side[graph.accounts] != 0)
    return np.where(
        group < 0, graph.per_account(np.where(reached, voted, -1), len(group), -1), group
    )


def _shared(graph: Graph | None, camp: np.ndarray) -> np.ndarray:
    if graph is None:
        return np.zeros(len(camp), bool)
    # An account with one tie has its camp from that tie, and so says nothing of the other end.
    telling = np.diff(graph.weights.indptr) > 1
    shared = shared_accounts(graph.weights, np.where(telling, camp[graph.accounts] - 1, -1))
    return graph.per_account(shared, len(camp), False)
