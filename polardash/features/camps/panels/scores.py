"""Where accounts stand, and what says so."""

from dataclasses import replace

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.palette import COLORS, POLES, Sides
from polardash.charts.plots import Chart, Figure, axis, guide, hover, multiples, plain
from polardash.charts.wording import counted, percent
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_names import camps_of, in_words
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.evidence_notes import evidence_sentence
from polardash.features.camps.methods.sides import Source, agreement
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.source_stages import follow_scores
from polardash.features.camps.stages import Scores, scores

_BINS_PER_SIDE = 20
_LOADINGS_PER_END = 8


def _source_title(source: Source) -> str:
    return wording.sentence(wording.SOURCES.get(source.name, source.name).removeprefix("the "))


def _naming(found: Scores) -> str:
    if found.anchored:
        return f"Left and Right are named by {found.anchor}"
    return "nothing in the data says which side is Left or Right"


@panel(
    "Distributions of scores",
    "Each account has a score from every source that speaks of it, and the combined score weighs "
    "these by reliability. Its sign is the account's side. Scores from the network form two humps "
    "by construction, so look to follows and links for the shape of opinion. For follows, zero is "
    "the average follower, not the political centre.",
    wide=True,
)
def score_distribution(study: Study) -> Answer:
    found, rows = study.get(scores), selected_accounts(study)
    combined = Source("combined", found.score, found.anchored)
    sources = [combined, *found.sources] if len(found.sources) > 1 else found.sources
    values = found.score[rows][np.abs(found.score[rows]) > 0]
    if not len(values):
        raise Unavailable("No account in this selection has a score.")
    tables = [_histogram(source, rows) for source in sources]
    plots = [
        Chart(
            _histogram_bars(table, sides),
            {
                "xaxis": axis(sides.axis("score"), showgrid=False),
                "yaxis": axis("Accounts"),
                "shapes": [guide(0)],
            },
        )
        for source, table in zip(sources, tables, strict=True)
        for sides in [sides_of(study, source)]
    ]
    titles = [
        f"<b>{_source_title(source)}</b>  {counted(table.accounts.sum(), 'account')}"
        for source, table in zip(sources, tables, strict=True)
    ]
    sides, share = sides_of(study), np.mean(values < 0)
    finding = (
        f"{percent(share)} of accounts are on {sides.phrase(-1)} "
        f"and {percent(1 - share)} on {sides.phrase(1)}."
    )
    if by_camp := camps_of(study).count > 2:
        plots[0] = Chart(_bars_by_camp(study, rows), plots[0].layout)
        finding = _camps_and_divide(study, rows)
    finding = f"{finding} {found.anchor_problem}".strip()
    basis = f"{counted(len(values), 'account')} with a score · {_naming(found)}"
    chart = multiples(titles, plots)
    if by_camp:
        legend = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"}
        stacked = {"barmode": "stack", "showlegend": True, "legend": legend}
        chart = replace(chart, layout=chart.layout | stacked, height=chart.height + 30)
    return Answer(pd.concat(tables, ignore_index=True), chart, finding, basis)


def _camps_and_divide(study: Study, rows: np.ndarray) -> str:
    found, names = study.get(account_camps), camps_of(study).names
    sizes = np.bincount(found.camp[rows], minlength=len(names))
    shares = sizes / max(sizes[1:].sum(), 1)
    one, other = (
        wording.listing(
            [f"{names[n]} ({percent(shares[n])})" for n in np.flatnonzero(found.side == pole)]
        )
        for pole in POLES
    )
    divide = f"The main divide sets {one} against {other}." if one and other else f"{one}{other}."
    return f"There are {in_words(found.count)} camps. {divide}"


def _bars_by_camp(study: Study, rows: np.ndarray) -> list[Figure]:
    camp, camps = study.get(account_camps).camp[rows], camps_of(study)
    combined, bars = Source("combined", study.get(scores).score), []
    for number, (name, tone) in enumerate(zip(camps.names, camps.tones, strict=True)):
        table, name = _histogram(combined, rows[camp == number]), name or "No camp"
        labels = [f"{name}: {counted(count, 'account')}" for count in table.accounts]
        look = {"name": plain(name), "marker": {"color": COLORS[tone]}, "showlegend": True}
        if table.accounts.any():
            bars.append(_histogram_bars(table, sides_of(study))[0] | look | hover(labels))
    return bars


def _histogram(source: Source, rows: np.ndarray) -> pd.DataFrame:
    reach, values = max(np.nanmax(np.abs(source.values)), 1), source.values[rows]
    counts, edges = np.histogram(values[np.abs(values) > 0], 2 * _BINS_PER_SIDE, (-reach, reach))
    edges = edges.round(6)
    return pd.DataFrame(
        {"source": source.name, "low": edges[:-1], "high": edges[1:], "accounts": counts}
    )


def _histogram_bars(table: pd.DataFrame, sides: Sides) -> list[Figure]:
    centres = ((table.low + table.high) / 2).tolist()
    labels = [
        f"{wording.signed(low)} to {wording.signed(high)}\n{counted(count, 'account')}"
        for low, high, count in zip(table.low, table.high, table.accounts, strict=True)
    ]
    marker = {"color": [sides.color(centre) for centre in centres]}
    return [
        {
            "type": "bar",
            "x": centres,
            "y": table.accounts.tolist(),
            "marker": marker,
            "showlegend": False,
            **hover(labels),
        }
    ]


@panel(
    "Where the scores come from",
    "Coverage is the share of accounts that a source speaks of. Agreement is how often it puts an "
    "account on the same side as the network does. A source's weight is the log-odds that it is "
    "right, and a source that measures some other divide has none. Links count from three on.",
)
def score_sources(study: Study) -> Answer:
    found, rows = study.get(scores), selected_accounts(study)
    reference = found.source("network") or found.sources[0]
    records = []
    for source in found.sources:
        values = source.values[rows]
        share, _ = agreement(values, reference.values[rows])
        covered = np.count_nonzero(~np.isnan(values))
        share = np.nan if source is reference else share
        records.append((_source_title(source), covered, covered / len(rows), share, source.weight))
    table = pd.DataFrame(records, columns=["source", "accounts", "coverage", "agreement", "weight"])
    columns = [
        text_column("source", "Source"),
        Column("accounts", "Accounts"),
        Column("coverage", "Coverage", lambda share: Cell(percent(share), bar=share)),
        Column("agreement", "Agreement", percent),
        Column("weight", "Weight", lambda weight: f"{weight:.1f}" if weight else "not used"),
    ]
    compared = table.dropna()
    if len(compared):
        parts = [
            f"{row.source.lower()} for {percent(row.agreement)}" for row in compared.itertuples()
        ]
        finding = (
            f"{wording.sentence(wording.SOURCES[reference.name])} agrees with "
            f"{wording.listing(parts)} of accounts."
        )
    else:
        finding = f"{evidence_sentence(study)} Follows or rated domains would check them."
    return Answer(table, grid(table, columns), finding, counted(len(rows), "account"))


@panel(
    "What following an account says",
    "The loading is how far following this account moves a score. A short list of outlets is "
    "scored by the first principal component, as in Tien et al. A general follow list is scored by "
    "correspondence analysis, which is not misled by how many accounts someone follows; the chart "
    "then shows the most telling of the widely followed.",
    obeys_filter=False,
)
def loadings(study: Study) -> Answer:
    study.get(follow_scores)
    found = study.get(scores)
    follows, source = found.follows, found.source("follows")
    assert follows and source
    sides, order = sides_of(study, source), np.argsort(follows.loadings, kind="stable")
    table = pd.DataFrame(
        {
            "account": study.data.names(follows.followed[order]),
            "loading": follows.loadings[order],
            "followers": follows.followers[order],
        }
    )
    shown = table
    if len(table) > 2 * _LOADINGS_PER_END:
        shown = table.nlargest(max(2 * _LOADINGS_PER_END, min(len(table) // 2, 300)), "followers")
        shown = shown.sort_values("loading", kind="stable")
        shown = pd.concat([shown.head(_LOADINGS_PER_END), shown.tail(_LOADINGS_PER_END)])
    trace = {
        "type": "bar",
        "orientation": "h",
        "y": [plain(name) for name in shown.account],
        "x": shown.loading.tolist(),
        "marker": {"color": [sides.color(value) for value in shown.loading]},
        "customdata": [study.selection.link("account", account=name) for name in shown.account],
        **hover(
            [
                f"{r.account}: {wording.signed(r.loading)}\n{counted(r.followers, 'follower')} here"
                for r in shown.itertuples()
            ]
        ),
    }
    layout = {
        "xaxis": axis(sides.axis("loading")),
        "yaxis": axis(type="category", autorange="reversed", dtick=1, showgrid=False),
        "margin": {"l": 8, "r": 12, "t": 4, "b": 8},
    }
    ends = [(shown.account.iloc[end], shown.loading.iloc[end]) for end in (0, -1)]
    marks = [f"{name} marks {sides.phrase(value)}" for name, value in ends if value]
    finding = f"Following {' and following '.join(dict.fromkeys(marks))}."
    basis = (
        f"{follows.method} of {counted(source.covered.sum(), 'follower')} and "
        f"{len(table):,} followed"
    )
    return Answer(table, Chart([trace], layout, 70 + 20 * len(shown)), finding, basis)
