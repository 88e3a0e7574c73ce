"""From some accounts that act together to all that act with them, each judged on its own."""

from dataclasses import dataclass

import numpy as np

from polardash.features.coordination.methods.actions import FOREVER, Actions, ranges
from polardash.features.coordination.methods.chance import at_least
from polardash.methods.significance import adjusted

FALSE_MEMBERS = 0.05
# A moment is the group's when members are this many times likelier than others to be in it.
_ODDS = 4
_ROUNDS, _ATTENDANCE = 8, 0.2
# An action this many windows from a moment is plainly no part of it.
_LATE = 2


@dataclass(frozen=True)
class Moments:
    """Stretches of rows in which two or more members acted on one item."""

    start: np.ndarray
    stop: np.ndarray
    attendance: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        return ranges(self.start, self.stop)

    def well_attended(self) -> "Moments":
        """In a large group, a few members will also meet here and there by chance."""
        if not len(self.start):
            return self
        typical = np.median(np.repeat(self.attendance, self.attendance))
        kept = self.attendance >= _ATTENDANCE * typical
        return Moments(self.start[kept], self.stop[kept], self.attendance[kept])


def moments(actions: Actions, members: np.ndarray, window: int) -> Moments:
    """On each item, `window` seconds either side of where the members are thickest."""
    rows = actions.rows_of(members)
    place = actions.place[rows]
    low = np.searchsorted(place, place - window)
    high = np.searchsorted(place, place + window, "right")
    order = np.lexsort((low - high, actions.item[rows]))
    thickest = order[np.diff(actions.item[rows][order], prepend=-1) != 0]
    thickest = thickest[(high - low)[thickest] >= 2]
    centre = place[(low + high - 1)[thickest] // 2]
    start = np.searchsorted(actions.place, centre - window)
    stop = np.searchsorted(actions.place, centre + window, "right")
    inside = np.searchsorted(rows, stop) - np.searchsorted(rows, start)
    theirs = is_theirs(inside, stop - start, actions.activity[members].sum() / actions.total)
    return Moments(start[theirs], stop[theirs], inside[theirs])


def is_theirs(inside: np.ndarray, everyone: np.ndarray, share: np.ndarray | float) -> np.ndarray:
    """Whether members are many among those who acted, for their `share` of all activity."""
    return (inside >= 2) & (inside * (1 - share) >= _ODDS * (everyone - inside) * share)


def gathered(actions: Actions, seed: np.ndarray, window: int = FOREVER) -> np.ndarray:
    """The accounts that are in the group's moments far more often than outsiders as active."""
    members = seed
    for _ in range(_ROUNDS):
        found = _regulars(actions, members, window)
        if len(found) < 2 or np.array_equal(found, members):
            return found
        members = found
    return members


def _regulars(actions: Actions, members: np.ndarray, window: int) -> np.ndarray:
    shared = moments(actions, members, window).well_attended()
    accounts, hits = np.unique(actions.account[shared.rows], return_counts=True)
    outside = ~np.isin(accounts, members)
    others_hits = hits[outside].sum() - hits * outside
    others_activity = actions.total - actions.activity[members].sum()
    chance = (others_hits + 1) / (others_activity + 1)
    # Those who came to the same items at other times show how far mere liking leads.
    fans = np.setdiff1d(_latecomers(actions, shared, window), members)
    fans_hits = hits[np.isin(accounts, fans)].sum()
    chance = np.maximum(chance, fans_hits / (actions.activity[fans].sum() + 1))
    repeated = hits >= 2
    accounts, hits = accounts[repeated], hits[repeated]
    p = at_least(hits, actions.activity[accounts], chance[repeated])
    return accounts[adjusted(p, actions.repeater_count) <= FALSE_MEMBERS]


def _latecomers(actions: Actions, shared: Moments, window: int) -> np.ndarray:
    """Who acted on the moments' items long before or after them."""
    place, reach = actions.place, min(_LATE * window, FOREVER)
    first, last = place[shared.start], place[shared.stop - 1]
    early = np.searchsorted(place, first - FOREVER), np.searchsorted(place, first - reach)
    late = (np.searchsorted(place, last + far, "right") for far in (reach, FOREVER))
    return actions.account[np.r_[ranges(*early), ranges(*late)]]
