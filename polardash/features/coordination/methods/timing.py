"""Whether accounts that share items do so in step.

Which items they share is taken as given, so like taste is no evidence here. Only the clock is.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from polardash.features.coordination.methods.actions import Actions, place_of, starts_of
from polardash.features.coordination.methods.chance import at_least
from polardash.features.coordination.methods.pace import GAPS, Pace, chance_on_item

# People in one time zone, or who follow the same accounts, are a little closer than strangers.
# So a group has to beat not only chance, but this many times its odds.
MARGIN = 2
_LEVELS = np.array([1 / 2, 1 / 3, 1 / 5, 1 / 10, 1 / 30, 1 / 100, 1 / 1000])
_LONGEST_SITTING, _SITTINGS = 1800, 100


@dataclass(frozen=True)
class Meetings:
    """Two members of a set on one item: the gap between them, and the chance of one so short."""

    set: np.ndarray
    kind: np.ndarray
    gap: np.ndarray
    chance: np.ndarray


@dataclass(frozen=True)
class Clock:
    """The actions, with what is needed to judge the gaps between them."""

    actions: Actions
    crowd: np.ndarray
    place: np.ndarray
    pace: Pace
    sitting: int

    @classmethod
    def of(cls, actions: Actions, crowd: np.ndarray, pace: Pace) -> "Clock":
        # A collection made in a few short bursts spans days, and has only minutes of activity.
        active = np.minimum(np.diff(np.sort(actions.time)), _LONGEST_SITTING).sum()
        sitting = int(np.clip(active // _SITTINGS, 1, _LONGEST_SITTING))
        return cls(actions, crowd, place_of(crowd, actions.time), pace, sitting)

    def meetings(self, sets: np.ndarray, rows: np.ndarray, window: int | None = None) -> Meetings:
        """From the sets' actions, in order of set and row. With a `window`, the chances are its.

        The members on an item are chained in random order, which gives nearly independent gaps.
        """
        run = np.cumsum(_changes(sets) | _changes(self.crowd[rows]))
        time = self.actions.time[rows]
        chain = np.argsort(run << 30 | np.random.default_rng(0).integers(2**30, size=len(run)))
        linked = run[chain[1:]] == run[chain[:-1]]
        one, other = chain[:-1][linked], chain[1:][linked]
        # Two who scroll at the same hour meet on many posts, by a single coincidence.
        kept = self._first_of_sitting(sets[one], rows[one], rows[other])
        one, other = one[kept], other[kept]
        gap, kind = np.abs(time[one] - time[other]), self.actions.kind[rows[one]]
        judged = gap if window is None else np.full(len(gap), window)
        members = place_of(run, time)

        def others_within(reach: np.ndarray | int) -> np.ndarray:
            return _near(self.place, rows[one], reach) - _near(members, one, reach)

        return Meetings(sets[one], kind, gap, chance_on_item(self.pace, kind, judged, others_within))

    def _first_of_sitting(self, sets: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        account, sitting = self.actions.account, self.actions.time
        lower = np.where(account[one] < account[other], one, other)
        keys = sitting[lower] // self.sitting, account[lower], sets
        order = np.lexsort(keys)
        return np.sort(order[np.any([_changes(key[order]) for key in keys], axis=0)])


def with_margin(chance: np.ndarray, margin: float = MARGIN) -> np.ndarray:
    return margin * chance / (1 + (margin - 1) * chance)


def in_step(meetings: Meetings, set_count: int, margin: float = 1) -> np.ndarray:
    """Each set's p-value: at some level of rarity, too many of its gaps are that rare."""
    trials = np.bincount(meetings.set, minlength=set_count)
    p = np.ones(set_count)
    for level in _LEVELS:
        rare = np.bincount(meetings.set[meetings.chance <= level], minlength=set_count)
        repeated = rare >= 2
        tail = at_least(rare[repeated], trials[repeated], with_margin(level, margin))
        p[repeated] = np.minimum(p[repeated], len(_LEVELS) * tail)
    return p


def telling_window(meetings: Meetings, pace: Pace) -> int:
    """The number of seconds within which one set's gaps most exceed the ordinary."""
    seen = np.searchsorted(np.sort(meetings.gap), GAPS, "right") / len(meetings.gap)
    usual = with_margin(pace.within[meetings.kind].mean(axis=0))
    excess = rel_entr(seen, usual) + rel_entr(1 - seen, 1 - usual)
    return int(GAPS[np.argmax(np.where(seen > usual, excess, 0))])


def _near(places: np.ndarray, rows: np.ndarray, reach: np.ndarray | int) -> np.ndarray:
    at = places[rows]
    return np.searchsorted(places, at + reach, "right") - np.searchsorted(places, at - reach)


def _changes(values: np.ndarray) -> np.ndarray:
    changed = np.zeros(len(values), bool)
    changed[starts_of(values)] = True
    return changed
