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
_SURPRISING = 3
# A window that holds more of the ordinary gaps than this tells nothing.
_WIDEST = 2 / 3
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

        On each item, the gaps run from the member in the middle to each of the others.
        """
        run = np.cumsum(changes(sets) | changes(self.crowd[rows])) - 1
        size, account, time = np.bincount(run), self.actions.account[rows], self.actions.time[rows]
        coin = np.random.default_rng(0).integers(2, size=len(size))
        middle = (np.cumsum(size) - size + (size - coin) // 2)[run]
        other = np.flatnonzero(middle != np.arange(len(rows)))
        one, size = middle[other], size[run[other]]
        # Two who scroll at the same hour meet on many posts, by a single coincidence.
        judged = np.where((size == 2) & (account[one] < account[other]), one, other)
        kept = _first_of_each(sets[judged], account[judged], time[judged] // self.sitting)
        one, other, size = one[kept], other[kept], size[kept]
        gap, kind = np.abs(time[one] - time[other]), self.actions.kind[rows[one]]
        members = place_of(run, time)

        def others_within(reach: np.ndarray | int) -> np.ndarray:
            return near(self.place, rows[one], reach) - near(members, one, reach)

        within = gap if window is None else np.full(len(gap), window)
        chance = chance_on_item(self.pace, kind, within, others_within)
        # Of three or more, a close pair is likelier than not to include the one in the middle.
        chance = with_margin(chance, np.where(size > 2, size / (size - 1), 1))
        return Meetings(sets[one], kind, gap, chance)


def with_margin(chance: np.ndarray, margin: np.ndarray | float = MARGIN) -> np.ndarray:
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


def telling_windows(meetings: Meetings, pace: Pace) -> tuple[int, int]:
    """The seconds within which one set acts, on the kind of item where that shows best.

    The first is where its gaps most exceed the ordinary. The second is widened for as long as the
    longer gaps, taken alone, are still too short for chance.
    """
    windows = [
        _window(meetings.gap[meetings.kind == kind], pace.within[kind])
        for kind in np.unique(meetings.kind)
    ]
    return max(windows, default=(0, 0, 0))[1:]


def _window(gaps: np.ndarray, ordinary: np.ndarray) -> tuple[float, int, int]:
    """How far the gaps exceed the ordinary, and the two windows."""
    ordinary = ordinary[: max(np.searchsorted(ordinary, _WIDEST), 1)]
    seen = np.searchsorted(np.sort(gaps), GAPS[: len(ordinary)], "right")
    step, surprise = _greatest_excess(seen, len(gaps), ordinary)
    narrow = int(GAPS[step])
    while seen[step] < seen[-1]:
        later = (ordinary[step:] - ordinary[step]) / (1 - ordinary[step])
        further, more = _greatest_excess(seen[step:] - seen[step], len(gaps) - seen[step], later)
        if more < _SURPRISING:
            break
        step, surprise = step + further, surprise + more
    return surprise, narrow, int(GAPS[step])


def _greatest_excess(seen: np.ndarray, total: int, ordinary: np.ndarray) -> tuple[int, float]:
    """Where a running count most exceeds its ordinary share, and the log-likelihood ratio there."""
    share, usual = seen / total, with_margin(np.clip(ordinary, 1e-12, 1))
    excess = np.where(share > usual, rel_entr(share, usual) + rel_entr(1 - share, 1 - usual), 0)
    return int(excess.argmax()), float(total * excess.max())


def _first_of_each(*keys: np.ndarray) -> np.ndarray:
    order = np.lexsort(keys[::-1])
    return np.sort(order[np.any([changes(key[order]) for key in keys], axis=0)])


def near(places: np.ndarray, rows: np.ndarray, reach: np.ndarray | int) -> np.ndarray:
    at = places[rows]
    return np.searchsorted(places, at + reach, "right") - np.searchsorted(places, at - reach)


def changes(values: np.ndarray) -> np.ndarray:
    changed = np.zeros(len(values), bool)
    changed[starts_of(values)] = True
    return changed
