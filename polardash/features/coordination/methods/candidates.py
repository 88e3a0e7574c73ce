"""Sets of accounts worth testing for being in step, chosen without the times that test them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from polardash.features.coordination.methods.actions import Actions, starts_of
from polardash.features.coordination.methods.chance import block_chance
from polardash.features.coordination.methods.companions import Companions
from polardash.features.coordination.methods.dense_sets import dense_sets
from polardash.features.coordination.methods.members import gathered, is_theirs

LARGE_SET = 10
_DENSITY = 0.1
_ACTIONS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Batch:
    """Some of the sets (`part`), and their members' actions: each one's set from 0, and its row."""

    part: np.ndarray
    set: np.ndarray
    rows: np.ndarray

    def where(self, keep: np.ndarray) -> "Batch":
        return Batch(self.part, self.set[keep], self.rows[keep])


def circles(actions: Actions, pairs: Companions) -> list[np.ndarray]:
    """The sets in which many are each other's companions."""
    return [_whole(actions, part) for part in dense_sets(pairs.first, pairs.second, _DENSITY)]


def batches(actions: Actions, sets: list[np.ndarray]) -> Iterator[Batch]:
    if not sets:
        return
    owner = np.repeat(np.arange(len(sets)), [len(members) for members in sets])
    accounts = np.concatenate(sets)
    work = np.cumsum(np.bincount(owner, actions.activity[accounts])) // _ACTIONS_AT_ONCE
    for part in np.split(np.arange(len(sets)), starts_of(work)[1:]):
        own = slice(*np.searchsorted(owner, [part[0], part[-1] + 1]))
        yield Batch(part, *actions.rows_by_set(owner[own] - part[0], accounts[own]))


def overlap_chance(actions: Actions, batch: Batch, sets: list[np.ndarray]) -> np.ndarray:
    """The chance that any set of accounts shares as much as each of these, whatever the times."""
    chosen = [sets[number] for number in batch.part]
    size = np.array([len(members) for members in chosen])
    activity = np.add.reduceat(actions.activity[np.concatenate(chosen)], np.cumsum(size) - size)
    item = actions.item[batch.rows]
    first = starts_of(batch.set << 32 | item)
    inside, owner = np.diff(np.r_[first, len(item)]), batch.set[first]
    everyone, share = actions.popularity[item[first]], activity / actions.total
    theirs = is_theirs(inside, everyone, share[owner])
    observed, reached, items = (
        np.bincount(owner, theirs * count, len(size)) for count in (inside, everyone, 1)
    )
    choices = (actions.repeater_count, size), (len(actions.popularity), items)
    return block_chance(observed, reached * share, *choices)


def _whole(actions: Actions, members: np.ndarray) -> np.ndarray:
    """A large set that has its items nearly to itself, with the rest of those who share them.

    Left out, they would count as outsiders who are just as quick.
    """
    if len(members) < LARGE_SET:
        return members
    items, inside = np.unique(actions.item[actions.rows_of(members)], return_counts=True)
    mostly_theirs = (inside >= 2) & (2 * inside > actions.popularity[items])
    if 2 * inside[mostly_theirs].sum() < inside[inside >= 2].sum():
        return members
    return np.union1d(members, gathered(actions, members))
