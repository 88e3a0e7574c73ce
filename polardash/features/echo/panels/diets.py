"""What accounts post, against what reaches them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from polardash.charts.palette import MEASURE, Sides, translucent
from polardash.charts.plots import Chart, Figure, axis, guide, hover, multiples
from polardash.charts.wording import counted, decimal
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.camp_counts import camp_of, camps_and_rest
from polardash.features.communities.account_table import account_table
from polardash.features.echo.methods.chambers import Diet
from polardash.features.echo.stages import diets
from polardash.methods.mixing import correlation

_SOURCES = {"follows": "From follows", "reposts": "From reposts (proxy)"}
_MOST_POINTS, _BINS = 900, 30
_CLEARLY_MORE = 1.2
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
    return Choice("delta", "Threshold", dict(zip(names, names, strict=True)))


@per_view
def selected(study: Study) -> Selected:
    found = study.get(diets)
    source = Choice(
        "consumption", "What reaches them", {name: _SOURCES[name] for name in found.consumption}
    )
    rows = selected_accounts(study)
    rows = rows[~np.isnan(found.production.mean[rows])]
    production, consumption = (
        Diet(d.mean[rows], d.variance[rows])
        for d in (found.production, found.consumed(source.of(study)))
    )
    if np.isnan(consumption.mean).all():
        raise Unavailable("No account in this selection both wrote and received three rated links.")
    note = "what reaches an account is from those it follows"
    if source.of(study) == "reposts":
        note = "what reaches an account is guessed from those it reposts, which overstates the echo"
    if study.scope.narrows_posts:
        note += " · leanings are from all of an account's posts"
    return Selected(rows, production, consumption, source, note)


@panel(
    "What accounts post, and what reaches them",
    "Each dot is an account. Across is the mean leaning of the news links in its own posts, and up "
    "that of the links posted by the accounts it follows; 0 is left and 1 is right. Dots along the "
    "diagonal hear what they say. Beyond the dotted lines an account is one-sided: those "
    "that post one side but hear both are the gatekeepers.",
    wide=True,
)
def echo_chamber(study: Study) -> Answer:
    here, delta = selected(study), float(delta_choice(study).of(study))
    both = np.flatnonzero(~np.isnan(here.consumption.mean))
    x, y = here.production.mean, here.consumption.mean
    shown = np.random.default_rng(0).permutation(both)[:_MOST_POINTS]
    traces: list[Figure] = []
    for camp in camps_and_rest(study):
        dots = shown[camp_of(study)[here.rows[shown]] == camp.number]
        names = study.data.names(here.rows[dots])
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": camp.name,
                "x": x[dots].round(3).tolist(),
                "y": y[dots].round(3).tolist(),
                "marker": {"size": 7, "color": translucent(camp.color, 0.55)},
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
        f"The leaning of the news that reaches accounts {closeness} that of the news they post."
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
    basis = f"{counted(len(both), 'account')}{drawn} · correlation {decimal(r)} · {here.note}"
    choices = here.source, delta_choice(study)
    controls = tuple(choice for choice in choices if len(choice.options) > 1)
    return Answer(
        table(shown),
        Chart(traces, layout, 480),
        finding,
        basis,
        controls,
        lambda: table(both),
        notable=r >= 0.3 and len(both) >= 10,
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
        typical.append(diet.variance[known].mean())
    titles = [
        f"<b>{title}</b>" for title in ("Posted", "Received", "Variety posted", "Variety received")
    ]
    posted, received = typical
    compared = "about as varied as"
    if max(posted, received) > _CLEARLY_MORE * min(posted, received):
        compared = "more varied than" if received > posted else "less varied than"
    finding = f"The news that reaches an account is {compared} the news that it posts."
    basis = (
        f"{counted(len(here.rows), 'account')} · mean variance {decimal(posted, 3)} posted and "
        f"{decimal(received, 3)} received · {here.note}"
    )
    return Answer(table, multiples(titles, counts + variances, 230), finding, basis)
