"""How mixed each community is."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.labels import callouts
from polardash.charts.palette import COLORS, translucent
from polardash.charts.plots import Chart, Figure, axis, click_targets, guide, plain
from polardash.charts.wording import counted, decimal, percent
from polardash.core.grids import top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.features.camps.camp_counts import camp_noun, camps_and_rest, shown_camps
from polardash.features.camps.side_names import sides_of
from polardash.features.communities import evidence, summary
from polardash.features.communities.account_table import account_measure
from polardash.features.communities.inner_ties import sent_by_community
from polardash.features.debates.agreement import agreeing_ties
from polardash.features.ties.degrees import tie_noun

ONE_SIDED = 0.8
_MOST_BUBBLES, _MOST_UNKNOWN, _FEW_ACCOUNTS, _OUTLIERS = 150, 16, 10, 2
# The plot's width in pixels, the largest radius, and the most labels.
_WIDE, _PHONE = (860, 26, 14), (250, 15, 6)
_HEIGHT, _PLOT_HEIGHT = 440, 340


@dataclass(frozen=True)
class _Axis:
    """`values` are in the units of the range, which for a logarithmic axis are powers of ten."""

    values: np.ndarray
    low: float
    high: float
    figure: Figure


@panel(
    "How mixed each community is",
    "Each bubble is a community, in its colour on the Network page, sized by its accounts or under "
    "a filter by its posts. Shannon diversity is 0 when its members are all in one camp, and "
    "highest when they are evenly split. It is unknown unless most members can be placed. Pale "
    "bubbles have under ten accounts. Where there are no camps, the height is the share of a "
    "community's ties that leave it. Click a bubble to open the community.",
    wide=True,
)
def community_diversity(study: Study) -> Answer:
    table = evidence.diversity_table(study)
    if not shown_camps(study):
        return _without_camps(study, table)
    known = table.dropna(subset="diversity")
    unknown = table[table.diversity.isna()][:_MOST_UNKNOWN]
    lean = evidence.mean_scores(study, account_measure(study, "score"))[unknown.community]
    shown = pd.concat([known[:_MOST_BUBBLES], unknown.iloc[np.argsort(lean, kind="stable")]])

    source = evidence.chosen_source(study)
    groups = 2 if source else len(shown_camps(study))
    across = _leaning_axis(study, shown) if groups == 2 else _size_axis(study, shown)
    notes = [
        f"Diversity {decimal(row.diversity)}, from {counted(row.scored, 'account')}"
        if row.diversity >= 0
        else f"Diversity unknown: {row.scored:,} of its accounts can be placed"
        for row in shown.itertuples()
    ]
    up = _diversity_axis(shown, groups)
    chart = _bubbles(study, shown, across, up, notes, [guide(np.log(groups), "y", "Evenly split")])
    drawn = f"{len(shown):,} of " if len(shown) < len(table) else ""
    basis = (
        f"{drawn}{counted(len(table), 'community', 'communities')} · "
        f"{summary.method_note(study)} · {evidence.evidence_note(study)}"
    )
    choice = evidence.evidence_choice(study)
    controls = (choice,) if len(choice.options) > 1 else ()
    # In a debate the communities are those who argue together, so of course they are mixed.
    notable = _mostly_known(table) and study.optional(agreeing_ties) is not None
    return Answer(table, chart, _finding(study, table), basis, controls, notable=notable)


def _mostly_known(table: pd.DataFrame) -> bool:
    return bool(2 * table.accounts[table.diversity.notna()].sum() > table.accounts.sum())


def _finding(study: Study, table: pd.DataFrame) -> str:
    known, source = table.dropna(subset="diversity"), evidence.chosen_source(study)
    if not _mostly_known(table):
        by = f" by {wording.SOURCES[source.name]}" if source else ""
        return (
            f"Only {percent(table.scored.sum() / table.accounts.sum())} of these accounts can be "
            f"placed{by}, too few to say how mixed most communities are."
        )
    measure, noun = summary.size_measure(study), "side" if source else camp_noun(study)
    if not known[measure].sum():
        measure = "accounts"
    share = known[measure][known.majority >= ONE_SIDED].sum() / known[measure].sum()
    return (
        f"{percent(share)} of {'posts come from' if measure == 'posts' else 'accounts are in'} a "
        f"community where at least four in five share one {noun}."
    )


def _without_camps(study: Study, table: pd.DataFrame) -> Answer:
    within, sent = (weight[table.community] for weight in sent_by_community(study))
    table = table.assign(leaving=1 - within / np.where(sent, sent, np.nan))
    shown, noun = table.dropna(subset="leaving")[:_MOST_BUBBLES], tie_noun(study)
    communities = counted(len(table), "community", "communities")
    up = axis(f"Share of its {noun} that leave it", tickformat=".0%")
    chart = _bubbles(
        study,
        shown,
        _size_axis(study, shown),
        _Axis(shown.leaving.to_numpy(), -0.08, 1.05, up),
        [f"{percent(share)} of its {noun} leave it" for share in shown.leaving],
        [],
    )
    finding = f"These accounts belong to {communities}."
    if sent.any():
        finding = (
            f"These accounts belong to {communities}, and {percent(within.sum() / sent.sum())} of "
            f"their {noun} stay within one."
        )
    basis = f"{summary.method_note(study)} · diversity needs camps, and none are established here"
    return Answer(table, chart, finding, basis)


def _leaning_axis(study: Study, shown: pd.DataFrame) -> _Axis:
    """The unknown ones stand in a row of their own, evenly spaced."""
    x, unknown = shown.mean_score.fillna(0).to_numpy(copy=True), shown.diversity.isna().to_numpy()
    reach = 1.2 * max(np.abs(x).max(), 0.1)
    x[unknown] = np.linspace(-reach, reach, unknown.sum() + 2)[1:-1]
    title = sides_of(study, evidence.chosen_source(study)).axis("average leaning")
    return _Axis(x, -reach, reach, axis(title, showgrid=False, showticklabels=not unknown.all()))


def _size_axis(study: Study, shown: pd.DataFrame) -> _Axis:
    measure = summary.size_measure(study)
    x = np.log10(shown[measure].clip(lower=1).to_numpy())
    low, high = x.min(initial=x.max(initial=0)) - 0.15, x.max(initial=0) + 0.25
    steps = (1,) if high - low > 2.5 else (1, 2, 5)
    ticks = [step * 10**power for power in range(int(high) + 1) for step in steps]
    figure = axis(
        f"{measure.capitalize()} (log scale)",
        showgrid=False,
        tickvals=np.log10(ticks).tolist(),
        ticktext=[f"{tick:,}" for tick in ticks],
    )
    return _Axis(x, low, high, figure)


def _diversity_axis(shown: pd.DataFrame, groups: int) -> _Axis:
    even = np.log(groups)
    ticks = {at: f"{at:g}" for at in np.arange(0, even, 0.2 if groups == 2 else 0.5).round(1)}
    row = -0.25 * even
    if shown.diversity.isna().any():
        ticks[row] = "Unknown"
    figure = axis("Shannon diversity", tickvals=list(ticks), ticktext=list(ticks.values()))
    return _Axis(
        shown.diversity.fillna(row).to_numpy(), min(ticks) - 0.16 * even, 1.1 * even, figure
    )


def _bubbles(
    study: Study, shown: pd.DataFrame, x: _Axis, y: _Axis, notes: list[str], shapes: list[Figure]
) -> Chart:
    size = shown[summary.size_measure(study)].to_numpy()
    order = np.lexsort((shown.community, -size))
    rows, at = list(shown.iloc[order].itertuples()), (x.values[order], y.values[order])
    keys = [summary.community_key(study, row.community, row.camp) for row in rows]
    links = [summary.community_link(study, row.community) for row in rows]
    notes = [
        f"{row.community}. {row.name}\n"
        f"{counted(row.accounts, 'account')}, {counted(row.posts, 'post')}\n{notes[place]}"
        for row, place in zip(rows, order, strict=True)
    ]
    names = {key.tone: key.text for key in keys if key.text}
    legend = [
        {"type": "scatter", "mode": "markers", "name": plain(names[camp.tone]), "x": [None]}
        | {"marker": {"color": camp.color, "size": 11}}
        for camp in camps_and_rest(study)
        if camp.tone in names
    ]
    fills = [
        translucent(COLORS[key.tone], 0.6 if row.accounts >= _FEW_ACCOUNTS else 0.22)
        for key, row in zip(keys, rows, strict=True)
    ]
    edges = {"color": [COLORS[key.tone] for key in keys], "width": 1}
    layout = {
        "xaxis": x.figure | {"range": [x.low, x.high]},
        "yaxis": y.figure | {"range": [y.low, y.high]},
        "shapes": shapes,
        "showlegend": bool(legend),
        "hoverdistance": 32,
    }

    sizeable = shown.accounts.to_numpy()[order] >= _FEW_ACCOUNTS
    highest = np.flatnonzero(sizeable)[top(at[1][sizeable], _OUTLIERS)].tolist()

    def drawn(width: int, largest: int, most: int) -> Chart:
        radius = np.maximum(3, largest * np.sqrt(size[order] / max(size.max(initial=0), 1)))
        scale = width / (x.high - x.low), _PLOT_HEIGHT / (y.high - y.low)
        marker = {"size": (2 * radius).tolist(), "color": fills, "opacity": 1, "line": edges}
        circles = {"type": "scatter", "mode": "markers", "x": at[0].tolist(), "y": at[1].tolist()}
        circles |= {"marker": marker, "hoverinfo": "skip", "showlegend": False, "cliponaxis": False}
        labels = {n: wording.short_name(rows[n].name) for n in (*range(len(rows))[:most], *highest)}
        ranges = (x.low, x.high), (y.low, y.high)
        text = callouts(labels, *at, radius, ranges, (width, _PLOT_HEIGHT))
        traces = [circles, *legend, click_targets(*at, scale, links, notes)]
        return Chart(
            traces, layout | {"annotations": text}, _HEIGHT, largest=float(size.max(initial=0))
        )

    return replace(drawn(*_WIDE), on_a_phone=drawn(*_PHONE))
