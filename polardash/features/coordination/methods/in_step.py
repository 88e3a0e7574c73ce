"""Groups that act on the same items at the same moments.

Candidates are chosen by what they share, and tested by when, so the choice cannot bias the test.
"""

from dataclasses import dataclass

import numpy as np

from polardash.features.coordination.methods import bursts, timing
from polardash.features.coordination.methods.actions import Actions
from polardash.features.coordination.methods.candidates import (
    LARGE_SET,
    batches,
    circles,
    overlap_chance,
)
from polardash.features.coordination.methods.chance import FALSE_DISCOVERIES
from polardash.features.coordination.methods.companions import companions
from polardash.features.coordination.methods.finding import IN_STEP, Finding, evidence
from polardash.features.coordination.methods.members import gathered, moments
from polardash.features.coordination.methods.pace import ordinary_pace
from polardash.features.coordination.methods.timing import Clock
from polardash.methods.significance import adjusted


@dataclass(frozen=True)
class _Seed:
    members: np.ndarray
    false_rate: float


def groups_in_step(actions: Actions, times: np.ndarray) -> list[Finding]:
    """`times` are those of all posts."""
    pairs = companions(actions)
    if not len(pairs.first):
        return []
    sets = circles(actions, pairs)
    suspected = np.full(len(actions.activity), -1)
    for number, members in enumerate(sets):
        suspected[members] = number
    clock = Clock.of(actions, pairs.crowd, ordinary_pace(actions, suspected, times))
    seeds = _seeds_within(clock, [members for members in sets if len(members) >= LARGE_SET])
    larger = [members for members in sets if len(members) > 2]
    seeds += _seeds(clock, larger + list(np.c_[pairs.first, pairs.second]))
    taken = np.zeros(len(actions.activity), bool)
    findings = []
    for seed in sorted(seeds, key=lambda seed: (-len(seed.members), seed.false_rate)):
        if taken[seed.members].mean() <= 0.5 and (found := _grown(clock, seed)):
            taken[found.members] = True
            findings.append(found)
    return findings


def _seeds(clock: Clock, sets: list[np.ndarray]) -> list[_Seed]:
    p, overlap = np.ones((2, len(sets))), np.ones(len(sets))
    for batch in batches(clock.actions, sets):
        p[:, batch.part] = _p_values(clock.meetings(batch.set, batch.rows), len(batch.part))
        overlap[batch.part] = overlap_chance(clock.actions, batch, sets)
    # Tested apart, so that the few likely candidates do not pay for the many unlikely ones.
    is_pair = np.array([len(members) == 2 for members in sets])
    likely = overlap <= FALSE_DISCOVERIES
    families = map(np.flatnonzero, (likely, ~likely & ~is_pair, ~likely & is_pair))
    return [seed for some in families for seed in _passing([sets[n] for n in some], p[:, some])]


def _seeds_within(clock: Clock, sets: list[np.ndarray]) -> list[_Seed]:
    """Parts of these sets, picked on one half of the items and tested on the other."""
    half, parts, p = bursts.halves(clock), [], [np.ones((2, 0))]
    for picking in (0, 1):
        picked = []
        for batch in batches(clock.actions, sets):
            seen = batch.where(half[batch.rows] == picking)
            picked += bursts.regulars_of_bursts(clock, seen.set, seen.rows)
        for batch in batches(clock.actions, picked):
            unseen = batch.where(half[batch.rows] != picking)
            p.append(_p_values(clock.meetings(unseen.set, unseen.rows), len(batch.part)))
        parts += picked
    return _passing(parts, np.hstack(p))


def _p_values(meetings: timing.Meetings, count: int) -> np.ndarray:
    """Two rows: against chance, and against chance with the margin."""
    return np.array([timing.in_step(meetings, count, margin) for margin in (1, timing.MARGIN)])


def _passing(sets: list[np.ndarray], p: np.ndarray) -> list[_Seed]:
    false_rate = adjusted(p[0], len(sets))
    passed = np.flatnonzero(np.maximum(false_rate, p[1]) <= FALSE_DISCOVERIES)
    return [_Seed(sets[number], float(false_rate[number])) for number in passed]


def _grown(clock: Clock, seed: _Seed) -> Finding | None:
    """First the core that is tightest. Only its own gaps may then widen the window."""
    actions = clock.actions
    narrow, _ = timing.telling_windows(_meetings(clock, seed.members), clock.pace)
    core = gathered(actions, seed.members, narrow)
    core = core if len(core) >= 2 else seed.members
    _, window = timing.telling_windows(_meetings(clock, core), clock.pace)
    members = gathered(actions, core, window)
    # Growing must not have diluted it.
    if len(members) < 2 or not _is_in_step(clock, members):
        return None
    met = _meetings(clock, members, window)
    observed, expected = int(np.sum(met.gap <= window)), float(met.chance.sum())
    if observed <= timing.with_margin(met.chance).sum():
        return None
    shared = evidence(actions, moments(actions, members, window).well_attended().rows, members)
    trials, false_rate = len(met.gap), seed.false_rate
    return Finding(IN_STEP, members, *shared, observed, trials, expected, false_rate, window)


def _is_in_step(clock: Clock, members: np.ndarray) -> bool:
    return bool(timing.in_step(_meetings(clock, members), 1, timing.MARGIN)[0] <= FALSE_DISCOVERIES)


def _meetings(clock: Clock, members: np.ndarray, window: int | None = None) -> timing.Meetings:
    rows = clock.actions.rows_of(members)
    return clock.meetings(np.zeros(len(rows), np.int64), rows, window)
