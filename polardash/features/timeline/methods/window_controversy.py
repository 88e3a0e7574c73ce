"""Random-walk controversy per window against fixed sides, and the null to read it against.

The measure and the fixed sides are those of Garimella et al.'s study of collective attention.
"""

import numpy as np
from scipy import sparse

from polardash.features.controversy.methods.splits import split
from polardash.features.timeline.methods.structure import rows_by_window, shuffled_within
from polardash.methods.graph import adjacency, largest_component
from polardash.methods.random_walk import restart_rwc

FEWEST_TIES_PER_SIDE = 15


def controversy_by_window(
    window: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    side: np.ndarray,
    count: int,
) -> np.ndarray:
    """By the walk with restart, because a window's graph is rarely connected."""
    scores = np.full(count, np.nan)
    usable = np.flatnonzero((side[source] * side[target] != 0) & (source != target))
    for place, rows in enumerate(rows_by_window(window[usable], count)):
        rows = usable[rows]
        sent = side[source[rows]]
        if min((sent < 0).sum(), (sent > 0).sum()) < FEWEST_TIES_PER_SIDE:
            continue
        accounts, ends = np.unique(np.r_[source[rows], target[rows]], return_inverse=True)
        shape = (len(accounts), len(accounts))
        ties = sparse.csr_array((np.ones(len(rows)), tuple(ends.reshape(2, -1))), shape)
        scores[place] = restart_rwc(ties, side[accounts] > 0)
    return scores


def rewired_in_time(
    window: np.ndarray, source: np.ndarray, target: np.ndarray, directed: bool, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """New ends for each row: distinct ties swap targets with those that began in the same window.

    Accounts keep their degrees, and a tie that was repeated is repeated at the same times.
    """
    random = np.random.default_rng(seed)
    if not directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    size = int(target.max()) + 1
    keys, tie = np.unique(source.astype(np.int64) * size + target, return_inverse=True)
    began = np.full(len(keys), window.max())
    np.minimum.at(began, tie, window)
    ends = np.array(np.divmod(keys, size), np.int32)
    if not directed:
        ends = random.permuted(ends, axis=0)
    return ends[0, tie], ends[1, shuffled_within(began, random)][tie]


def sides_afresh(source: np.ndarray, target: np.ndarray, accounts: int, seed: int) -> np.ndarray:
    """−1 or +1 by the network alone, and 0 outside its largest component."""
    graph = largest_component(source, target, np.ones(len(source)))
    ties = adjacency(graph.weights)
    # Leaves follow their neighbour. Cutting without them is quicker, and the cut is no worse.
    inner, right = np.diff(ties.indptr) > 1, np.zeros(graph.nodes, bool)
    right[inner] = split(ties[inner][:, inner], seed=seed)
    right[~inner] = right[ties.indices[ties.indptr[:-1][~inner]]]
    return graph.per_account(np.where(right, 1, -1), accounts, 0).astype(np.int8)
