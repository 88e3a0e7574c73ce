"""The selected posts or accounts, sorted into a few bins by a signal or by time."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from polardash.charts.palette import category_tone
from polardash.core.dataset import NO_TIME
from polardash.core.grids import top
from polardash.core.selection import DATES, Selection, Value
from polardash.core.signal import Category, Measure, Signal
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.timeline.calendar import Calendar
from polardash.methods.counting import distinct
from polardash.methods.windows import calendar_windows, main_span, suitable_unit

_QUANTILES, _MOST_WINDOWS = 5, 60


@dataclass(frozen=True)
class Rows:
    """The numbers of the selected posts, or else of the selected accounts."""

    study: Study
    numbers: np.ndarray
    are_posts: bool

    @property
    def noun(self) -> str:
        return "post" if self.are_posts else "account"

    @property
    def authors(self) -> np.ndarray:
        return self.study.data.posts.author[self.numbers] if self.are_posts else self.numbers

    def values(self, signal: Signal) -> np.ndarray:
        if self.are_posts:
            return signal.of_posts(self.study, self.numbers)
        return signal.of_level(self.study)[self.numbers]


@dataclass(frozen=True)
class Bin:
    """`filter` selects what is in it. It is empty for the bins of all other values and of none."""

    label: str
    filter: Mapping[str, Value]
    tone: str = "none"


@dataclass(frozen=True)
class Binned:
    """`place` is each row's bin, or −1 for a row without a value."""

    bins: list[Bin]
    place: np.ndarray
    calendar: Calendar | None = None


def by_signal(rows: Rows, signal: Signal, most: int, with_none: bool = False) -> Binned:
    if isinstance(signal, Category):
        return _by_category(rows, signal, most, with_none)
    assert isinstance(signal, Measure)
    return _by_quantile(rows, signal)


def by_time(rows: Rows) -> Binned:
    data = rows.study.data
    time = data.posts.time[rows.numbers]
    if not (time != NO_TIME).any():
        raise Unavailable("These posts have no times.")
    span = main_span(time[time != NO_TIME])
    windows = calendar_windows(*span, suitable_unit(*span, _MOST_WINDOWS), data.facts.timezone)
    calendar, place = Calendar(rows.study, windows), windows.edges.searchsorted(time, "right") - 1
    links = [Selection.parse(link) for link in calendar.links]
    bins = [
        Bin(label, {name: link.get(name) for name in DATES})
        for label, link in zip(calendar.spelled, links, strict=True)
    ]
    return Binned(bins, np.where(place < len(bins), place, -1), calendar)


def authors_per_bin(rows: Rows, place: np.ndarray, count: int) -> np.ndarray:
    accounts = rows.study.data.account_count
    pairs = distinct((place.astype(np.int64) * accounts + rows.authors)[place >= 0])
    return np.bincount(pairs // accounts, minlength=count)


def _by_category(rows: Rows, signal: Category, most: int, with_none: bool) -> Binned:
    """The commonest values, in the order of their codes where those are numbers or sides."""
    study, codes, labels = rows.study, rows.values(signal), signal.labels(rows.study)
    sizes = np.bincount(codes, minlength=len(labels))
    sizes[0] = 0
    kept = top(sizes, most)
    kept = kept[sizes[kept] > 0]
    kept = np.sort(kept) if signal.stage else kept
    tones = signal.tones(study) if signal.tones else []
    # Values that share a colour elsewhere, as communities do, must be told apart here.
    distinct_tones = tones and len({tones[code] for code in kept}) == len(kept)
    bins = [
        Bin(
            labels[code],
            {signal.name: signal.key(study, code)},
            tones[code] if distinct_tones else category_tone(place),
        )
        for place, code in enumerate(kept.tolist(), 1)
    ]
    place = np.where(sizes > 0, len(bins), -1)
    place[kept] = np.arange(len(kept))
    if others := int(np.count_nonzero(place == len(bins))):
        bins.append(Bin(f"{others:,} more", {}))
    if with_none and not codes.all():
        place[0] = len(bins)
        bins.append(Bin(signal.titled(0, labels[0]), {}, "measure"))
    return Binned(bins, place[codes])


def _by_quantile(rows: Rows, signal: Measure) -> Binned:
    values = rows.values(signal)
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return Binned([], np.full(len(values), -1))
    starts = np.unique(known[np.arange(_QUANTILES) * len(known) // _QUANTILES])
    edges = [*known.searchsorted(starts), len(known)]
    ranges = [(float(known[start]), float(known[stop - 1])) for start, stop in pairwise(edges)]
    bins = [
        Bin(
            f"{low:,.4g}" if low == high else f"{low:,.4g} to {high:,.4g}",
            {signal.name: f"{low}..{high}"},
        )
        for low, high in ranges
    ]
    return Binned(bins, np.where(np.isnan(values), -1, starts.searchsorted(values, "right") - 1))
