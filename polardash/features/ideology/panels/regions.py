"""Where the groups are: a tile map of the US states, and ranked bars for any region column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.palette import COLORS, NEUTRAL, translucent
from polardash.charts.plots import Chart, Figure, axis, guide, hover, plain
from polardash.charts.wording import counted, percent
from polardash.core.dataset import NONE
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selection import ATTRIBUTE_PREFIX
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.ideology.authors import selected_authors
from polardash.features.ideology.region_stages import gazetteer, us_states
from polardash.features.ideology.stages import ideology_groups, ideology_scores
from polardash.features.ideology.titles import group_tone, pole_name, pole_phrase

FEW_ACCOUNTS = 30
_US_STATES = "US states"
_REGION_WORDS = ("region", "country", "state", "province", "land", "county", "district", "city")
_MOST_REGIONS, _MOST_BARS = 1000, 16


@dataclass(frozen=True)
class _Trait:
    """What is counted per region: the accounts that have it, of those for which it is known."""

    choice: Choice
    phrase: str
    tone: str
    has: np.ndarray
    known: np.ndarray


@per_view
def _trait(study: Study) -> _Trait:
    dimensions, groups = study.get(ideology_scores), study.optional(ideology_groups)
    poles = {name: 1 if name == "political" else -1 for name in dimensions if dimensions[name].used}
    if not poles:
        raise Unavailable("No method predicts ideology better than the baseline here.")
    options = {name: pole_name(name, pole) for name, pole in poles.items()}
    if groups and len(groups.names) > 3:
        options |= dict(zip(groups.slugs[1:], groups.names[1:], strict=True))
    choice = Choice("share_of", "Share", options)
    chosen, selected = choice.of(study), study.scope.authors
    selected_authors(study)
    if chosen in poles:
        score, tone = poles[chosen] * dimensions[chosen].score, group_tone(options[chosen])
        return _Trait(
            choice, pole_phrase(chosen, poles[chosen]), tone, score > 0, selected & ~np.isnan(score)
        )
    assert groups is not None
    phrase, has = (
        f"in the {options[chosen].lower()} group",
        groups.group == groups.slugs.index(chosen),
    )
    return _Trait(choice, phrase, group_tone(options[chosen]), has, selected & (groups.group > 0))


def _shares(study: Study, region: np.ndarray, names: list[str]) -> pd.DataFrame:
    """The regions that have accounts, by their number, with the trait's and each group's share."""
    trait, groups = _trait(study), study.optional(ideology_groups)
    rows = np.flatnonzero(trait.known & (region != NONE))
    if not len(rows):
        raise Unavailable("None of the selected accounts has both a score and a region.")
    region = region[rows].astype(np.int64)
    known, having = (
        np.bincount(region, minlength=len(names)),
        np.bincount(region, trait.has[rows], len(names)),
    )
    if known.max() < study.smallest_group:
        raise Unavailable(
            f"No region has the {study.smallest_group} accounts that anonymity needs."
        )
    table = {"region": names, "accounts": known, "share": having / np.maximum(known, 1)}
    table["few_accounts"] = known < FEW_ACCOUNTS
    if groups:
        cell = region * len(groups.names) + groups.group[rows]
        members = np.bincount(cell, minlength=len(names) * len(groups.names)).reshape(
            len(names), -1
        )[:, 1:]
        grouped = members.sum(axis=1, keepdims=True)
        table |= dict(
            zip(groups.names[1:], (members / np.where(grouped, grouped, np.nan)).T, strict=True)
        )
    return pd.DataFrame(table)[known >= study.smallest_group]


def _finding(table: pd.DataFrame, phrase: str, noun: str) -> str:
    sure = table[~table.few_accounts].sort_values("share", kind="stable")
    if sure.empty:
        return f"No {noun} has {FEW_ACCOUNTS} accounts, so all these shares are rough."
    low, high = sure.iloc[0], sure.iloc[-1]
    if low.share == high.share:
        return f"In {high.region}, {percent(high.share)} of accounts are {phrase}."
    larger = f"Among {noun}s with enough accounts, " if len(sure) < len(table) else ""
    return wording.sentence(
        f"{larger}{percent(high.share)} are {phrase} in {high.region}, against "
        f"{percent(low.share)} in {low.region}."
    )


def _offered(*choices: Choice) -> tuple[Choice, ...]:
    return tuple(choice for choice in choices if len(choice.options) > 1)


def _notes(table: pd.DataFrame, phrase: str) -> Figure:
    return hover(
        [
            f"{row.region}\n{percent(row.share)} of {counted(row.accounts, 'account')} {phrase}"
            + ("\nToo few to rely on" if row.few_accounts else "")
            for row in table.itertuples()
        ]
    )


@panel(
    "By US state",
    "Each tile is a state, shaded by the chosen percentage of its accounts. These are "
    "accounts in this "
    f"conversation, not a sample of residents. A state with fewer than {FEW_ACCOUNTS} is starred "
    "and pale. States come from a “state” column or from profile locations such as "
    "“Austin, TX”; a place that could be in two states, or abroad, stays unknown.",
)
def state_map(study: Study) -> Answer:
    trait, found, states = _trait(study), study.get(us_states), gazetteer().states
    table = _shares(study, found.state, [state.name for state in states])
    sure = table[~table.few_accounts]
    scale = [[0, translucent(COLORS[trait.tone], 0.06)], [1, translucent(COLORS[trait.tone], 0.75)]]
    limits = 0.0, max(sure.share.max() if len(sure) else 1, 0.01)
    if trait.choice.of(study) == "political":
        left, right = (translucent(COLORS[tone], 0.75) for tone in ("left", "right"))
        reach = max((sure.share - 0.5).abs().max() if len(sure) else 0.5, 0.1)
        scale, limits = (
            [[0, left], [0.5, translucent(NEUTRAL, 0.1)], [1, right]],
            (0.5 - reach, 0.5 + reach),
        )

    def tiles(values: dict[int, float]) -> Figure:
        z = np.full((8, 11), None)
        for place, value in values.items():
            z[states[place].row, states[place].column] = value
        return {"type": "heatmap", "z": z.tolist(), "xgap": 3, "ygap": 3, "hoverinfo": "skip"}

    unshaded = tiles({place: 0 for place in range(len(states)) if place not in table.index})
    unshaded |= {
        "colorscale": [[at, translucent(NEUTRAL, 0.1)] for at in (0, 1)],
        "showscale": False,
    }
    key = {
        "orientation": "h",
        "thickness": 8,
        "len": 0.45,
        "y": 0,
        "yanchor": "top",
        "x": 0.5,
        "outlinewidth": 0,
        "tickformat": ".0%",
        "tickangle": 0,
        "nticks": 4,
    }
    shades = {"colorscale": scale, "zmin": limits[0], "zmax": limits[1], "colorbar": key}
    rough = tiles(table.share[table.few_accounts].to_dict()) | shades
    rough |= {"opacity": 0.3, "showscale": sure.empty}

    def labels(places: list[int], text: list[str]) -> Figure:
        x, y = [states[n].column for n in places], [states[n].row for n in places]
        return {
            "type": "scatter",
            "mode": "text",
            "x": x,
            "y": y,
            "text": text,
            "textfont": {"size": 10},
        }

    absent = [place for place in range(len(states)) if place not in table.index]
    figures = [
        f"<b>{states[row.Index].code}</b>{'*' * row.few_accounts}<br>{100 * row.share:.0f}"
        for row in table.itertuples()
    ]
    traces = [
        unshaded,
        *([rough] if len(sure) < len(table) else []),
        *([tiles(sure.share.to_dict()) | shades] if len(sure) else []),
        labels(absent, [states[n].code for n in absent]) | {"hoverinfo": "skip", "opacity": 0.45},
        labels(table.index.tolist(), figures) | _notes(table, trait.phrase),
    ]
    layout = {
        "xaxis": axis(visible=False, range=[-0.5, 10.5], constrain="domain"),
        "yaxis": axis(visible=False, range=[7.5, -0.5], scaleanchor="x", constrain="domain"),
        "margin": {"l": 0, "r": 0, "t": 10, "b": 44},
        "showlegend": False,
    }
    basis = f"{counted(table.accounts.sum(), 'account')}, placed by {wording.quoted(found.columns)}"
    if table.few_accounts.any():
        basis += f" · * fewer than {FEW_ACCOUNTS}"
    basis += wording.without_small(study.smallest_group)
    finding = _finding(table, trait.phrase, "state")
    return Answer(
        table.reset_index(drop=True),
        Chart(traces, layout, 400),
        finding,
        basis,
        _offered(trait.choice),
    )


@panel(
    "By region",
    "The regions with the highest and the lowest share, by any column of the accounts table. The "
    f"dotted line is the share over all of them. Regions with fewer than {FEW_ACCOUNTS} "
    "accounts are starred and pale, and are drawn only where there is room. The CSV has every "
    "region, with each group's share.",
)
def region_ranking(study: Study) -> Answer:
    trait, choice = _trait(study), _region_columns(study)
    if (column := choice.of(study)) == _US_STATES:
        region, names = study.get(us_states).state, [state.name for state in gazetteer().states]
    else:
        values = study.data.attributes[column]
        region, names = values.indices.fill_null(NONE).to_numpy(), values.dictionary.to_pylist()
    table = _shares(study, region, names).sort_values(["share", "region"], ascending=[False, True])
    room = max(_MOST_BARS, int((~table.few_accounts).sum()))
    shown = table[table.index.isin(table.nlargest(room, "accounts").index)]
    rows = np.arange(len(shown), dtype=float)
    if len(shown) > _MOST_BARS:
        shown = shown.iloc[np.r_[: _MOST_BARS // 2, -_MOST_BARS // 2 : 0]]
        rows = rows[:_MOST_BARS] + 0.7 * (rows[:_MOST_BARS] >= _MOST_BARS // 2)
    trace = {
        "type": "bar",
        "orientation": "h",
        "y": rows.tolist(),
        "x": shown.share.tolist(),
        "marker": {
            "color": COLORS[trait.tone],
            "opacity": np.where(shown.few_accounts, 0.35, 1).tolist(),
        },
        **_notes(shown, trait.phrase),
    }
    if column != _US_STATES:
        trace["customdata"] = [
            study.selection.link(**{ATTRIBUTE_PREFIX + column: n}) for n in shown.region
        ]
    ticks = [
        plain(row.region[:24]) + ("*" if row.few_accounts else "") for row in shown.itertuples()
    ]
    label = plain(trait.choice.options[trait.choice.of(study)])
    overall = float(np.average(table.share, weights=table.accounts))
    layout = {
        "xaxis": axis(f"{label}, share of accounts", tickformat="~%", rangemode="tozero"),
        "yaxis": axis(tickvals=rows.tolist(), ticktext=ticks, autorange="reversed", showgrid=False),
        "shapes": [guide(overall, label="All")],
    }
    basis = (
        f"{len(shown)} of {counted(len(table), 'region')} · "
        f"{counted(table.accounts.sum(), 'account')}"
    )
    if shown.few_accounts.any():
        basis += f" · * fewer than {FEW_ACCOUNTS}"
    basis += wording.without_small(study.smallest_group)
    chart = Chart([trace], layout, 90 + 19 * max(len(shown), 4))
    finding = _finding(table, trait.phrase, "region")
    if column == _US_STATES:  # The map beside it names the extremes.
        finding = f"Over all states, {percent(overall)} of accounts are {trait.phrase}."
    return Answer(
        table.reset_index(drop=True), chart, finding, basis, _offered(choice, trait.choice)
    )


def _region_columns(study: Study) -> Choice:
    """Columns that sound like places come first. Names and ids are left out."""
    states, options = study.optional(us_states), {}
    for name, values in study.data.attributes.items():
        filled = len(values) - values.null_count
        if 1 < len(values.dictionary) <= min(_MOST_REGIONS, filled / 2):
            options[name] = wording.sentence(name.replace("_", " "))
    if states:
        options = {_US_STATES: _US_STATES} | {
            n: label for n, label in options.items() if n not in states.columns
        }
    if not options:
        raise Unavailable(
            "This needs a column of regions. Add a table of accounts on the Data page."
        )
    order = sorted(options, key=lambda name: not any(word in name for word in _REGION_WORDS))
    return Choice("region", "Region", {name: options[name] for name in order})
