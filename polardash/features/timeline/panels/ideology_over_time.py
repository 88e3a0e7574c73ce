"""Rao et al.'s dynamics: the groups' shares over time, and how far accounts' scores drift."""

import numpy as np

from polardash.charts.palette import COLORS, translucent
from polardash.charts.plots import Chart, axis, multiples
from polardash.charts.wording import counted, decimal, percent, sentence
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.ideology.stages import ideology_groups
from polardash.features.ideology.titles import group_tone, spoken
from polardash.features.timeline import series
from polardash.features.timeline.calendar import Calendar
from polardash.features.timeline.methods.association import FALSE_DISCOVERIES, association
from polardash.features.timeline.methods.structure import FEWEST_CASES
from polardash.features.timeline.span import time_span
from polardash.features.timeline.stages import window_drift
from polardash.features.timeline.volume import shown_calendar, visits
from polardash.methods.counting import occurrences
from polardash.methods.significance import discoveries


@panel(
    "Ideology groups over time",
    "Of the accounts that posted in each window and have an ideology group, the share in each. An "
    "account keeps one group throughout, so this shows who turns up, not who changes their mind. "
    f"Windows with fewer than {FEWEST_CASES} such accounts are left empty.",
    wide=True,
)
def groups_over_time(study: Study) -> Answer:
    calendar, groups = shown_calendar(study), study.get(ideology_groups)
    window, author = visits(study, calendar)
    cell = window * len(groups.names) + groups.group[author]
    counts = occurrences(cell, len(calendar.windows) * len(groups.names))
    counts = counts.reshape(len(calendar.windows), -1)[:, 1:]
    members = np.bincount(groups.group.compress(study.scope.authors), minlength=len(groups.names))[
        1:
    ]
    total = counts.sum(axis=1)
    shares = counts.T / np.where(total >= FEWEST_CASES, total, np.nan)
    named = {
        name: values
        for name, values, size in zip(groups.names[1:], shares, members, strict=True)
        if size >= study.smallest_group
    }
    if np.isnan(shares).all() or not named:
        raise Unavailable(
            f"No {calendar.unit} has {FEWEST_CASES} active accounts with an ideology group."
        )
    order = sorted(named, key=lambda name: ("left", "measure", "right").index(group_tone(name)))
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": calendar.x,
            "y": series.rounded(named[name]),
            "marker": {"color": _group_color(name), "line": {"width": 0}},
            "hovertemplate": "%{x}<br>%{fullData.name}: %{y:.1%}<extra></extra>",
        }
        for name in order
    ]
    layout = {
        "barmode": "stack",
        "bargap": 0,
        "xaxis": calendar.axis(),
        "yaxis": axis("Share of active accounts", tickformat=".0%", range=[0, 1]),
    }
    table = calendar.table({"accounts": total} | named)
    basis = f"{counted(members.sum(), 'account')} with a group"
    return Answer(table, Chart(traces, layout, 320), _shift(named), basis)


def _group_color(name: str) -> str:
    pale = name.lower().startswith(("anti", "hardline"))
    return translucent(COLORS[group_tone(name)], 0.5 if pale else 1)


def _shift(shares: dict[str, np.ndarray]) -> str:
    """The group with the clearest trend, or else the largest."""
    tests = [association(values, np.arange(len(values))) for values in shares.values()]
    p = np.array([test.p for test in tests])
    if discoveries(p, FALSE_DISCOVERIES).any():
        name = list(shares)[np.nanargmin(p)]
        early, _, late = np.array_split(shares[name][~np.isnan(shares[name])], 3)
        return (
            f"The {name.lower()} group went from {percent(early.mean())} of active accounts in the "
            f"first third to {percent(late.mean())} in the last."
        )
    name = max(shares, key=lambda name: series.typical(shares[name]))
    trend = "" if np.isnan(p).all() else ", and no group's share has a trend"
    return (
        f"The {name.lower()} group is the largest, at "
        f"{percent(series.typical(shares[name]))}{trend}."
    )


@panel(
    "Score drift",
    "How far an account's mean rating of its links moves from one window to the next, on average. "
    "A cumulative score takes in all links so far, so it settles whatever people do. The score per "
    "window jumps about because it rests on few links. Grey shows both with each account's links "
    "shuffled in time: only drift above it is a change of mind.",
    wide=True,
    obeys_filter=False,
)
def score_drift(study: Study) -> Answer:
    time_span(study.data)
    found = study.get(window_drift)
    choice = Choice(
        "drift", "Dimension", {name: sentence(spoken(name)) for name in found.dimensions}
    )
    name, calendar = choice.of(study), Calendar(study, found.windows)
    drift, unit = found.dimensions[name], found.windows.unit
    steps = np.flatnonzero(~np.isnan(drift.per_window[0]))
    if not len(steps):
        raise Unavailable(
            f"Too few accounts share rated links in two {unit}s in a row. Choose longer windows."
        )
    bands = {
        "per_window": series.null_band(drift.per_window[0], drift.per_window[1:]),
        "cumulative": series.null_band(drift.cumulative[0], drift.cumulative[1:]),
    }
    plots = [
        Chart(
            [
                series.band_trace(calendar, band.clip(lower=0), "Shuffled"),
                series.line(
                    calendar, "Observed", band.observed.to_numpy(), lambda v: decimal(v, 3)
                ),
            ],
            {
                "xaxis": calendar.axis(nticks=5),
                "yaxis": axis("Mean change in score", rangemode="tozero"),
            },
        )
        for band in bands.values()
    ]
    observed, *shuffles = np.average(
        drift.per_window[:, steps], axis=1, weights=drift.accounts[steps]
    )
    overall = series.null_band(np.array([observed]), np.array([shuffles]).T).iloc[0]
    beyond = "more than" if observed > overall.null_high + 1e-9 else "no more than"
    finding = (
        f"The {spoken(name)} leaning of the links that accounts share shifts from {unit} to "
        f"{unit}, {beyond} chance would give."
    )
    columns = {
        f"{kind}_{part}".removesuffix("_observed"): band[part]
        for kind, band in bands.items()
        for part in band
    }
    table = calendar.table({"accounts": drift.accounts} | columns)
    chart = multiples([f"<b>Per {unit}</b>", "<b>Cumulative</b>"], plots, 240)
    basis = (
        f"{decimal(observed, 3)} a step, against {decimal(overall.null_mean, 3)} by chance · "
        f"{counted(round(drift.accounts[steps].mean()), 'account')} per step · grey: time shuffled"
    )
    return Answer(table, chart, finding, basis, (choice,) if len(choice.options) > 1 else ())
