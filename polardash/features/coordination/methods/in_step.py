"""Groups that act on the same items at the same moments.

Candidates are chosen by what they share, and tested by when, so the choice cannot bias the test.
"""

from collections.abc import Iterator

import numpy as np

from polardash.features.coordination.methods import timing
from polardash.features.coordination.methods.actions import Actions, starts_of
from polardash.features.coordination.methods.chance import FALSE_DISCOVERIES, adjusted, block_chance
from polardash.features.coordination.methods.companions import companions
from polardash.features.coordination.methods.dense_sets import dense_sets
from polardash.features.coordination.methods.finding import IN_STEP, Finding, evidence
from polardash.features.coordination.methods.members import gathered, is_theirs, moments
from polardash.features.coordination.methods.pace import ordinary_pace
from polardash.features.coordination.methods.timing import Clock

_DENSITY, _LARGE_SET = 0.1, 10
_ACTIONS_AT_ONCE = 1_000_000


def groups_in_step(actions: Actions, times: np.ndarray) -> list[Finding]:
    """`times` are those of all posts."""
    pairs = companions(actions)
    if not len(pairs.first):
        return []
    sets = [_whole(actions, part) for part in dense_sets(pairs.first, pairs.second, _DENSITY)]
    suspected = np.full(len(actions.activity), -1)
    for number, members in enumerate(sets):
        suspected[members] = number
    clock = Clock.of(actions, pairs.crowd, ordinary_pace(actions, suspected, times))
    candidates = [members for members in sets if len(members) > 2]
    candidates += list(np.c_[pairs.first, pairs.second])
    taken = np.zeros(len(actions.activity), bool)
    findings = []
    for seed, false_rate in _seeds(clock, candidates):
        if taken[seed].mean() <= 0.5 and (found := _grown(clock, seed, false_rate)):
            taken[found.members] = True
            findings.append(found)
    return findings


def _whole(actions: Actions, members: np.ndarray) -> np.ndarray:
    """A large set that has its items nearly to itself, with the rest of those who share them.

    Left out, they would count as outsiders who are just as quick.
    """
    if len(members) < _LARGE_SET:
        return members
    items, inside = np.unique(actions.item[actions.rows_of(members)], return_counts=True)
    mostly_theirs = (inside >= 2) & (2 * inside > actions.popularity[items])
    if 2 * inside[mostly_theirs].sum() < inside[inside >= 2].sum():
        return members
    return np.union1d(members, gathered(actions, members))


def _seeds(clock: Clock, sets: list[np.ndarray]) -> Iterator[tuple[np.ndarray, float]]:
    """The sets that are in step, the largest first."""
    actions, size = clock.actions, np.array([len(members) for members in sets])
    accounts, owner = np.concatenate(sets), np.repeat(np.arange(len(sets)), size)
    activity = np.bincount(owner, actions.activity[accounts])
    batch = np.cumsum(activity) // _ACTIONS_AT_ONCE
    p, p_with_margin, p_of_overlap = np.ones((3, len(sets)))
    for part in np.split(np.arange(len(sets)), starts_of(batch)[1:]):
        own = slice(*np.searchsorted(owner, [part[0], part[-1] + 1]))
        number, rows = actions.rows_by_set(owner[own] - part[0], accounts[own])
        meetings = clock.meetings(number, rows)
        p[part] = timing.in_step(meetings, len(part))
        p_with_margin[part] = timing.in_step(meetings, len(part), timing.MARGIN)
        p_of_overlap[part] = _overlap_chance(actions, number, rows, size[part], activity[part])
    # Tested apart, so that the few likely candidates do not pay for the many unlikely ones.
    family = np.where(p_of_overlap <= FALSE_DISCOVERIES, 0, np.where(size > 2, 1, 2))
    false_rate = np.ones(len(sets))
    for alike in (family == one for one in range(3)):
        false_rate[alike] = adjusted(p[alike], int(alike.sum()))
    passed = np.flatnonzero(np.maximum(false_rate, p_with_margin) <= FALSE_DISCOVERIES)
    for number in passed[np.lexsort((p[passed], -size[passed]))]:
        yield sets[number], float(false_rate[number])


def _overlap_chance(
    actions: Actions, sets: np.ndarray, rows: np.ndarray, size: np.ndarray, activity: np.ndarray
) -> np.ndarray:
    """The chance that any set of accounts shares as much as each of these, whatever the times."""
    first = starts_of(sets << 32 | actions.item[rows])
    inside, owner = np.diff(np.r_[first, len(rows)]), sets[first]
    everyone, share = actions.popularity[actions.item[rows[first]]], activity / actions.total
    theirs = is_theirs(inside, everyone, share[owner])
    observed, reached, items = (
        np.bincount(owner, theirs * count, len(size)) for count in (inside, everyone, 1)
    )
    choices = (actions.repeater_count, size), (len(actions.popularity), items)
    return block_chance(observed, reached * share, *choices)


def _grown(clock: Clock, seed: np.ndarray, false_rate: float) -> Finding | None:
    actions = clock.actions
    window = timing.telling_window(_meetings(clock, seed), clock.pace)
    members = gathered(actions, seed, window)
    # Growing must not have diluted it.
    if len(members) < 2 or not _is_in_step(clock, members):
        return None
    met = _meetings(clock, members, window)
    observed, expected = int(np.sum(met.gap <= window)), float(met.chance.sum())
    if observed <= timing.with_margin(met.chance).sum():
        return None
    shared = evidence(actions, moments(actions, members, window).well_attended().rows, members)
    return Finding(IN_STEP, members, *shared, observed, len(met.gap), expected, false_rate, window)


def _is_in_step(clock: Clock, members: np.ndarray) -> bool:
    return bool(timing.in_step(_meetings(clock, members), 1, timing.MARGIN)[0] <= FALSE_DISCOVERIES)


def _meetings(clock: Clock, members: np.ndarray, window: int | None = None) -> timing.Meetings:
    rows = clock.actions.rows_of(members)
    return clock.meetings(np.zeros(len(rows), np.int64), rows, window)
