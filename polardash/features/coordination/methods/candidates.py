"""Sets of accounts worth testing, chosen by what they share and never by when."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from polardash.features.coordination.methods.actions import Actions, starts_of
from polardash.features.coordination.methods.chance import block_chance
from polardash.features.coordination.methods.companions import Companions
from polardash.features.coordination.methods.dense_sets import dense_sets
from polardash.features.coordination.methods.members import gathered, is_theirs

LARGE_SET = 10
_DENSITY = 0.1
# An item is a set's habit if this share of it takes part. Sets are alike by half their habits.
_HABIT, _ALIKE = 0.2, 0.5
# The share of its items' accounts that a set must be, to be joined up and to be filled up.
_TO_REJOIN, _TO_FILL = 0.75, 0.5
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
    parts = dense_sets(pairs.first, pairs.second, _DENSITY)
    small = [members for members in parts if len(members) < LARGE_SET]
    large = _rejoined(actions, [members for members in parts if len(members) >= LARGE_SET])
    return small + [_whole(actions, members) for members in large]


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


def _rejoined(actions: Actions, sets: list[np.ndarray]) -> list[np.ndarray]:
    """A campaign of hundreds falls into several sets, which share their items with no one else."""
    if len(sets) < 2:
        return sets
    habits = []
    for members in sets:
        items, inside = np.unique(actions.item[actions.rows_of(members)], return_counts=True)
        habits.append(items[inside >= _HABIT * len(members)])
    count = np.array([len(items) for items in habits])
    entries = np.ones(count.sum()), np.concatenate(habits), np.r_[0, np.cumsum(count)]
    matrix = sparse.csr_array(entries, (len(sets), len(actions.popularity)))
    both = (matrix @ matrix.T).tocoo()
    alike = both.data >= _ALIKE * np.maximum(count[both.row], count[both.col])
    ties = sparse.coo_array((both.data[alike], (both.row[alike], both.col[alike])), both.shape)
    families: dict[int, list[np.ndarray]] = {}
    for family, members in zip(connected_components(ties, directed=False)[1], sets, strict=True):
        families.setdefault(family, []).append(members)
    found = []
    for parts in families.values():
        union = np.sort(np.concatenate(parts))
        found += [union] if len(parts) > 1 and _has_to_itself(actions, union, _TO_REJOIN) else parts
    return found


def _whole(actions: Actions, members: np.ndarray) -> np.ndarray:
    """A set that has its items nearly to itself, with the rest of those who share them.

    Left out, they would count as outsiders who are just as quick.
    """
    if not _has_to_itself(actions, members, _TO_FILL):
        return members
    return np.union1d(members, gathered(actions, members))


def _has_to_itself(actions: Actions, members: np.ndarray, share: float) -> bool:
    """Whether most of their shared actions are on items where they are more than this share."""
    items, inside = np.unique(actions.item[actions.rows_of(members)], return_counts=True)
    theirs = (inside >= 2) & (inside > share * actions.popularity[items])
    return bool(2 * inside[theirs].sum() >= inside[inside >= 2].sum())
