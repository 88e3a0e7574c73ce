"""The selected accounts' ties, in the forms that several panels count."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.charts import wording
from polardash.core.dataset import Ties
from polardash.core.memoize import per_view
from polardash.core.panel import Choice
from polardash.core.study import Study
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.methods.sides import Source
from polardash.features.camps.stages import evidence, scores
from polardash.features.ties.stages import graph
from polardash.methods.counting import marked
from polardash.methods.graph import edge_ends


@dataclass(frozen=True)
class Crossing:
    """`flows` is the weight that each camp (rows) sends to each, camp 1 first."""

    flows: np.ndarray

    @property
    def ties(self) -> float:
        return float(self.flows.sum())

    @property
    def share(self) -> float:
        return wording.share_of(self.ties - self.flows.trace(), self.ties)

    @property
    def by_chance(self) -> float:
        """The share that would cross if the same senders and receivers were paired at random."""
        return 1 - wording.share_of(self.flows.sum(axis=1) @ self.flows.sum(axis=0), self.ties**2)


def flows(sender: np.ndarray, receiver: np.ndarray, weight: np.ndarray, count: int) -> np.ndarray:
    """From the camps at the ends of some ties, which count from 1."""
    cells = int(count) + 1
    cell = np.multiply(sender, cells, dtype=np.intp) + receiver
    return np.bincount(cell, weight, cells**2).reshape(cells, cells)[1:, 1:]


def counted_ties(study: Study) -> Ties:
    """The ties that `crossing` counts: the selected accounts', with a camp at both ends."""
    found, ties = study.optional(account_camps), study.scope.ties
    placed = found.camp > 0 if found else np.zeros(study.data.account_count, bool)
    return ties.where((placed & study.scope.members)[ties.source] & placed[ties.target])


@per_view
def crossing(study: Study) -> Crossing:
    """The one figure for ties that cross between camps. Its shares are NaN without camps."""
    found, ties = study.optional(account_camps), study.scope.ties
    if found is None:
        return Crossing(np.zeros((0, 0)))
    sender = (found.camp * study.scope.members)[ties.source]
    between = flows(sender, found.camp[ties.target], ties.weight, found.count)
    return Crossing(between if study.data.facts.directed else between / 2)


def evidence_choice(study: Study) -> Choice:
    """The scores to set against the network. By default they are independent of it."""
    titles = {
        name: wording.sentence(wording.SOURCES[name].removeprefix("the "))
        for name in _candidates(study)
    }
    return Choice("evidence", "Scores from", titles)


@per_view
def _candidates(study: Study) -> dict[str, Source]:
    found, first = study.optional(scores), study.get(evidence)
    others = [*found.independent, found.source("network")] if found else []
    return {first.name: first} | {one.name: one for one in others if one and one.covered.any()}


def chosen_evidence(study: Study) -> Source:
    return _candidates(study)[evidence_choice(study).of(study)]


def evidence_controls(study: Study) -> tuple[Choice, ...]:
    return (evidence_choice(study),) if len(_candidates(study)) > 1 else ()


@per_view
def scored_pairs(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """The graph's distinct ties that are selected and have the chosen score at both ends."""
    return distinct_pairs(study, chosen_evidence(study).covered)


def distinct_pairs(study: Study, covered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ties, count = study.scope.ties, study.data.account_count
    usable = covered & marked(study.get(graph).accounts, count)
    ties = ties.where((usable & study.scope.members)[ties.source])
    ties = ties.where(usable[ties.target] & (ties.weight > 0))
    return edge_ends(sparse.csr_array((ties.weight, (ties.source, ties.target)), (count, count)))


def evidence_note(source: Source) -> str:
    if source.name == "network":
        return "scores from the network itself, so this is no independent evidence"
    return f"scores from {wording.SOURCES[source.name]}"
