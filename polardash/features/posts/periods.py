"""Some posts cut into a few calendar periods, each with its name and its filter."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from polardash.core.dataset import NO_TIME
from polardash.core.stretches import spell_stretch, stretch_filter
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.methods.windows import calendar_windows, main_span, suitable_unit


@dataclass(frozen=True)
class Periods:
    """`period` is per post, and −1 for none. `middles` are in the data set's zone."""

    period: np.ndarray
    starts: list[str]
    middles: list[str]
    names: list[str]
    filters: list[dict[str, str]]

    @property
    def phrases(self) -> list[str]:
        return [f"from {name}" if " to " in name else f"on {name}" for name in self.names]


def periods_of(study: Study, posts: np.ndarray, most: int) -> Periods:
    """At most `most`, of whole calendar units, and but for the last of equal length."""
    data, times = study.data, study.data.posts.time[posts]
    known = np.sort(times[times != NO_TIME])
    if not len(known):
        raise Unavailable("These posts have no times.")
    first, last = main_span(known)
    unit = suitable_unit(first, last, 3 * most)
    windows = calendar_windows(first, last, unit, data.facts.timezone)
    step = -(-len(windows) // most)
    # A short rest joins the period before it.
    count = max(round(len(windows) / step), 1)
    edges = np.r_[windows.edges[:-1:step][:count], windows.edges[-1]]
    # Within the filter's own dates, so that a period's link opens no post that it did not count.
    edges = np.clip(edges, study.scope.dates.start, study.scope.dates.stop)
    stretches = list(pairwise(edges.tolist()))
    return Periods(
        np.minimum(windows.of(times) // step, count - 1),
        [data.local(start).isoformat() for start, _ in stretches],
        [f"{data.local(middle):%Y-%m-%d %H:%M:%S}" for middle in (edges[:-1] + edges[1:]) // 2],
        [spell_stretch(data, *ends) for ends in stretches],
        [stretch_filter(data, *ends) for ends in stretches],
    )
