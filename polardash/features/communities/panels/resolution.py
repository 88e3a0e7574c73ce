"""How the communities depend on the resolution."""

import pandas as pd

from polardash.charts import wording
from polardash.charts.palette import MEASURE
from polardash.charts.plots import Chart, axis, hover
from polardash.charts.wording import counted, decimal, percent
from polardash.core.panel import Answer, panel
from polardash.core.settings import COMMUNITY_METHODS
from polardash.core.study import Study
from polardash.features.communities.stages import sweep
from polardash.features.ties.stages import graph


@panel(
    "Resolution sweep",
    "A higher resolution splits the network into more, smaller communities. A flat stretch marks a "
    "division that does not hinge on this choice. Click a point to use its resolution everywhere.",
    wide=True,
    obeys_filter=False,
)
def resolution_sweep(study: Study) -> Answer:
    table = pd.DataFrame(vars(study.get(sweep)))
    current = study.settings.resolution
    trace = {
        "type": "scatter",
        "mode": "lines+markers+text",
        "x": table.resolution.tolist(),
        "y": table.communities.tolist(),
        "text": [f"{count:,}" for count in table.communities],
        "textposition": "top center",
        "cliponaxis": False,
        "line": {"color": MEASURE, "width": 2},
        "marker": {"size": [15 if r == current else 8 for r in table.resolution], "opacity": 1},
        "customdata": [
            study.selection.link(resolution=f"{r:g}", community=None) for r in table.resolution
        ],
        **hover(
            [
                f"Resolution {row.resolution:g}: "
                f"{counted(row.communities, 'community', 'communities')}\n"
                f"The largest holds {percent(row.largest_share)}\nModularity "
                f"{decimal(row.modularity, 3)}"
                for row in table.itertuples()
            ]
        ),
    }
    layout = {
        "xaxis": axis(
            "Resolution γ (log scale)",
            type="log",
            tickvals=table.resolution.tolist(),
            showgrid=False,
        ),
        "yaxis": axis("Communities (log scale)", type="log", dtick=1),
    }
    first, last = table.iloc[0], table.iloc[-1]
    finding = (
        f"From resolution {first.resolution:g} to {last.resolution:g}, the network goes from "
        f"{counted(first.communities, 'community', 'communities')} to "
        f"{wording.number(last.communities)}."
    )
    basis = (
        f"{counted(study.get(graph).nodes, 'account')} · {COMMUNITY_METHODS[study.settings.method]}"
    )
    return Answer(table, Chart([trace], layout, 280), finding, basis)
