"""Accounts that change community (Albanese et al.). Splits, merges and absences are no change."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from polardash.features.switchers.methods.consensus import Consensus, match
from polardash.features.switchers.methods.switching import FEWEST_TIES, MAJORITY
from polardash.methods.graph import Graph, edge_ends

UNJUDGED, STAYED, REGROUPED, CHANGED = range(4)
# A flow that takes this share of either of its communities is a split or a merge.
BULK_SHARE, FEWEST_IN_BULK = 1 / 3, 3


@dataclass(frozen=True)
class Placement:
    """Per account in one period: its community (0 if absent), whether the runs agree on that,
    its ties, and those of them within the community."""

    label: np.ndarray
    steady: np.ndarray
    ties: np.ndarray
    inside: np.ndarray

    @property
    def firm(self) -> np.ndarray:
        return (
            self.steady & (self.ties >= FEWEST_TIES) & (self.inside >= MAJORITY * self.ties - 1e-9)
        )


@dataclass(frozen=True)
class Moves:
    """Per account: its community in each period, on one numbering, and what became of it."""

    label: np.ndarray
    fate: np.ndarray

    @cached_property
    def sizes(self) -> np.ndarray:
        """Periods × communities: their members."""
        return np.array([np.bincount(one, minlength=self.label.max() + 1) for one in self.label])


def placement(graph: Graph, found: Consensus, accounts: int) -> Placement:
    ends, weight = edge_ends(graph.weights), graph.weights.data
    within = found.label[ends[0]] == found.label[ends[1]]
    counted = ends if graph.directed else ends[:1]
    ties, inside = (
        sum(np.bincount(graph.accounts[end], w, accounts) for end in counted).astype(np.float32)  # type: ignore[union-attr]
        for w in (weight, weight * within)
    )
    label = graph.per_account(found.label, accounts, 0)
    return Placement(label, graph.per_account(found.steady, accounts, False), ties, inside)


def moves(before: Placement, after: Placement) -> Moves:
    label = np.array([before.label, match(before.label, after.label)], np.int32)
    returning = np.flatnonzero(label.all(axis=0))
    old, new = label[:, returning].astype(np.int64)
    count = label.max() + 1
    _, flow, size = np.unique(old * count + new, return_inverse=True, return_counts=True)
    leaving, arriving = (np.bincount(end, minlength=count) for end in (old, new))
    smaller = np.minimum(leaving[old], arriving[new])
    bulk = size[flow] >= np.maximum(BULK_SHARE * smaller, FEWEST_IN_BULK)
    both_last = (arriving[old] > 0) & (leaving[new] > 0)
    fate = np.zeros(label.shape[1], np.int8)
    fate[returning] = np.select([old == new, bulk | ~both_last], [STAYED, REGROUPED], CHANGED)
    return Moves(label, fate * (before.firm & after.firm))
