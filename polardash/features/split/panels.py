"""One signal against another, or against time."""

from contextlib import suppress

import numpy as np
import pandas as pd

from polardash.charts.palette import CATEGORIES, COLORS, MEASURE
from polardash.charts.plots import Chart, Figure, axis, hover, plain
from polardash.charts.wording import counted, percent, sentence, shortened, without_small
from polardash.core.columns import all_signals
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selected import selected_accounts, selected_posts
from polardash.core.selection import POST_PREFIX
from polardash.core.signal import Category, Signal
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.split.bins import Bin, Binned, Rows, authors_per_bin, by_signal, by_time

TIME = "time"
_MOST_BARS, _FEWEST_TO_COMPARE, _FEW_VALUES = 15, 20, 12
# The table, the chart and the finding.
_Result = tuple[pd.DataFrame, Chart, str]


@panel(
    "One thing by another",
    "Choose what to show and what to split it by: sides, communities, topics, any column of your "
    "own files, or time. Categories are shown as shares, and numbers as means. It counts accounts "
    "where both describe accounts, and posts otherwise, leaving out those with an empty cell. "
    "These are plain counts of this data, not tests. Click a bar to read its posts.",
    wide=True,
)
def split_by(study: Study) -> Answer:
    signals = {one.name: one for one in all_signals(study.data) if _is_offered(study, one)}
    show = _choice("show", "Show", signals, _first_telling(study, signals), {})
    shown = signals[show.of(study)]
    others = {name: one for name, one in signals.items() if one is not shown}
    times = {TIME: "Time"} if study.data.time_span else {}
    grouping = _first_filled(study, others, ("camp", "side", "community"))
    by = _choice("by", "Split by", others, grouping, times)
    splitting = others.get(by.of(study))

    are_posts = not (shown.level == "account" and splitting and splitting.level == "account")
    rows = Rows(study, selected_posts(study) if are_posts else selected_accounts(study), are_posts)
    groups = by_signal(rows, splitting, _MOST_BARS) if splitting else by_time(rows)
    by_title = by.options[by.of(study)]
    if isinstance(shown, Category):
        # Topics' shares are of all posts, as on their own page. A blank cell is only unknown.
        values = by_signal(rows, shown, len(CATEGORIES), with_none=shown.level == "text")
        table, chart, finding = _shares(rows, values, groups)
    else:
        table, chart, finding = _means(rows, shown, groups)
    basis = (
        f"{counted(table[f'{rows.noun}s'].sum(), rows.noun)} · {shown.noun} by {by_title.lower()}"
        f"{without_small(study.smallest_group)}"
    )
    return Answer(table, chart, finding, basis, (show, by))


def _is_offered(study: Study, signal: Signal) -> bool:
    return signal.name in map(study.selection.get, ("show", "by")) or signal.offered(study)


def _choice(
    name: str, label: str, signals: dict[str, Signal], first: str, further: dict[str, str]
) -> Choice:
    titles = {key: _title(one, signals) for key, one in signals.items()}
    options = {**({first: ""} if first else further), **titles, **further}
    if not options:
        raise Unavailable("This needs two things to cross, such as sides and topics or times.")
    # What is shown cannot also split it, so choosing one can take the other away.
    return Choice(name, label, options, strict=name == "show")


def _title(signal: Signal, signals: dict[str, Signal]) -> str:
    shared = sum(one.title == signal.title for one in signals.values()) > 1
    return f"{signal.title}, as in your file" if shared and not signal.stage else signal.title


def _first_telling(study: Study, signals: dict[str, Signal]) -> str:
    """A column of the user's posts with a few values, or else topics."""
    for name, one in signals.items():
        is_own = name in (POST_PREFIX + column for column in study.data.post_columns)
        if is_own and isinstance(one, Category) and 2 < len(one.sizes(study)) <= _FEW_VALUES:
            return name
    return _first_filled(study, signals, ("topic", "community"))


def _first_filled(study: Study, signals: dict[str, Signal], names: tuple[str, ...]) -> str:
    for name in names:
        with suppress(Unavailable):
            if name in signals and signals[name].of_level(study).any():
                return name
    return ""


def _counted_groups(rows: Rows, groups: Binned, has_value: np.ndarray) -> np.ndarray:
    """Each row's group, or −1 if it is not counted."""
    place = np.where(has_value, groups.place, -1)
    if rows.study.smallest_group > 1:
        authors = authors_per_bin(rows, place, len(groups.bins))
        place = np.where(np.append(authors, 0)[place] >= rows.study.smallest_group, place, -1)
    if not (place >= 0).any():
        raise Unavailable(f"No selected {rows.noun} has both of these.")
    return place


def _shares(rows: Rows, values: Binned, groups: Binned) -> _Result:
    value = _counted_groups(rows, values, groups.place >= 0)
    group = _counted_groups(rows, groups, value >= 0)
    shape = len(groups.bins), len(values.bins)
    cell = (group * shape[1] + value)[group >= 0]
    counts = np.bincount(cell, minlength=shape[0] * shape[1]).reshape(shape)
    totals = counts.sum(axis=1)
    shares, filled = counts / np.maximum(totals, 1)[:, None], np.flatnonzero(totals)
    cells = [
        (groups.bins[row].label, one.label, counts[row, column], shares[row, column])
        for row in filled
        for column, one in enumerate(values.bins)
        if counts[row, column]
    ]
    traces = [
        _bars(
            rows,
            groups,
            filled,
            shares[:, column],
            [
                f"{one.label}: {percent(share)}, {counted(count, rows.noun)}"
                for share, count in zip(shares[:, column], counts[:, column], strict=True)
            ],
            one,
        )
        for column, one in enumerate(values.bins)
        if counts[:, column].any()
    ]
    compared = _comparable(groups, totals)
    named = [column for column, one in enumerate(values.bins) if one.filter]
    finding = f"{sentence(counted(totals.sum(), rows.noun))} can be split this way."
    if len(compared) > 1 and named:
        column = max(named, key=lambda column: np.ptp(shares[compared, column]))
        ends = _extremes(groups, compared, shares[:, column])
        (most, high), (least, low) = ends
        finding = (
            f"Of those shown, “{values.bins[column].label}” differs most: {percent(high)} of "
            f"{rows.noun}s for {most}, against {percent(low)} for {least}."
            if percent(high) != percent(low)
            else "The shares are about the same in each group large enough to compare."
        )
    scale = axis(f"Share of {rows.noun}s", tickformat=".0%", range=[0, 1])
    table = pd.DataFrame(cells, columns=["group", "value", f"{rows.noun}s", "share"])
    return table, _chart(groups, filled, traces, scale, legend=True), finding


def _means(rows: Rows, signal: Signal, groups: Binned) -> _Result:
    values = rows.values(signal)
    group = _counted_groups(rows, groups, ~np.isnan(values))
    totals = np.bincount(group[group >= 0], minlength=len(groups.bins))
    means = np.bincount(group[group >= 0], values[group >= 0], len(totals)) / np.maximum(totals, 1)
    filled, compared = np.flatnonzero(totals), _comparable(groups, totals)
    notes = [
        f"Mean {mean:,.3g}, of {counted(count, rows.noun)}"
        for mean, count in zip(means, totals, strict=True)
    ]
    finding = f"{sentence(counted(totals.sum(), rows.noun))} can be split this way."
    if len(compared) > 1:
        ends = [f"{mean:,.3g} for {label}" for label, mean in _extremes(groups, compared, means)]
        finding = f"The mean {signal.noun} is {ends[0]}, against {ends[1]}."
    labels = [groups.bins[row].label for row in filled]
    table = pd.DataFrame({"group": labels, f"{rows.noun}s": totals[filled], "mean": means[filled]})
    trace = _bars(rows, groups, filled, means, notes, Bin(signal.title, {}))
    trace["marker"] = {"color": MEASURE}
    return table, _chart(groups, filled, [trace], axis(f"Mean {signal.noun}"), False), finding


def _comparable(groups: Binned, totals: np.ndarray) -> np.ndarray:
    named = np.array([bool(one.filter) for one in groups.bins])
    return np.flatnonzero(named & (totals >= _FEWEST_TO_COMPARE))


def _extremes(groups: Binned, compared: np.ndarray, values: np.ndarray) -> list[tuple[str, float]]:
    """The groups with the highest and the lowest value."""
    order = compared[np.argsort(-values[compared], kind="stable")]
    return [(f"“{groups.bins[row].label}”", float(values[row])) for row in order[[0, -1]]]


def _bars(
    rows: Rows, groups: Binned, filled: np.ndarray, sizes: np.ndarray, notes: list[str], value: Bin
) -> Figure:
    bins = [groups.bins[row] for row in filled]
    link = rows.study.selection.link
    trace = {
        "type": "bar",
        "name": shortened(value.label, 34),
        "marker": {"color": COLORS[value.tone]},
        "customdata": [link("posts", **{**one.filter, **value.filter}) for one in bins],
        **hover([f"{groups.bins[row].label}\n{notes[row]}" for row in filled]),
    }
    if groups.calendar:
        return trace | {
            "x": [groups.calendar.x[row] for row in filled],
            "y": sizes[filled].tolist(),
        }
    return trace | {"orientation": "h", "x": sizes[filled].tolist(), "y": [*range(len(bins))]}


def _chart(
    groups: Binned, filled: np.ndarray, traces: list[Figure], scale: Figure, legend: bool
) -> Chart:
    layout = {"barmode": "stack", "bargap": 0.2, "showlegend": legend}
    if groups.calendar:
        return Chart(traces, layout | {"xaxis": groups.calendar.axis(), "yaxis": scale}, 420)
    labels = [plain(shortened(groups.bins[row].label, 34)) for row in filled]
    names = axis(
        tickvals=[*range(len(labels))], ticktext=labels, autorange="reversed", showgrid=False
    )
    return Chart(traces, layout | {"xaxis": scale, "yaxis": names}, 190 + 36 * len(labels))
