"""A campaign that boosts a popular account is, by what it shares, just part of that account's fans.

It shows as the same few of them coming in bursts. They are picked on half of the items and then
tested on the other half, so the picking cannot bias the test.
"""

import numpy as np

from polardash.features.coordination.methods.actions import place_of, starts_of
from polardash.features.coordination.methods.pace import GAPS
from polardash.features.coordination.methods.timing import Clock, changes, near

# A burst is this many others of the set, in a stretch of time where chance puts `_EXPECTED`.
_OTHERS, _EXPECTED = 2, 0.5
_SMALLEST_SET = 3


def halves(clock: Clock) -> np.ndarray:
    """0 or 1 for each action. Items from one sitting are in the same half."""
    actions = clock.actions
    _, sitting = np.unique(
        actions.time[starts_of(actions.item)] // clock.sitting, return_inverse=True
    )
    return (sitting % 2).astype(np.int8)[actions.item]


def regulars_of_bursts(clock: Clock, sets: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """Of each set, the members that mostly act in bursts. Rows are in order of set and row."""
    actions = clock.actions
    run = np.cumsum(changes(sets) | changes(clock.crowd[rows])) - 1
    others, kind = np.bincount(run)[run] - 1, actions.kind[rows]
    reach = np.zeros(len(rows), np.int64)
    for one in np.unique(kind):
        rare = _EXPECTED / np.maximum(others[kind == one], 1)
        reach[kind == one] = GAPS[np.maximum(np.searchsorted(clock.pace.within[one], rare) - 1, 0)]
    in_burst = near(place_of(run, actions.time[rows]), np.arange(len(rows)), reach) > _OTHERS
    member, which = np.unique(sets << 32 | actions.account[rows], return_inverse=True)
    bursts, could = np.bincount(which, in_burst), np.bincount(which, others >= _OTHERS)
    member = member[(bursts >= 2) & (2 * bursts > could)]
    found = np.split(member & 0xFFFFFFFF, starts_of(member >> 32)[1:])
    return [members for members in found if len(members) >= _SMALLEST_SET]
