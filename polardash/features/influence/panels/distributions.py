"""How attention is spread: degrees and hub scores."""

import numpy as np
import pandas as pd

from polardash.charts.palette import MEASURE, NEUTRAL
from polardash.charts.plots import Chart, axis, guide, hover
from polardash.charts.wording import counted, listing, percent
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import camp_of, camps_and_rest, shown_camps
from polardash.features.communities.account_table import account_measure, as_integers
from polardash.features.communities.coverage import require_network
from polardash.features.debates.agreement import agreeing_ties
from polardash.features.ties.degrees import in_degree, tie_noun
from polardash.features.ties.stages import centralities, graph
from polardash.methods.centrality import is_high_hub

_MOST_POINTS = 300
_HUB_BINS = 36


@panel(
    "How attention is spread",
    "Each curve shows how many accounts reach at least a given count. Both axes are logarithmic: a "
    "long, straight tail means that a few accounts take much of the attention.",
)
def degree_distribution(study: Study) -> Answer:
    require_network(study)
    rows, noun = selected_accounts(study), tie_noun(study)
    parts, traces = [], []
    for name, title, color in (("in_degree", "Received", MEASURE), ("out_degree", "Made", NEUTRAL)):
        degrees = account_measure(study, name)[rows]
        degree, count = np.unique(degrees[degrees > 0], return_counts=True)
        at_least = count[::-1].cumsum()[::-1]
        parts.append(
            pd.DataFrame(
                {
                    "measure": name,
                    "degree": as_integers(degree),
                    "accounts": count,
                    "at_least": at_least,
                }
            )
        )
        shown = np.unique(
            np.linspace(0, len(degree) - 1, min(len(degree), _MOST_POINTS)).round()
        ).astype(int)
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": title,
                "x": degree[shown].tolist(),
                "y": at_least[shown].tolist(),
                "line": {"color": color, "width": 1.5},
                "marker": {"size": 4},
                "hovertemplate": "%{y:,} accounts with %{x:,} or more<extra></extra>",
            }
        )
    layout = {
        "xaxis": axis(f"{noun.capitalize()} (log scale)", type="log", dtick=1),
        "yaxis": axis("Accounts with at least so many", type="log", dtick=1),
    }
    received = in_degree(study)[rows]
    finding = (
        f"The top account received {counted(received.max(), study.settings.relation, noun)}, "
        f"while {percent(np.mean(received <= 1))} of accounts received one or none."
    )
    table = pd.concat(parts, ignore_index=True)
    return Answer(table, Chart(traces, layout), finding, counted(len(rows), "account"))


@per_view
def high_hubs(study: Study) -> np.ndarray:
    high = is_high_hub(study.get(centralities).hub)
    return study.get(graph).per_account(high, study.data.account_count, False)


@panel(
    "Hub scores",
    "An account has a high hub score when it endorses the accounts that many other hubs endorse. "
    "High hubs, above the mean, usually gather on one side: the one that rallies most tightly "
    "around the same few voices. Scores are from the whole network.",
    wide=True,
)
def hub_distribution(study: Study) -> Answer:
    require_network(study)
    study.get(agreeing_ties)
    high, camps, hub = high_hubs(study), camps_and_rest(study), account_measure(study, "hub")
    rows = selected_accounts(study)
    rows = rows[hub[rows] > 0]
    if not len(rows):
        raise Unavailable("No account in this selection has a hub score.")
    exponent, camp = np.log10(hub[rows]), camp_of(study)[rows]
    # The lowest bin takes the thin tail, which runs on for many powers of ten.
    span = (min(np.percentile(exponent, 1), exponent.max() - 1), exponent.max())
    edges = np.linspace(*span, _HUB_BINS + 1)
    counts = {
        one: np.histogram(exponent[camp == one.number].clip(*span), _HUB_BINS, span)[0]
        for one in camps
    }
    table = pd.DataFrame(
        {"from": 10 ** edges[:-1], "to": 10 ** edges[1:]} | {one.name: counts[one] for one in camps}
    )
    traces = [
        {
            "type": "bar",
            "name": one.name,
            "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
            "y": count.tolist(),
            "marker": {"color": one.color},
            **hover([f"{one.name}: {counted(n, 'account')}" for n in count]),
        }
        for one, count in counts.items()
        if count.any()
    ]
    powers = list(range(int(np.floor(span[0])), int(np.ceil(span[1])) + 1))
    ticks = [f"10<sup>{power}</sup>".replace("-", "−") for power in powers]
    layout = {
        "barmode": "stack",
        "bargap": 0.08,
        "showlegend": True,
        "xaxis": axis("Hub score (log scale)", tickvals=powers, ticktext=ticks, showgrid=False),
        "yaxis": axis("Accounts"),
        "shapes": [guide(float(np.log10(hub[hub > 0].mean())), label="Mean")],
    }
    leading = camp[high[rows]]
    shares = [
        f"{percent(np.mean(leading == one.number))} are {one.place}"
        for one in shown_camps(study)
        if (leading == one.number).any()
    ]
    hubs = f"{counted(len(leading), 'account')} that rally most around the same few voices"
    finding = f"Of the {hubs}, {listing(shares)}." if shares else f"There are {hubs}."
    if not len(leading):
        finding = "No account here is a high hub."
    return Answer(
        table, Chart(traces, layout), finding, f"{counted(len(rows), 'account')} with a hub score"
    )
