"""Each window against one fixed pair of sides: over time, and against attention."""

import numpy as np

from polardash.charts.palette import MEASURE, NEUTRAL, translucent
from polardash.charts.plots import Chart, Figure, axis, hover, multiples
from polardash.charts.wording import counted, decimal, number, sentence
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.ties.degrees import tie_noun
from polardash.features.timeline import series
from polardash.features.timeline.measured_windows import Frame, frame_of, measured
from polardash.features.timeline.methods.structure import MOST_TRADED
from polardash.features.timeline.methods.window_controversy import FEWEST_TIES_PER_SIDE
from polardash.features.timeline.panels.effects import directions, tests_against
from polardash.features.timeline.series import Series, typical
from polardash.features.timeline.stages import TIME_SHUFFLES, timeline, window_measures
from polardash.features.timeline.volume import accounts_by_camp
from polardash.methods.significance import Z_95

_ATTENTION_BINS, _FEWEST_IN_BIN = 6, 2


@panel(
    "Controversy over time",
    "The random-walk controversy (with restart) of each window's network, against the same two "
    "sides throughout: 1 means that no walk reaches the other side's top accounts. The grey band "
    "is where it falls when the whole conversation is rewired at random and cut in two afresh. "
    "Only the part above the band shows a divide. Spikes are shaded.",
    wide=True,
)
def controversy_over_time(study: Study) -> Answer:
    frame, band = frame_of(study), series.controversy_band(study)
    judged = band.dropna()
    if judged.empty:
        raise Unavailable(
            f"Controversy needs {FEWEST_TIES_PER_SIDE} {tie_noun(study)} from "
            "each side in "
            "a window. Choose longer windows, or a filter that keeps both sides."
        )
    traces = [
        series.band_trace(frame.calendar, band, "Random networks (95%)"),
        series.line(frame.calendar, "Observed", band.observed.to_numpy(), decimal),
    ]
    layout = {
        "xaxis": frame.calendar.axis(),
        "yaxis": axis("Random-walk controversy", range=[min(judged.observed.min(), 0), 1.03]),
        "shapes": frame.bands,
        "bargap": 0,
    }
    above = int((judged.observed > judged.null_high).sum())
    finding = (
        f"The sides are further apart than chance would leave them in {above:,} of "
        f"{counted(len(judged), frame.unit)}."
    )
    basis = (
        f"controversy averages {decimal(judged.observed.mean())}, against "
        f"{decimal(judged.null_mean.mean())} by chance"
    )
    if thin := len(band) - len(judged):
        basis += f" · {counted(thin, frame.unit)} too thin or incomplete to measure"
    table = frame.calendar.table(band.rename(columns={"observed": "controversy"}).to_dict("series"))
    return Answer(table, Chart(traces, layout, 300), finding, basis)


@panel(
    "Who takes part, and whom they address",
    "Newcomers post for the first time; regulars appear in nine of twelve stretches of the span. "
    "Mixing is the ties between regulars and others over those that random pairs would give. "
    "Concentration is the Gini index of ties received. The difference in words is a Jensen–Shannon "
    "divergence of equal samples of each side's words. Dotted lines are what chance gives: the "
    "posts' times shuffled, or for vocabulary the sides shuffled. Spikes are shaded.",
    wide=True,
)
def measures_over_time(study: Study) -> Answer:
    frame, found = frame_of(study), series.structure_series(study)
    plots = [
        Chart(
            [
                series.chance_line(frame.calendar, one.expected),
                series.line(frame.calendar, one.title, one.values, one.show),
            ],
            {
                "xaxis": frame.calendar.axis(nticks=5, range=frame.calendar.extent),
                "yaxis": _value_axis(one),
                "shapes": frame.bands,
            },
        )
        for one in found
    ]
    whole = measured(study)
    result = whole.get(window_measures)
    basis = [counted(result.core_accounts, "regular"), "dotted: chance"]
    if any(one.name == "vocabulary" for one in found):
        basis.insert(1, f"samples of {number(result.sampled_words)} words")
    if accounts_by_camp(whole).sum() > MOST_TRADED:
        # At its widest, for a share of one half.
        margin = Z_95 * 0.5 / np.sqrt(TIME_SHUFFLES * MOST_TRADED / len(whole.get(timeline)))
        basis[-1] += (
            f", for newcomers and regulars from a sample (about ± {100 * margin:.1f} points)"
        )
    table = frame.calendar.table({one.name: one.values for one in found})
    chart = multiples([f"<b>{one.title}</b>" for one in found], plots, 180)
    first = found[0]
    finding = f"In the average {frame.unit}, {first.phrase} is {first.show(typical(first.values))}."
    return Answer(
        table, chart, finding, " · ".join(basis), all_rows=lambda: series.window_rows(study)
    )


def _value_axis(one: Series) -> Figure:
    return axis(one.unit, nticks=4, **({"tickformat": ".1~%"} if one.is_share else {}))


@panel(
    "Against attention",
    "Each dot is a window, placed by its active accounts; triangles are spikes. The solid line "
    "joins the means of bins, and the dotted line is what chance gives in them. ρ is the rank "
    "correlation. Many measures move with size alone, so a link counts only if it also holds for "
    "the gap between the two lines, and after allowing for the number of tests.",
    wide=True,
)
def measures_by_attention(study: Study) -> Answer:
    frame, found = frame_of(study), series.all_series(study)
    table = tests_against(study, frame.accounts)
    titles = [
        f"<b>{one.title}</b>  ρ {decimal(row.rho, signed=True)}{' ✓' if row.real else ''}"
        for one, row in zip(found, table.itertuples(), strict=True)
    ]
    moves = directions(found, table, ("rises", "falls"))
    finding = (
        f"As more accounts join in, {moves}."
        if moves
        else f"Over all {frame.unit}s, no measure follows attention more than chance explains."
    )
    chart = multiples(titles, [_scatter(frame, one) for one in found], 225)
    return Answer(
        table,
        chart,
        finding,
        counted(len(frame.posts), frame.unit) + (" · ✓ beyond chance" if moves else ""),
    )


def _scatter(frame: Frame, one: Series) -> Chart:
    known = np.flatnonzero(~np.isnan(one.values))
    level = np.log(frame.accounts[known])
    place = np.digitize(level, np.histogram_bin_edges(level, _ATTENTION_BINS)[1:-1])
    bins = [known[place == n] for n in np.flatnonzero(np.bincount(place) >= _FEWEST_IN_BIN)]
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": frame.accounts[rows].tolist(),
            "y": series.rounded(one.values[rows]),
            "marker": marker,
            **hover(
                [f"{sentence(frame.calendar.spelled[r])}: {one.show(one.values[r])}" for r in rows]
            ),
        }
        for rows, marker in (
            (known[~frame.in_spike[known]], {"color": translucent(MEASURE, 0.4), "size": 5}),
            (
                known[frame.in_spike[known]],
                {"color": MEASURE, "size": 8, "symbol": "triangle-up"},
            ),
        )
    ]
    means = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": [frame.accounts[rows].mean() for rows in bins],
            "y": series.rounded(np.array([typical(values[rows]) for rows in bins])),
            "line": style,
            "hoverinfo": "skip",
        }
        for values, style in (
            (one.expected, {"color": NEUTRAL, "width": 1.2, "dash": "dot"}),
            (one.values, {"color": MEASURE, "width": 2}),
        )
    ]
    wide = frame.accounts.max() > 20 * np.median(frame.accounts[frame.accounts > 0])
    across = axis(
        f"Accounts per {frame.unit}",
        showgrid=False,
        tickangle=0,
        **({"type": "log", "dtick": 1} if wide else {"nticks": 5}),
    )
    return Chart(dots + means, {"xaxis": across, "yaxis": _value_axis(one)})
