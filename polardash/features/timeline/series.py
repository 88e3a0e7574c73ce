"""The measures of each window beside what chance gives, and how they are drawn."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from polardash.charts.palette import MEASURE, NEUTRAL, translucent
from polardash.charts.plots import Figure, hover
from polardash.charts.wording import decimal, percent, sentence
from polardash.core.memoize import per_view
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.controversy.methods.band import compare
from polardash.features.controversy.methods.estimate import Estimate
from polardash.features.ties.degrees import tie_noun
from polardash.features.timeline.calendar import Calendar
from polardash.features.timeline.measured_windows import frame_of, measured
from polardash.features.timeline.stages import window_controversy, window_measures


@dataclass(frozen=True)
class Series:
    """`phrase` names it in a sentence. `accumulates`: its level follows from the date alone."""

    name: str
    title: str
    phrase: str
    unit: str
    values: np.ndarray
    expected: np.ndarray
    accumulates: bool = False

    @property
    def is_share(self) -> bool:
        return self.unit.startswith("Share")

    @property
    def show(self) -> Callable[[float], str]:
        return percent if self.is_share else decimal


def _described(noun: str) -> dict[str, tuple[str, str, str]]:
    of_ties = f"Share of {noun}"
    return {
        "newcomers": ("Newcomers", "the share of newcomers", "Share of accounts"),
        "core_users": ("Regulars", "the share of regulars", "Share of accounts"),
        "crossing": (f"{noun.capitalize()} that cross", f"the share of {noun} that cross", of_ties),
        "reply_crossing": (
            "Replies that cross",
            "the share of replies that cross",
            "Share of replies",
        ),
        "openness": (
            "Regulars mixing with others",
            "contact between regulars and others",
            "Ratio to random",
        ),
        "periphery_to_core": (
            "From others to regulars",
            "attention to the regulars",
            of_ties,
        ),
        "gini": (f"Concentration of {noun}", "the focus on a few accounts", "Gini index"),
        "vocabulary": ("Difference in words", "the difference in the sides' words", "Bits"),
    }


def null_band(observed: np.ndarray, draws: np.ndarray) -> pd.DataFrame:
    """Per window, the mean of the draws and where 95% of further ones should fall."""
    found = [compare("", Estimate(v), column) for v, column in zip(observed, draws.T, strict=True)]
    rows = [(one.observed, one.null_mean, one.null_low, one.null_high) for one in found]
    return pd.DataFrame(rows, columns=["observed", "null_mean", "null_low", "null_high"])


@per_view
def controversy_band(study: Study) -> pd.DataFrame:
    scores = frame_of(study).of_whole_windows(measured(study).get(window_controversy))
    return null_band(scores[0], scores[1:]).clip(-1, 1)


@per_view
def structure_series(study: Study) -> list[Series]:
    """Those that some shown window has enough data for."""
    shown, found = frame_of(study).of_whole_windows, measured(study).get(window_measures)
    described = _described(tie_noun(study))
    if study.settings.relation == "reply":
        del described["reply_crossing"]
    series = [
        Series(n, *words, shown(found.observed[n]), shown(found.expected[n]), n == "newcomers")
        for n, words in described.items()
        if n in found.observed and not np.isnan(shown(found.observed[n])).all()
    ]
    if not series:
        raise Unavailable(
            f"No whole {frame_of(study).unit} here holds enough posts to measure. Choose other "
            "windows, or widen the filter."
        )
    return series


@per_view
def all_series(study: Study) -> list[Series]:
    series = structure_series(study)
    try:
        band = controversy_band(study)
    except Unavailable:
        return series
    values = band.observed.to_numpy(), band.null_mean.to_numpy()
    controversy = Series("controversy", "Controversy", "controversy", "Random-walk score", *values)
    return [controversy, *series] if band.observed.count() else series


def typical(values: np.ndarray) -> float:
    """The mean of the values that are known."""
    return float(pd.Series(values, dtype=float).mean())


def rounded(values: np.ndarray) -> list[float]:
    return np.asarray(values, float).round(4).tolist()


def line(calendar: Calendar, name: str, values: np.ndarray, show: Callable[[float], str]) -> Figure:
    """Windows without a value leave a gap, and a value between two gaps shows as a dot."""
    known = np.pad(~np.isnan(values), 1)
    alone = ~(known[:-2] | known[2:]) | (len(values) < 30)
    notes = [
        f"{sentence(when)}: {show(v)}" for when, v in zip(calendar.spelled, values, strict=True)
    ]
    return {
        "type": "scatter",
        "mode": "lines+markers" if alone.any() else "lines",
        "name": name,
        "x": calendar.x,
        "y": rounded(values),
        "line": {"color": MEASURE, "width": 1.8},
        "marker": {"size": (5 * alone).tolist(), "opacity": 1, "line": {"width": 0}},
        **hover(notes),
    }


def chance_line(calendar: Calendar, values: np.ndarray) -> Figure:
    style = {"line": {"color": NEUTRAL, "width": 1.2, "dash": "dot"}, "hoverinfo": "skip"}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": "Chance",
        "x": calendar.x,
        "y": rounded(values),
        **style,
    }


def band_trace(calendar: Calendar, band: pd.DataFrame, name: str) -> Figure:
    """One bar per window from the null's low end to its high end, so that gaps stay gaps."""
    return {
        "type": "bar",
        "name": name,
        "x": calendar.x,
        "base": rounded(band.null_low.fillna(0)),
        "y": rounded(band.null_high - band.null_low),
        "marker": {"color": translucent(NEUTRAL, 0.4), "line": {"width": 0}},
        "hoverinfo": "skip",
    }


def window_rows(study: Study) -> pd.DataFrame:
    """Every measure of every shown window."""
    frame, found = frame_of(study), measured(study).get(window_measures)
    columns = {"posts": frame.posts, "accounts": frame.accounts, "spike": frame.in_spike}
    with suppress(Unavailable):
        band = controversy_band(study).add_prefix("controversy_")
        columns |= {name.removesuffix("_observed"): band[name].to_numpy() for name in band}
    for name, values in found.observed.items():
        columns[name] = frame.of_whole_windows(values)
        if name in found.expected:
            columns[f"{name}_by_chance"] = frame.of_whole_windows(found.expected[name])
    return frame.calendar.table(columns)
