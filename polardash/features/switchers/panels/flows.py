"""Where accounts went between the periods, as Sankey diagrams."""

import numpy as np
import pandas as pd

from polardash.charts.palette import translucent
from polardash.charts.plots import Chart, plain
from polardash.charts.wording import counted, listing, number, percent
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.side_names import sides_of
from polardash.features.switchers import periods
from polardash.features.switchers.methods.moves import CHANGED, REGROUPED, STAYED
from polardash.features.switchers.stages import community_moves

_FATES = {STAYED: "stayed", REGROUPED: "split or merged", CHANGED: "changed"}
_VERBS = {
    "stayed": "stayed in their community",
    "split or merged": "were in one that split or merged",
    "changed": "moved on their own",
}
_OPACITY = {"stayed": 0.2, "split or merged": 0.4, "unclear": 0.2, "changed": 0.8}


@panel(
    "Flows between the sides",
    "The judged accounts in the first period, on the left, and in the second. An account is mixed "
    "when fewer than two in three of its reposts go to one side. Strong ribbons are those that "
    "changed side; a reversal on too little evidence stays pale.",
    wide=True,
)
def side_flows(study: Study) -> Answer:
    (found, chosen), sides = periods.judged(study), sides_of(study)
    if not chosen.any():
        raise periods.too_few_judged(study)
    before, after = found.sides.compress(chosen, axis=0).T + 1
    fate = np.select([found.switched.compress(chosen), before == after], [0, 1], 2)
    flows = _tally(before, after, fate, ["changed", "stayed", "unclear"])
    legend = [(sides.name(pole) or "Mixed", sides.color(pole)) for pole in (-1, 0, 1)]
    names = np.array([name for name, _ in legend])
    table = flows.assign(**{end: names[flows[end]] for end in ("from", "to")})
    kept = np.mean((before == after) & (before != 1))
    finding = f"{percent(kept)} were clearly on the same side in both periods."
    return Answer(
        table, _sankey(study, flows, legend, 300), finding, counted(chosen.sum(), "account")
    )


@panel(
    "Flows between communities",
    "Each period's communities are those that four of five runs agree on. A community keeps its "
    "name and colour if enough of its members are together again. Only accounts with two in three "
    "of their ties inside their community, in both periods, are shown. Strong ribbons changed "
    "community. When a third of a community moves as one, that is a split or merge instead.",
    wide=True,
)
def community_flows(study: Study) -> Answer:
    place, legend = periods.community_colors(study)
    found, names = periods.in_periods(study).get(community_moves), periods.community_names(study)
    if not len(rows := periods.firmly_placed(study)):
        raise Unavailable(periods.NONE_PLACED)
    before, after = found.moves.label[:, rows]
    fate, fates = found.moves.fate[rows], ["", *_FATES.values()]
    table = _tally(before, after, fate, fates)
    table = table.assign(from_name=names[table["from"]], to_name=names[table["to"]])
    parts = [
        f"{percent(share)} {verb}"
        for name, verb in _VERBS.items()
        if (share := table.accounts[table.fate == name].sum() / len(rows))
    ]
    finding = f"{listing(parts)}."
    chart = _sankey(study, _tally(place[before], place[after], fate, fates), legend, 460)
    return Answer(
        table, chart, finding, f"{counted(len(rows), 'account')} firmly placed in both periods"
    )


def _tally(
    before: np.ndarray, after: np.ndarray, fate: np.ndarray, fates: list[str]
) -> pd.DataFrame:
    shape = (int(before.max()) + 1, int(after.max()) + 1, len(fates))
    cells, count = np.unique(np.ravel_multi_index((before, after, fate), shape), return_counts=True)
    before, after, fate = np.unravel_index(cells, shape)
    flows = pd.DataFrame(
        {"from": before, "to": after, "fate": np.array(fates)[fate], "accounts": count}
    )
    return flows.sort_values(["from", "to", "fate"], ignore_index=True)


def _sankey(study: Study, flows: pd.DataFrame, legend: list[tuple[str, str]], height: int) -> Chart:
    """`from` and `to` are places in the legend, whose order both columns keep."""
    columns = [flows.groupby(end).accounts.sum() for end in ("from", "to")]
    gap = 0.035
    room = 1 - gap * (max(map(len, columns)) - 1)
    centres = [
        room * (size.cumsum() - size / 2) / size.sum() + gap * np.arange(len(size))
        for size in columns
    ]
    nodes = [(place, count) for size in columns for place, count in size.items()]
    node = {
        "label": [f"{plain(legend[place][0])} · {number(count)}" for place, count in nodes],
        "color": [legend[place][1] for place, _ in nodes],
        "x": [x for x, size in zip((0.001, 0.999), columns, strict=True) for _ in size],
        "y": np.concatenate(centres).tolist(),
        "pad": gap * (height - 40),
        "thickness": 14,
        "line": {"width": 0},
        "hoverinfo": "skip",
    }
    ends = list(zip(flows["from"], flows["to"], flows.fate, flows.accounts, strict=True))
    link = {
        "source": columns[0].index.get_indexer(flows["from"]).tolist(),
        "target": (len(columns[0]) + columns[1].index.get_indexer(flows["to"])).tolist(),
        "value": flows.accounts.tolist(),
        "color": [translucent(legend[start][1], _OPACITY[fate]) for start, _, fate, _ in ends],
        "label": [
            f"{plain(legend[a][0])} → {plain(legend[b][0])}<br>{counted(n, 'account')}: {fate}"
            for a, b, fate, n in ends
        ],
        "hovertemplate": "%{label}<extra></extra>",
    }
    headings = [
        {"text": text, "x": x, "xanchor": anchor, "y": 1, "yanchor": "bottom", "yshift": 4}
        | {"xref": "paper", "yref": "paper", "showarrow": False}
        for text, x, anchor in zip(periods.spelled(study), (0, 1), ("left", "right"), strict=True)
    ]
    trace = {"type": "sankey", "arrangement": "fixed", "node": node, "link": link}
    return Chart(
        [trace], {"annotations": headings, "margin": {"l": 8, "r": 8, "t": 28, "b": 12}}, height
    )
