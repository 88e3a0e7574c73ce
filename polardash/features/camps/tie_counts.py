"""The selected accounts' ties, in the forms that several panels count."""

import numpy as np
from scipy import sparse

from polardash.charts import wording
from polardash.charts.palette import POLES
from polardash.core.memoize import per_post_filter, per_view
from polardash.core.panel import Choice
from polardash.core.study import Study
from polardash.features.camps import accounts
from polardash.features.camps.methods.sides import Source
from polardash.features.camps.stages import evidence, scores
from polardash.features.ties.stages import graph
from polardash.methods.counting import marked
from polardash.methods.graph import edge_ends


@per_post_filter
def _sent_by_side(study: Study) -> np.ndarray:
    """Per account, the weight that it sends to side −1, to no side, and to side +1."""
    ties = study.scope.ties
    return accounts.weight_by_side(study, ties.source, ties.target, ties.weight)


@per_view
def side_flows(study: Study) -> np.ndarray:
    """The weight that the selected accounts on each side (rows) send to each side (columns)."""
    senders = [study.scope.members & (accounts.side(study) == pole) for pole in POLES]
    return np.array([sender @ _sent_by_side(study) for sender in senders])[:, ::2]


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
    ties, count = study.scope.ties, study.data.account_count
    usable = chosen_evidence(study).covered & marked(study.get(graph).accounts, count)
    ties = ties.where((usable & study.scope.members)[ties.source])
    ties = ties.where(usable[ties.target] & (ties.weight > 0))
    return edge_ends(sparse.csr_array((ties.weight, (ties.source, ties.target)), (count, count)))


def evidence_note(source: Source) -> str:
    if source.name == "network":
        return "scores from the network itself, so this is no independent evidence"
    return f"scores from {wording.SOURCES[source.name]}"
