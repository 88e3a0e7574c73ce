"""Windows in which far more is posted than usual."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import pdtrc

FEWEST_WINDOWS = 5
# A spike reaches this many times normal, and lasts while it holds the lower ratio and stands this
# many robust standard deviations above normal.
PEAK_RATIO, LEAST_RATIO, LEAST_DEVIATIONS = 2.0, 1.5, 3.5
LEAST_CROWD = 1.1
# The chance that counting noise alone puts a spike anywhere in the series.
FALSE_ALARMS = 0.001
_NEIGHBOURS = 29
_FEWEST_CYCLES = 3
_SD_PER_MAD = 1.4826


@dataclass(frozen=True)
class Spikes:
    """Per window: the count that is normal there, and whether it is part of a spike."""

    normal: np.ndarray
    flagged: np.ndarray

    @property
    def runs(self) -> list[tuple[int, int]]:
        """Each spike's first window and the one after its last."""
        turns = np.flatnonzero(np.diff(self.flagged, prepend=False, append=False))
        return [(start, stop) for start, stop in turns.reshape(-1, 2).tolist()]


def find_spikes(counts: np.ndarray, collected: np.ndarray, cycle: int) -> Spikes:
    """`cycle` is the length of a rhythm that is no news: 24 for hours, 7 for days.

    Only `collected` windows say what is normal: one with no posts at all may be a gap in the data.
    """
    level = pd.Series(np.log(np.where(collected, np.maximum(counts, 1), np.nan)))
    if level.count() < FEWEST_WINDOWS:
        return Spikes(np.full(len(counts), np.nan), np.zeros(len(counts), bool))
    reach = max(_NEIGHBOURS, 3 * cycle + 1, len(counts) // 4)

    def smooth(values: pd.Series) -> pd.Series:
        median = values.rolling(reach, center=True, min_periods=1).median()
        # Near the ends the median rests on fewer windows, so the nearest full one is its floor.
        edge = min(reach, len(values) - 1) // 2
        return np.fmax(
            median, median.to_numpy()[np.clip(values.index, edge, len(values) - 1 - edge)]
        )

    rhythm = _rhythm(level - smooth(level), cycle)
    usual = rhythm + smooth(level - rhythm)
    rise, normal = (level - usual).to_numpy(), np.exp(usual.to_numpy())
    spread = _SD_PER_MAD * np.nanmedian(np.abs(rise))
    raised = rise >= max(np.log(LEAST_RATIO), LEAST_DEVIATIONS * spread)
    raised &= pdtrc(counts - 1, normal) < FALSE_ALARMS / len(counts)
    # A busier night than most is no spike while it is quieter than the ordinary hour.
    peak = raised & (rise >= np.log(PEAK_RATIO) - 1e-9) & (level > level.median()).to_numpy()
    run = np.cumsum(np.diff(raised, prepend=False))
    return Spikes(normal, np.isin(run, run[peak]))


def _rhythm(rise: pd.Series, cycle: int) -> pd.Series | float:
    """Each phase's usual rise, if any is both beyond noise and large enough to matter."""
    cycles = rise.count() / cycle
    if cycle == 1 or cycles < _FEWEST_CYCLES:
        return 0.0
    rhythm = rise.groupby(rise.index % cycle).transform("median")
    error = np.sqrt(np.pi / 2 / cycles) * _SD_PER_MAD * (rise - rhythm).abs().median()
    return rhythm if rhythm.abs().max() > max(4 * error, np.log(LEAST_RATIO)) else 0.0


def attention_spikes(
    posts: np.ndarray, accounts: np.ndarray, collected: np.ndarray, cycle: int
) -> Spikes:
    """Spikes in posts that also bring in more accounts than normal: one busy account is none.

    Accounts alone would not do, because in a closed group, such as a parliament, they level off.
    """
    volume = find_spikes(posts, collected, cycle)
    crowded = accounts >= LEAST_CROWD * find_spikes(accounts, collected, cycle).normal
    return Spikes(volume.normal, volume.flagged & crowded)
