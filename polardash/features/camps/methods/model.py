"""The one model of camps: whether a network has any, how many, and who is in which."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.features.camps.methods.core import Peeling, Web, peel, sample_of, web_of
from polardash.features.camps.methods.pockets import in_fan_clubs, in_rings
from polardash.features.camps.methods.search import SMALLEST_CAMP, Search
from polardash.features.camps.methods.separation import (
    ENOUGH_TIES,
    ENOUGH_TIES_QUICK,
    Separation,
    hide_ties,
    try_camps,
)
from polardash.features.camps.methods.shared import shared_accounts
from polardash.features.camps.methods.support import DIVIDED, DIVIDED_FROM, outcome
from polardash.features.camps.methods.voting import between_groups, vote
from polardash.methods.bisection import spectral_sides
from polardash.methods.graph import Graph, adjacency

# The core needs this many accounts for each camp.
FEWEST_PER_CAMP = 3
SMALLEST_CROWD = 100
# Two divisions whose log-likelihoods are this close differ only in a few undecided pockets.
AS_LIKELY = 0.98
# More than two camps must keep this share of the two sides' separation on hidden ties. In a
# dense network they cannot: the smaller a camp, the fewer of its many ties fit inside it.
AS_SEPARATE = 0.85
_ROUNDS_BEYOND_SAMPLE = 6


@dataclass(frozen=True)
class Division:
    """A network's best division, and whether hidden ties bear it out (see `support.outcome`).

    Per node, `camp` counts from 0 and is −1 for none, and `lean` is in (−1, 1) or NaN.
    `side_of` has each camp's side of the main divide, −1 being the larger.
    """

    outcome: str
    separation: Separation
    camp: np.ndarray
    lean: np.ndarray
    side_of: np.ndarray
    pocket_accounts: int = 0

    @property
    def count(self) -> int:
        return len(self.side_of)


def divide(graph: Graph, count: int = 0, seed: int = 0, quick: bool = False) -> Division:
    """Find `count` camps, or with 0 as many as there are. `quick` tests fewer ties."""
    whole = web_of(graph.weights, graph.directed)
    peeling = peel(whole.ties)
    core, search, pocket_accounts = _without_pockets(whole.only(peeling.in_core), seed)
    if search.web.size < FEWEST_PER_CAMP * max(count, 2):
        nowhere = np.full(graph.nodes, -1)
        return Division("few_ties", Separation(), nowhere, nowhere * np.nan, np.zeros(0, int))
    enough = ENOUGH_TIES_QUICK if quick else ENOUGH_TIES
    label, (found, separation) = _tested_camps(search, count, enough)

    camp = np.full(graph.nodes, -1)
    camp[search.web.nodes] = np.unique(label, return_inverse=True)[1]
    count = camp.max() + 1
    if search.web is not core:
        belief = vote(core.ties, camp[core.nodes], count, rounds=_ROUNDS_BEYOND_SAMPLE)
        camp[core.nodes] = belief.argmax(axis=0)
    side_of = main_divide(between_groups(core.ties, camp[core.nodes], count))
    camp = _with_trees(graph, peeling, camp)
    if count == 2 and search.web is core and not search.dense:
        camp = _smoother_if_as_likely(graph, search, camp)
    side = np.append(side_of, 0)[camp]
    if side.sum() > 0:
        side, side_of = -side, -side_of
    return Division(found, separation, camp, lean_of(whole.ties, side), side_of, pocket_accounts)


def main_divide(blocks: np.ndarray) -> np.ndarray:
    """Put whole camps on two sides, ±1, so that ties stay within them most beyond chance.

    >>> main_divide(np.array([[9, 0, 3], [0, 9, 0], [3, 0, 9]])).tolist()
    [-1, 1, -1]
    """
    surplus = blocks - np.outer(blocks.sum(axis=1), blocks.sum(axis=0)) / max(blocks.sum(), 1e-9)
    ways = np.array([(-1, *rest) for rest in product((-1, 1), repeat=len(blocks) - 1)])
    ways = ways[1:] if len(ways) > 1 else ways
    return ways[np.sum(ways @ surplus * ways, axis=1).argmax()]


def lean_of(ties: sparse.csr_array, side: np.ndarray) -> np.ndarray:
    """The margin for a node's side among its neighbours: small with few or mixed ties."""
    voters = ties.sum(axis=1) + 1
    margin = np.maximum(side * (ties @ side.astype(np.float32)), 0) + 0.5
    return np.where(side != 0, side * margin / voters, np.nan)


def _without_pockets(core: Web, seed: int) -> tuple[Web, Search, int]:
    """The core less its small pieces and pockets, a search of it, and the accounts in pockets."""
    if core.size:
        piece = connected_components(core.ties, directed=False)[1]
        size = np.bincount(piece)
        core = core.only(size[piece] >= min(SMALLEST_CAMP * core.size, size.max()))
    search = Search(sample_of(core, seed), seed)
    if not core.size:
        return core, search, 0
    circle = np.full(core.size, -1)
    circle[np.searchsorted(core.nodes, search.web.nodes)] = search.circle
    pocket = in_rings(core, circle)
    if search.web is core:
        pocket |= in_fan_clubs(core, circle, SMALLEST_CAMP)
    if not pocket.any():
        return core, search, 0
    core, search, further = _without_pockets(core.only(~pocket).core(), seed)
    return core, search, further + int(pocket.sum())


def _with_trees(graph: Graph, peeling: Peeling, camp: np.ndarray) -> np.ndarray:
    """Place the accounts outside the core. The crowd around a viral post that several camps share
    is in none of them, and nor is its author.
    """
    crowd = np.bincount(peeling.host[~peeling.in_core], minlength=graph.nodes)
    audience = graph.weights.T.astype(bool) @ (camp >= 0).astype(np.float32)
    viral = shared_accounts(graph.weights, camp) & (crowd > np.maximum(audience, SMALLEST_CROWD))
    return peeling.hand_down(np.where(viral, -1, camp))


def _smoother_if_as_likely(graph: Graph, search: Search, camp: np.ndarray) -> np.ndarray:
    """The whole graph's first axis also heeds the audiences outside the core."""
    rival = spectral_sides(adjacency(graph.weights), search.seed).astype(int)
    own_fit, rival_fit = (search.fit(label[search.web.nodes], 2) for label in (camp, rival))
    return np.where(camp < 0, -1, rival) if rival_fit >= AS_LIKELY * own_fit > 0 else camp


def _tested_camps(
    search: Search, count: int, enough: int
) -> tuple[np.ndarray, tuple[str, Separation]]:
    folds = hide_ties(search.web, search.seed, enough)
    if count:
        # A count that the user gives may include camps too small to be found unasked.
        label = search.camps(count, SMALLEST_CAMP if count == 2 else 0)
        return label, outcome(try_camps(folds, count), search.dense)
    sides, trial = search.camps(2), try_camps(folds, 2)
    result = outcome(trial, search.dense)
    if result[0] not in DIVIDED and not trial.overall.value >= DIVIDED_FROM:
        return sides, result
    for label in reversed(search.finer_than(sides)):
        finer = try_camps(folds, int(label.max()) + 1)
        if search.dense or finer.overall.value >= AS_SEPARATE * trial.overall.value:
            found = outcome(finer, search.dense)
            if found[0] in ("camps", result[0]):
                return label, found
    return sides, result
