"""Random draws that are cheap enough to make one at a time."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate
from random import Random
from typing import Generic, TypeVar

T = TypeVar("T")


class Urn(Generic[T]):
    """Items to draw with replacement, each in proportion to its weight."""

    def __init__(self, items: Sequence[T], weights: Iterable[float]) -> None:
        self._items = items
        self._bounds = list(accumulate(weights))

    def draw(self, random: Random) -> T:
        return self._items[bisect(self._bounds, random.random() * self._bounds[-1])]

    def draw_between(self, start: int, stop: int, random: Random) -> T:
        """Draw from `items[start:stop]`, which must not be empty."""
        low = self._bounds[start - 1] if start else 0
        point = low + random.random() * (self._bounds[stop - 1] - low)
        return self._items[bisect(self._bounds, point, start, stop - 1)]


def pick(items: Sequence[T], random: Random) -> T:
    """Like `Random.choice`, but cheaper."""
    return items[int(random.random() * len(items))]
