"""The selected accounts' ties, in the forms that several panels count."""

import numpy as np
from scipy import sparse

from polardash.analysis.graph import edge_ends
from polardash.analysis.sides import Source
from polardash.dataset import Ties
from polardash.panels import accounts
from polardash.panels.kit import wording
from polardash.panels.kit.panel import Choice
from polardash.pipeline import network
from polardash.pipeline.scores import evidence, scores
from polardash.pipeline.study import Study, per_view


@per_view
def sent(study: Study) -> Ties:
    """The ties in the selected posts."""
    ties = study.scope.ties
    return ties.where(study.scope.members[ties.source]) if study.scope.narrows_accounts else ties


@per_view
def side_flows(study: Study) -> np.ndarray:
    """The weight that goes from each side (rows) to each side (columns)."""
    ties, side = sent(study), accounts.side(study)
    cell = 3 * (side[ties.source] + 1) + side[ties.target] + 1
    return np.bincount(cell, ties.weight, 9).reshape(3, 3)[::2, ::2]


def crossing_share(study: Study) -> float:
    flows = side_flows(study)
    return wording.share_of(flows.sum() - np.trace(flows), flows.sum())


def evidence_choice(study: Study) -> Choice:
    """The scores to set against the network. By default they are independent of it."""
    titles = {
        name: wording.sentence(wording.SOURCES[name].removeprefix("the "))
        for name in _candidates(study)
    }
    return Choice("evidence", "Scores from", titles)


@per_view
def _candidates(study: Study) -> dict[str, Source]:
    found = study.get(scores)
    sources = [study.get(evidence), *found.independent, found.source("network")]
    return {source.name: source for source in sources if source and source.covered.any()}


def chosen_evidence(study: Study) -> Source:
    return _candidates(study)[evidence_choice(study).of(study)]


def evidence_controls(study: Study) -> tuple[Choice, ...]:
    return (evidence_choice(study),) if len(_candidates(study)) > 1 else ()


@per_view
def scored_pairs(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """The graph's distinct ties that are selected and have the chosen score at both ends."""
    graph, count = study.get(network.graph), study.data.account_count
    usable = graph.per_account(chosen_evidence(study).covered[graph.accounts], count, False)
    ties = sent(study)
    ties = ties.where(usable[ties.source] & usable[ties.target] & (ties.weight > 0))
    return edge_ends(sparse.csr_array((ties.weight, (ties.source, ties.target)), (count, count)))


def evidence_note(source: Source) -> str:
    if source.name == "network":
        return "scores from the network itself, so this is no independent evidence"
    return f"scores from {wording.SOURCES[source.name]}"
