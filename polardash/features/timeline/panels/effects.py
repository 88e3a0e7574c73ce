"""Which measures really differ in spikes, and which have a long-term trend."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Grid, Heading
from polardash.charts.wording import counted, listing
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.timeline.measured_windows import frame_of
from polardash.features.timeline.methods.association import (
    FALSE_DISCOVERIES,
    FEWEST_WINDOWS,
    beyond_chance,
    excess_association,
)
from polardash.features.timeline.series import Series, all_series, typical
from polardash.methods.significance import discoveries

_NAMED = 3
_TEST = (
    "A difference counts if a test finds it both in the measure and in its excess over chance, "
    "allowing for neighbouring windows being alike and for the number of measures tested."
)


def tests_against(study: Study, other: np.ndarray) -> pd.DataFrame:
    """A row per measure: its rank correlation with `other`, and whether that is beyond chance."""
    found = all_series(study)
    tests = [
        excess_association(one.values, one.expected, other)
        if one.accumulates
        else beyond_chance(one.values, one.expected, other)
        for one in found
    ]
    rho, p = np.array([(test.rho, test.p) for test in tests]).T
    if np.isnan(p).all():
        raise Unavailable(
            f"Telling change from chance takes {FEWEST_WINDOWS} measured windows that differ. "
            f"Choose other windows, "
            "or widen the filter."
        )
    return pd.DataFrame(
        {
            "measure": [one.name for one in found],
            "rho": rho,
            "p": p,
            "real": discoveries(p, FALSE_DISCOVERIES),
        }
    )


def directions(found: list[Series], tests: pd.DataFrame, verbs: tuple[str, str]) -> str:
    """The clearest real effects in words, or nothing."""
    real = tests[tests.real].sort_values("p", kind="stable")
    parts = [
        f"{found[row].phrase}{_against_chance(found[row])} {verbs[int(rho < 0)]}"
        for row, rho in real.rho[:_NAMED].items()
    ]
    more = len(real) - len(parts)
    return listing(parts) + (f", with {counted(more, 'more change')}" if more else "")


def _against_chance(one: Series) -> str:
    return ", set against chance," if one.accumulates else ""


def _compared(
    study: Study, tests: pd.DataFrame, groups: dict[str, np.ndarray], verdicts: tuple[str, str, str]
) -> tuple[pd.DataFrame, Grid]:
    found = all_series(study)
    means = {name: [typical(one.values[rows]) for one in found] for name, rows in groups.items()}
    rows = []
    for place, (one, test) in enumerate(zip(found, tests.itertuples(), strict=True)):
        verdict = verdicts[int(test.rho < 0) if test.real else 2]
        if test.real and one.accumulates:
            verdict += " against chance"
        elif one.accumulates:
            verdict = "as by chance"
        tested = not np.isnan(test.p)
        note = f"p = {test.p:.2g}" if tested else ""
        cells = [Cell(one.show(values[place])) for values in means.values()]
        rows.append(
            [Cell(one.title), *cells, Cell(verdict if tested else "too few windows", note=note)]
        )
    headings = [Heading("Measure"), *(Heading(name, True) for name in groups), Heading("Verdict")]
    table = tests.assign(**{name.lower().replace(" ", "_"): v for name, v in means.items()})
    return table, Grid(headings, rows)


@panel("Spikes against normal times", f"Each measure's mean over the two kinds of window. {_TEST}")
def spike_effects(study: Study) -> Answer:
    frame = frame_of(study)
    if not (spike := frame.in_spike).any():
        raise Unavailable(
            f"No {frame.unit} here stands out as a spike. Shorter windows may show some."
        )
    tests = tests_against(study, spike.astype(float))
    groups = {"Normal": ~spike, "Spikes": spike}
    table, drawing = _compared(study, tests, groups, ("▲ higher", "▼ lower", "as by chance"))
    moves = directions(all_series(study), tests, ("is higher", "is lower"))
    finding = f"In spikes, {moves}." if moves else "No measure differs in spikes beyond chance."
    basis = (
        f"{counted(spike.sum(), frame.unit)} in spikes, "
        f"{(~spike & (frame.posts > 0)).sum():,} normal"
    )
    return Answer(table, drawing, finding, basis)


@panel(
    "Long-term trend",
    "Each measure's mean early and late, and whether it moves steadily with time. Spikes are left "
    f"out. Newcomers always thin out as time passes, so only their excess is tested. {_TEST}",
)
def trends(study: Study) -> Answer:
    frame = frame_of(study)
    calm = np.flatnonzero(~frame.in_spike & (frame.posts > 0))
    time = np.full(len(frame.posts), np.nan)
    time[calm] = calm
    tests = tests_against(study, time)
    early, _, late = np.array_split(calm, 3)
    groups = {"First third": early, "Last third": late}
    table, drawing = _compared(study, tests, groups, ("▲ rising", "▼ falling", "no trend"))
    moves = directions(all_series(study), tests, ("rises", "falls"))
    finding = f"Over the long term, {moves}." if moves else "No measure shows a long-term trend."
    return Answer(table, drawing, finding, f"{counted(len(calm), frame.unit)} outside spikes")
