"""How close in time two accounts come when they share an item independently."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from polardash.features.coordination.methods.actions import FOREVER, TEXTS, Actions

# Gaps are tabled up to these many seconds, four to each doubling.
GAPS = np.unique(np.r_[0, np.round(2 ** np.arange(0, 34.1, 0.25))]).astype(np.int64)
# What a broader kind of evidence is worth, in items, where there are few of the narrower.
_PRIOR_ITEMS = 10
# An item's own pace is read off over this many times a gap, since few may fall within the gap.
_AROUND = 4
# One or two others say little of an item's pace, so their share is shrunk.
_FEW = 4
_SAMPLE = 300_000


@dataclass(frozen=True)
class Pace:
    """`within[kind, step]` is the chance of a gap of at most GAPS[step] on an ordinary item."""

    within: np.ndarray

    def chance(self, kind: np.ndarray, gap: np.ndarray) -> np.ndarray:
        return self.within[kind, np.searchsorted(GAPS, gap)]


def ordinary_pace(actions: Actions, suspected: np.ndarray, times: np.ndarray) -> Pace:
    """From random pairs on the same item. Each item has one vote, so viral ones do not decide.

    A pair with the same number in `suspected`, other than −1, has none. `times` are those of all
    posts: the rhythm of the conversation stands in where hardly anything is shared.
    """
    rng = np.random.default_rng(0)
    size = actions.popularity
    item = rng.integers(len(size), size=min(_SAMPLE, 20 * len(size)))
    start, one = (np.cumsum(size) - size)[item], rng.integers(size[item])
    one, other = start + one, start + (one + rng.integers(1, size[item])) % size[item]
    sets = suspected[actions.account[one]], suspected[actions.account[other]]
    ordinary = (sets[0] != sets[1]) | (sets[0] < 0)
    vote = len(size) / len(item)
    gap, kind = (
        np.abs(actions.time[one] - actions.time[other])[ordinary],
        actions.kind[one][ordinary],
    )

    def votes(gaps: np.ndarray) -> np.ndarray:
        steps = np.searchsorted(GAPS, np.minimum(gaps, FOREVER))
        return np.cumsum(np.bincount(steps, minlength=len(GAPS)))

    def blended(gaps: np.ndarray, prior: np.ndarray, weight: float) -> np.ndarray:
        return (vote * votes(gaps) + weight * prior) / (vote * len(gaps) + weight)

    any_two = np.abs(np.subtract(*rng.choice(times, (2, _SAMPLE // 10))))
    overall = blended(gap, (votes(any_two) + 1) / (len(any_two) + 1), _PRIOR_ITEMS)
    # However quick, a gap is never rarer than the ordinary items can show.
    overall = np.maximum(overall, 0.5 / (vote * len(gap) + _PRIOR_ITEMS))
    by_kind = [blended(gap[kind == one], overall, _PRIOR_ITEMS) for one in range(TEXTS + 1)]
    return Pace(np.maximum(by_kind, overall[0]))


def chance_on_item(
    pace: Pace, kind: np.ndarray, gap: np.ndarray, others_within: Callable[[Any], np.ndarray]
) -> np.ndarray:
    """The chance of so short a gap, given how many outsiders acted on the item around that time.

    The ordinary chance is scaled by how much busier than ordinary the item then was.
    """
    others, around = others_within(FOREVER), np.minimum((gap + 1) * _AROUND - 1, FOREVER)
    busier = (others_within(around) + 1) / (others * pace.chance(kind, around) + 1)
    as_close = others_within(gap) / (others + _FEW)
    return np.minimum(np.maximum(pace.chance(kind, gap) * busier, as_close), 1)
