"""Windows in which far more is posted than usual."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import pdtrc

FEWEST_WINDOWS = 5
# A spike's peak reaches this many times normal, and stands so many robust standard deviations
# above it. Its flanks need the lower figures.
PEAK_RATIO, PEAK_DEVIATIONS = 2.0, 3.5
FLANK_RATIO, FLANK_DEVIATIONS = 1.5, 2.0
# So many times normal is a spike however much the series jumps about.
OBVIOUS_RATIO = 5.0
# So many accounts may not be behind most of the posts that a spike adds.
BUSIEST_ACCOUNTS = 3
# The chance that counting noise alone puts a peak anywhere in the series, or a flank in a window.
FALSE_ALARMS = 0.001
FEWEST_CYCLES = 4
_NEIGHBOURS = 29
_SD_PER_MAD = 1.4826
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Spikes:
    """Per window: the count that is normal there, and whether it is part of a spike."""

    normal: np.ndarray
    flagged: np.ndarray

    @property
    def runs(self) -> list[tuple[int, int]]:
        return runs_of(self.flagged)


def runs_of(flagged: np.ndarray) -> list[tuple[int, int]]:
    """Each run's first window and the one after its last."""
    turns = np.flatnonzero(np.diff(flagged, prepend=False, append=False))
    return [(start, stop) for start, stop in turns.reshape(-1, 2).tolist()]


def find_spikes(
    counts: np.ndarray,
    collected: np.ndarray,
    hour: np.ndarray | None = None,
    weekday: np.ndarray | None = None,
) -> Spikes:
    """Given each window's `hour` or `weekday`, the rhythm of the day or the week is no news.

    Only `collected` windows say what is normal: one with no posts at all may be a gap in the data.

    >>> counts = np.array([900, 400, 50, 40, 45, 55, 42, 48])
    >>> find_spikes(counts, counts > 0).runs
    [(0, 2)]
    """
    level = pd.Series(np.log(np.where(collected, np.maximum(counts, 1), np.nan)))
    if level.count() < FEWEST_WINDOWS:
        return Spikes(np.full(len(counts), np.nan), np.zeros(len(counts), bool))
    usual = _normal_level(level, hour, weekday)
    rise, normal = (level - usual).to_numpy() + _ROUNDING, np.exp(usual.to_numpy())
    # Nights and lulls are neither part of a spike nor a guide to how busy windows vary.
    awake = (level >= level.median() - np.log(2)).to_numpy()
    # From one window to the next, so that a long swell does not pass for noise.
    noise = _SD_PER_MAD * np.median(np.abs(np.diff(rise[awake]))) / np.sqrt(2)
    by_chance = pdtrc(counts - 1, normal)

    def above(ratio: float, deviations: float) -> np.ndarray:
        return rise >= np.clip(deviations * noise, np.log(ratio), np.log(OBVIOUS_RATIO))

    flank = above(FLANK_RATIO, FLANK_DEVIATIONS) & (by_chance < FALSE_ALARMS) & awake
    peak = above(PEAK_RATIO, PEAK_DEVIATIONS) & (by_chance < FALSE_ALARMS / len(counts))
    # A busier night than most is no spike while it is quieter than the ordinary hour.
    peak &= (level > level.median()).to_numpy()
    run = np.cumsum(np.diff(flank, prepend=False))
    return Spikes(normal, np.isin(run, run[peak]))


def is_crowded(authors: np.ndarray, normal: float) -> bool:
    """Whether a spike's posts, given by their authors, are more than a few busy accounts' doing.

    Counting accounts would not do: in a closed group, such as a parliament, they level off.

    >>> is_crowded(np.arange(90) % 30, 20), is_crowded(np.arange(90) % 2, 20)
    (True, False)
    """
    busiest = np.sort(np.bincount(authors))[-BUSIEST_ACCOUNTS:].sum()
    return bool(2 * busiest <= len(authors) - normal)


def _normal_level(
    level: pd.Series, hour: np.ndarray | None, weekday: np.ndarray | None
) -> pd.Series:
    reach = max(_NEIGHBOURS, 2 * (len(level) // 8) + 1)
    rhythm = _rhythm(level, hour)
    # Where the day's rhythm cannot be learnt, a normal hour is one of the daytime.
    quantile = 0.75 if hour is not None and not rhythm.any() else 0.5
    rhythm += _rhythm(level - rhythm, weekday)
    rest = level - rhythm
    around, overall = _around(rest, reach, quantile), rest.quantile(quantile)
    # A burst can be so long that the windows around it are part of it. Then the whole collection
    # says what is normal. A rise that lasts to the end is a new normal instead.
    swollen = (around >= overall + np.log(PEAK_RATIO)).to_numpy()
    lasting = np.logical_and.accumulate(swollen[::-1])[::-1]
    return rhythm + around.mask(swollen & ~lasting, overall)


def _around(values: pd.Series, reach: int, quantile: float) -> pd.Series:
    typical = values.rolling(reach, center=True, min_periods=1).quantile(quantile)
    # Near the ends it rests on fewer windows, so the nearest full one is its floor.
    edge = min(reach, len(values) - 1) // 2
    return np.fmax(typical, typical.to_numpy()[np.clip(values.index, edge, len(values) - 1 - edge)])


def _rhythm(level: pd.Series, phase: np.ndarray | None) -> pd.Series:
    """Each phase's usual rise, if any is both beyond noise and large enough to matter."""
    flat = pd.Series(0.0, level.index)
    if phase is None:
        return flat
    cycle = np.cumsum(np.diff(phase, prepend=phase[0]) < 0)
    levels = level.groupby([cycle, phase]).median().unstack()
    if (cycles := levels.count().mean()) < FEWEST_CYCLES:
        return flat
    rises = levels.sub(levels.median(axis=1), axis=0)
    rhythm = rises.median().fillna(0)
    error = np.sqrt(np.pi / 2 / cycles) * _SD_PER_MAD * np.nanmedian((rises - rhythm).abs())
    if rhythm.abs().max() <= max(4 * error, np.log(FLANK_RATIO)):
        return flat
    return pd.Series(phase).map(rhythm)
