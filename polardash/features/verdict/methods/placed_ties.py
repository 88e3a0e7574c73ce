"""Each tie's two camps, as the other ties of its accounts give them, so that a verdict is a count.

An account's camp partly follows from the very tie that is counted, which then seldom crosses. So
the tie is left out while its accounts are placed, and a tie outside the core is not counted.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.features.camps.methods.core import web_of
from polardash.features.camps.methods.voting import placed_by_other_ties
from polardash.features.verdict.methods.judgement import Verdict, count_on_camps
from polardash.methods.graph import Graph, edge_ends


@dataclass(frozen=True)
class PlacedTies:
    """`pair` has, for each tie, a number for its two accounts, or −1 if they cannot be placed.

    `cell` has each pair's camps, as sender × `count` + receiver.
    """

    pair: np.ndarray
    cell: np.ndarray
    count: int
    directed: bool

    def verdict(self, selected: np.ndarray | slice = slice(None)) -> Verdict:
        """On some of the ties. Two accounts count once, however often they are tied."""
        return count_on_camps(self._blocks(selected), self._blocks(slice(None)).sum(axis=1))

    def _blocks(self, selected: np.ndarray | slice) -> np.ndarray:
        tied = np.zeros(len(self.cell) + 1, bool)
        tied[self.pair[selected]] = True
        blocks = np.bincount(self.cell[tied[:-1]], minlength=self.count**2).reshape(self.count, -1)
        return blocks if self.directed else (blocks + blocks.T) / 2


def place_ties(
    graph: Graph,
    camp: np.ndarray,
    count: int,
    labelled: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
) -> PlacedTies:
    """`camp` (from 0, −1 for none) and `labelled` are per account. Labelled ones stay put."""
    web = web_of(graph.weights, graph.directed).only(camp[graph.accounts] >= 0)
    core = web.core()
    accounts = graph.accounts[core.nodes]
    node, neighbour = (accounts[end] for end in edge_ends(core.ties))
    by_others = placed_by_other_ties(core.ties, camp[accounts], count) if core.size else node
    # Camps count from 1 here, since a sparse matrix gives 0 for what it does not hold.
    placed = sparse.csr_array((by_others + 1, (node, neighbour)), (len(camp),) * 2, np.int8)

    ends = np.sort([source, target], axis=0) if not graph.directed else (source, target)
    pairs, pair = np.unique(ends[0].astype(np.int64) * len(camp) + ends[1], return_inverse=True)
    one, other = np.divmod(pairs, len(camp))
    sender, receiver = (
        np.where(labelled[own], camp[own], placed[own, far] - 1).astype(np.int16)
        for own, far in ((one, other), (other, one))
    )
    known = (sender >= 0) & (receiver >= 0)
    number = np.where(known, np.cumsum(known) - 1, -1).astype(np.int32)
    return PlacedTies(number[pair], (sender * count + receiver)[known], count, graph.directed)
