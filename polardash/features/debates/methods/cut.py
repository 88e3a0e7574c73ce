"""Two sides, with hostile ties between them and friendly ties within, beyond what chance gives.

Each account is a unit vector that turns towards its friends and away from its opponents: a
low-rank relaxation of the maximum cut. Ties count against the number that the accounts' activity
predicts, as in modularity, so the sides need not be equal. Likeness of words, if given, joins
parts of the debate that few replies join.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.features.debates.methods.pairs import Pairs

_RANK = 6
_MOST_STEPS = 150
_SETTLED = 1e-4
_MANY_PAIRS, _SPREADING_STEPS = 60_000, 8
# Without this share of its last position, an account and its only partner swap places for ever.
_INERTIA = 0.25
# The say of words, as a share of the ties' (by Frobenius norm).
_LIKENESS = 0.15


@dataclass(frozen=True)
class Likeness:
    """How alike the words of some accounts are, pair by pair."""

    accounts: np.ndarray
    matrix: np.ndarray


class Pull:
    """How strongly each account's partners draw it to a side, given where they stand."""

    def __init__(self, pairs: Pairs, accounts: int) -> None:
        self.parts: list[tuple[int, sparse.csr_array, np.ndarray]] = []
        for sign in (-1, 1):
            if (pairs.sign == sign).any():
                ties = pairs.where(pairs.sign == sign).matrix(accounts)
                self.parts.append((sign, ties, ties.sum(axis=1)))
        self.degree = sum((degree for _, _, degree in self.parts), np.zeros(accounts, np.float32))

    def __call__(self, position: np.ndarray) -> np.ndarray:
        pull = np.zeros_like(position)
        for sign, ties, degree in self.parts:
            # By chance an account's partners would stand where the average partner does.
            pull += ties @ (sign * (position - degree @ position / degree.sum()))
        return pull

    def reaches(self, accounts: np.ndarray) -> np.ndarray:
        """A mask of those with a partner in the given mask."""
        return np.any([ties @ accounts > 0 for _, ties, _ in self.parts], axis=0)


def two_sides(
    pairs: Pairs, accounts: int, seed: int, likeness: Likeness | None = None
) -> np.ndarray:
    """A position from −1 to 1 for the largest connected part, and 0 for other accounts.

    >>> source, target, ones = np.array([0, 0, 1, 1]), np.array([2, 3, 2, 3]), np.ones(4)
    >>> side = np.sign(two_sides(Pairs(source, target, ones, -ones, ones, ones < 0), 4, seed=0))
    >>> (side * side[0]).tolist()
    [1.0, 1.0, -1.0, -1.0]
    """
    position, pairs = np.zeros(accounts, np.float32), pairs.where(pairs.sign != 0)
    # An account with one partner only follows from where that one stands, unless its words speak.
    leaf = np.bincount(np.r_[pairs.source, pairs.target], minlength=accounts) == 1
    if likeness:
        leaf[likeness.accounts] = False
    outer = leaf[pairs.source] | leaf[pairs.target]
    core = _largest_part(_dense_core(pairs.where(~outer), accounts), accounts)
    if not len(core):
        return position
    members, ends = np.unique(np.r_[core.source, core.target], return_inverse=True)
    pull = Pull(replace(core, source=ends[: len(core)], target=ends[len(core) :]), len(members))
    position[members] = _relax(pull, _on_scale_of(pull, likeness, members), seed)
    if len(pairs) > _MANY_PAIRS:
        return _spread(position, pairs)
    for end, partner in ((pairs.source, pairs.target), (pairs.target, pairs.source)):
        position[end[leaf[end]]] = (pairs.sign * position[partner])[leaf[end]]
    return position


def _dense_core(pairs: Pairs, accounts: int) -> Pairs:
    """Of a large graph, the accounts with most partners, as long as that makes it no thinner."""
    ends = np.array([pairs.source, pairs.target])
    density, kept = 0.0, np.arange(len(pairs))
    while len(kept) > _MANY_PAIRS:
        partners = np.bincount(ends[:, kept].ravel(), minlength=accounts)
        present = partners[partners > 0]
        denser = kept[partners[ends[:, kept]].min(axis=0) > np.quantile(present, 0.25)]
        if present.mean() < density or len(denser) < _MANY_PAIRS / 2:
            break
        density, kept = present.mean(), denser
    return pairs.where(kept)


def _spread(position: np.ndarray, pairs: Pairs) -> np.ndarray:
    """From the core outwards, each account follows its partners."""
    pull = Pull(pairs, len(position))
    for _ in range(_SPREADING_STEPS):
        reached = pull.reaches(position != 0)
        support = pull(position) * reached / np.sqrt(pull.degree + 1)
        position = (position + np.tanh(support)) / 2
    return position


def _on_scale_of(pull: Pull, likeness: Likeness | None, members: np.ndarray) -> Likeness | None:
    """Numbered as the members are, and weighed against the ties among the same accounts."""
    if likeness is None:
        return None
    _, rows, present = np.intersect1d(members, likeness.accounts, return_indices=True)
    activity = np.sqrt(pull.degree[rows])
    matrix = likeness.matrix[np.ix_(present, present)] * np.outer(activity, activity)
    ties = np.sqrt(sum(ties[rows][:, rows].power(2).sum() for _, ties, _ in pull.parts))
    return Likeness(rows, matrix * _LIKENESS * ties / (np.linalg.norm(matrix) or 1))


def _largest_part(pairs: Pairs, accounts: int) -> Pairs:
    _, part = connected_components(pairs.matrix(accounts), directed=False)
    return pairs.where(part[pairs.source] == np.bincount(part).argmax())


def _relax(pull: Pull, likeness: Likeness | None, seed: int) -> np.ndarray:
    degree = pull.degree[:, None]
    start = np.random.default_rng(seed).standard_normal((len(degree), _RANK), np.float32)
    vectors, fit = unit_rows(start), -np.inf
    for _ in range(_MOST_STEPS):
        pulled = pull(vectors)
        if likeness:
            pulled[likeness.accounts] += likeness.matrix @ vectors[likeness.accounts]
        before, fit = fit, np.vdot(pulled, vectors) / degree.sum()
        vectors = unit_rows(pulled + _INERTIA * degree * vectors)
        if abs(fit - before) < _SETTLED:
            break
    main_axis = np.linalg.eigh((degree * vectors).T @ vectors).eigenvectors[:, -1]
    return vectors @ main_axis


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    length = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(length, 1e-12)[:, None]
