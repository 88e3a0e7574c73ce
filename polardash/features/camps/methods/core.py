"""The core of a network: the accounts that lie on a cycle, where one tie can check another.

The fans of a viral post, who have no other tie, are outside it and so cannot sway any result.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from polardash.methods.graph import edge_ends

# A larger core is searched on a sample of about this many accounts, with all that they endorse.
SAMPLED_ACCOUNTS = 8_000
# A sample must keep this share of its accounts on a cycle. If it does not, it is doubled.
SAMPLE_HOLDS_FROM = 0.7


@dataclass(frozen=True)
class Web:
    """Some of a graph's nodes. `choices[u, v]` is how strongly u endorses v."""

    nodes: np.ndarray
    choices: sparse.csr_array

    @cached_property
    def ties(self) -> sparse.csr_array:
        """The choices in both directions."""
        return sparse.csr_array(self.choices + self.choices.T)

    @property
    def size(self) -> int:
        return len(self.nodes)

    def only(self, keep: np.ndarray) -> "Web":
        if keep.all():
            return self
        rows = np.flatnonzero(keep)
        return Web(self.nodes[rows], self.choices[rows][:, rows])

    def core(self) -> "Web":
        return self.only(peel(self.ties).in_core)


@dataclass(frozen=True)
class Peeling:
    """The trees around the core, in `layers` from their tips inwards. Each hangs on its `host`."""

    in_core: np.ndarray
    host: np.ndarray
    layers: list[np.ndarray]

    def hand_down(self, label: np.ndarray) -> np.ndarray:
        """Give each tree the label of the node that it hangs on."""
        handed = label.copy()
        for layer in reversed(self.layers):
            handed[layer] = handed[self.host[layer]]
        return handed


def web_of(weights: sparse.csr_array, directed: bool) -> Web:
    """A typical tie counts as one, and a repeated one by the logarithm of its weight."""
    choices = weights.astype(np.float32)
    if choices.nnz:
        choices.data = np.log2(1 + choices.data / np.median(choices.data))
    return Web(np.arange(weights.shape[0]), choices if directed else choices / 2)


def peel(ties: sparse.csr_array) -> Peeling:
    """Take off the nodes with one tie until none is left.

    >>> triangle_with_tail = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1], [0, 0, 1, 0]])
    >>> peel(sparse.csr_array(triangle_with_tail)).in_core.tolist()
    [True, True, True, False]
    """
    degree = np.diff(ties.indptr)
    # Once a node has one neighbour left, the sum of its neighbours' numbers names that one.
    neighbours = np.bincount(*edge_ends(ties), len(degree)).astype(np.int64)
    in_core, host, layers = degree > 0, np.arange(len(degree)), []
    tips = np.flatnonzero(degree == 1)
    while len(tips):
        in_core[tips] = False
        tips = tips[degree[tips] == 1]
        host[tips] = hosts = neighbours[tips]
        layers.append(tips)
        np.subtract.at(degree, hosts, 1)
        np.subtract.at(neighbours, hosts, tips)
        tips = np.unique(hosts[in_core[hosts] & (degree[hosts] <= 1)])
    return Peeling(in_core, host, layers)


def sample_of(core: Web, seed: int) -> Web:
    """The core itself if it is small, or else the core of what a sample of its accounts endorse."""
    choosers = np.flatnonzero(np.diff(core.choices.indptr) > 1)
    choosers = np.random.default_rng(seed).permutation(choosers)
    size = SAMPLED_ACCOUNTS
    while 1.5 * size < len(choosers):
        sampled = np.zeros(core.size, np.float32)
        sampled[choosers[:size]] = 1
        choices = sparse.csr_array(sparse.diags_array(sampled) @ core.choices)
        choices.eliminate_zeros()
        sample = Web(core.nodes, choices).core()
        if np.count_nonzero(np.diff(sample.choices.indptr)) >= SAMPLE_HOLDS_FROM * size:
            return sample
        size *= 2
    return core
