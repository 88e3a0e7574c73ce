"""What accounts post, against what reaches them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from polardash.charts.palette import MEASURE, POLES, Sides, translucent
from polardash.charts.plots import Chart, Figure, axis, guide, hover, multiples
from polardash.charts.wording import counted, decimal
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.communities.account_table import account_table
from polardash.features.echo.methods.chambers import Diet
from polardash.features.echo.stages import diets
from polardash.methods.mixing import correlation

_SOURCES = {"follows": "From follows", "reposts": "From reposts (proxy)"}
_MOST_POINTS, _BINS = 900, 30
# Rated links are Left and Right whatever the sides are called.
_LEANINGS = Sides(anchored=True)


@dataclass(frozen=True)
class Selected:
    """The selected accounts that wrote three rated links, with one entry each in the diets."""

    rows: np.ndarray
    production: Diet
    consumption: Diet
    source: Choice
    note: str


@per_view
def delta_choice(study: Study) -> Choice:
    names = study.get(diets).deltas(study.selection.get("consumption"))
    return Choice("delta", "Threshold δ", dict(zip(names, names, strict=True)))


@per_view
def selected(study: Study) -> Selected:
    found = study.get(diets)
    source = Choice(
        "consumption", "Consumption", {name: _SOURCES[name] for name in found.consumption}
    )
    rows = selected_accounts(study)
    rows = rows[~np.isnan(found.production.mean[rows])]
    production, consumption = (
        Diet(d.mean[rows], d.variance[rows])
        for d in (found.production, found.consumed(source.of(study)))
    )
    if np.isnan(consumption.mean).all():
        raise Unavailable("No account in this selection both wrote and received three rated links.")
    note = "consumption from follows"
    if source.of(study) == "reposts":
        note = "consumption by proxy, from the accounts reposted, which overstates the echo"
    if study.scope.narrows_posts:
        note += " · leanings are from all of an account's posts"
    return Selected(rows, production, consumption, source, note)


@panel(
    "Production against consumption",
    "Each dot is an account. Across is the mean leaning of the news links in its own posts, and up "
    "that of the links posted by the accounts it follows; 0 is left and 1 is right. Dots along the "
    "diagonal hear what they say. Beyond the dotted lines, at δ, an account is one-sided: those "
    "that post one side but hear both are the gatekeepers.",
    wide=True,
)
def echo_chamber(study: Study) -> Answer:
    here, sides, delta = selected(study), sides_of(study), float(delta_choice(study).of(study))
    both = np.flatnonzero(~np.isnan(here.consumption.mean))
    x, y = here.production.mean, here.consumption.mean
    shown = np.random.default_rng(0).permutation(both)[:_MOST_POINTS]
    traces: list[Figure] = []
    for pole in (*POLES, 0):
        dots = shown[accounts.side(study)[here.rows[shown]] == pole]
        names = study.data.names(here.rows[dots])
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": sides.name(pole) or "No side",
                "x": x[dots].round(3).tolist(),
                "y": y[dots].round(3).tolist(),
                "marker": {"size": 7, "color": translucent(sides.color(pole), 0.55)},
                "customdata": accounts.profile_links(study, names),
                **hover(
                    [
                        f"{n}\nPosts {a:.2f}, receives {b:.2f}"
                        for n, a, b in zip(names, x[dots], y[dots], strict=True)
                    ]
                ),
            }
        )
    reach = max(np.abs(np.r_[x[both], y[both]] - 0.5).max(), 0.5 - delta) + 0.03
    layout = {
        "xaxis": axis(
            _LEANINGS.axis("leaning of links posted"),
            range=[0.5 - reach, 0.5 + reach],
            showgrid=False,
        ),
        "yaxis": axis(
            _LEANINGS.axis("leaning of links received"),
            range=[0.5 - reach, 0.5 + reach],
            showgrid=False,
        ),
        "shapes": [guide(at, along) for at in (delta, 1 - delta) for along in "xy"],
    }
    r = correlation(x[both], y[both])
    closeness = (
        "closely matches" if r >= 0.7 else "partly matches" if r >= 0.3 else "hardly matches"
    )
    finding = (
        f"What accounts receive {closeness} what they post: the leanings correlate at {decimal(r)}."
    )
    if np.isnan(r) or len(both) < 10:
        finding = (
            f"Too few accounts to judge: {len(both)} both wrote and received three rated links."
        )

    def table(places: np.ndarray) -> pd.DataFrame:
        return account_table(study, here.rows[places], ()).assign(
            production=x[places],
            consumption=y[places],
            production_variance=here.production.variance[places],
            consumption_variance=here.consumption.variance[places],
        )

    drawn = f", {len(shown)} drawn" if len(shown) < len(both) else ""
    basis = f"{counted(len(both), 'account')}{drawn} · {here.note}"
    controls = (here.source,) * (len(here.source.options) > 1) + (delta_choice(study),)
    return Answer(
        table(shown), Chart(traces, layout, 480), finding, basis, controls, lambda: table(both)
    )


@panel(
    "Leanings and their variety",
    "The upper charts count accounts by the leaning of what they post and receive. The lower ones "
    "show how varied an account's links are at each leaning. A dome means that the middle is made "
    "by mixing both sides, rather than by moderate sources.",
    wide=True,
)
def diet_distributions(study: Study) -> Answer:
    here, edges = selected(study), np.linspace(0, 1, _BINS + 1)
    centres = (edges[:-1] + edges[1:]) / 2
    table = pd.DataFrame({"low": edges[:-1], "high": edges[1:]})
    counts, variances, typical = [], [], []
    across = axis(_LEANINGS.axis("leaning"), range=[0, 1], showgrid=False)
    for name, diet in (("production", here.production), ("consumption", here.consumption)):
        known = ~np.isnan(diet.mean)
        count, total = (
            np.histogram(diet.mean[known].clip(0, 1), edges, weights=w)[0]
            for w in (None, diet.variance[known])
        )
        table[f"{name}_accounts"], table[f"{name}_variance"] = (
            count,
            total / np.where(count, count, np.nan),
        )
        bars = {
            "type": "bar",
            "x": centres.tolist(),
            "y": count.tolist(),
            "marker": {"color": [_LEANINGS.color(centre - 0.5) for centre in centres]},
            **hover([counted(n, "account") for n in count]),
        }
        line = {
            "type": "scatter",
            "mode": "lines+markers",
            "x": centres[count > 0].tolist(),
            "y": table[f"{name}_variance"].dropna().round(4).tolist(),
            "line": {"color": MEASURE},
            "hovertemplate": "Variance %{y:.3f}<extra></extra>",
        }
        counts.append(Chart([bars], {"xaxis": across, "yaxis": axis("Accounts")}))
        variances.append(
            Chart([line], {"xaxis": across, "yaxis": axis("Mean variance", rangemode="tozero")})
        )
        typical.append(decimal(diet.variance[known].mean(), 3))
    titles = [
        f"<b>{title}</b>" for title in ("Posted", "Received", "Variety posted", "Variety received")
    ]
    finding = (
        f"An account's links vary by {typical[0]} in what it posts and {typical[1]} in what it "
        "receives (mean variance)."
    )
    basis = f"{counted(len(here.rows), 'account')} · {here.note}"
    return Answer(table, multiples(titles, counts + variances, 230), finding, basis)
