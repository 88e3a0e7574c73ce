"""The published controversy measures, each beside what chance gives."""

import numpy as np
import pandas as pd

from polardash.charts.palette import MEASURE, NEUTRAL, translucent
from polardash.charts.plots import Chart, Figure, axis, hover
from polardash.charts.wording import decimal, signed
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.features.controversy.methods.band import Comparison
from polardash.features.controversy.methods.measures import MEASURES
from polardash.features.controversy.methods.splits import SPLITS
from polardash.features.controversy.stages import (
    controversy_measures,
    costly_measures,
    opinion_distance,
)
from polardash.features.verdict.current import LEAST, ties_of
from polardash.features.verdict.graph_notes import graph_note
from polardash.features.verdict.stages import TIES
from polardash.methods.significance import Z_95

_SPLIT = Choice(
    "split",
    "Split by",
    dict(zip(SPLITS, ("Default split", "METIS", "Spectral", "Propagation"), strict=True)),
)
_COSTLY = Choice("measures", "Measures", {"quick": "Quick measures", "all": "All (slow)"})


def measure_table(study: Study) -> pd.DataFrame:
    found: list[Comparison] = list(study.get(controversy_measures))
    if _COSTLY.of(study) == "all":
        found += study.get(costly_measures)
    titles = [MEASURES[one.name].title for one in found]
    if distance := study.optional(opinion_distance):
        found, titles = [*found, distance], [*titles, "Generalised Euclidean"]
    fields = ("observed", "error", "null_mean", "null_low", "null_high", "excess")
    return pd.DataFrame(
        {"measure": [one.name for one in found], "title": titles}
        | {name: [getattr(one, name) for one in found] for name in fields}
        | {"draws": [len(one.draws) for one in found]}
    )


@panel(
    "Controversy measures against chance",
    "The dot is the measure on this network. The grey band is what the same measure gives when the "
    "ties are dealt out again at random, every account keeping its number of ties, and the network "
    "is split afresh. Raw scores are high even then, so read the gap, not the score. A gap shows "
    "structure, which many small communities also have; the verdict tells camps from those. The "
    "generalised Euclidean distance has no upper bound, so it stands in the subtitle. “Two or "
    "more” is Garimella et al.'s rule for a tie.",
    wide=True,
)
def against_chance(study: Study) -> Answer:
    table = measure_table(study)
    shown = table[table.measure.isin(MEASURES)].dropna(subset="observed").reset_index(drop=True)
    observed, low, high = (
        shown[name].fillna(shown.null_mean) for name in ("observed", "null_low", "null_high")
    )
    titles, beyond = shown.title.tolist(), shown.observed > shown.null_high
    notes = [
        f"{MEASURES[row.measure].description}\n"
        "Observed "
        f"{decimal(row.observed)}{f' ± {decimal(row.error)} (sampled)' if row.error > 0 else ''}; "
        f"chance {decimal(row.null_low)} to {decimal(row.null_high)} over {row.draws} draws"
        for row in shown.itertuples()
    ]
    traces: list[Figure] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": "Chance (95% band)",
            "y": titles,
            "base": low.fillna(0).tolist(),
            "x": (high - low).clip(0.004).fillna(0).tolist(),
            "width": 0.5,
            "marker": {"color": translucent(NEUTRAL, 0.55)},
            **hover(notes),
        },
        {
            "type": "scatter",
            "mode": "markers+text",
            "name": "This network",
            "y": titles,
            "x": observed.tolist(),
            "error_x": {
                "type": "data",
                "array": (Z_95 * shown.error.fillna(0)).tolist(),
                "width": 0,
            },
            "text": [f" {decimal(r.observed)} ({signed(r.excess)})" for r in shown.itertuples()],
            "textposition": "middle right",
            "cliponaxis": False,
            "marker": {
                "size": 12,
                "color": MEASURE,
                "symbol": np.where(beyond, "circle", "circle-open").tolist(),
            },
            **hover(notes),
        },
    ]
    layout = {
        "xaxis": axis(
            "Score (gap to chance in brackets)",
            range=[max(min(0, observed.min(), low.min()), -1) - 0.03, 1.03],
        ),
        "yaxis": axis(type="category", autorange="reversed"),
        "margin": {"l": 8, "r": 80, "t": 28, "b": 8},
    }
    finding = (
        f"{beyond.sum()} of {len(shown)} controversy measures are higher than chance can explain."
    )
    basis = graph_note(study)
    for row in table[~table.measure.isin(MEASURES)].itertuples():
        basis += (
            f" · generalised Euclidean distance {decimal(row.observed)}, against "
            f"{decimal(row.null_low)} to {decimal(row.null_high)} with opinions shuffled"
        )
    ties = {study.settings.relation: None, "mention": None} | (
        {"follow": None} if len(study.data.follows[0]) else {}
    )
    usable = {
        n: TIES[n].capitalize() for n in ties if n != "mention" or len(study.data.table("mentions"))
    }
    chosen = ties_of(study)
    choice = Choice("ties", "Ties", usable | {chosen: TIES[chosen].capitalize()})
    controls = tuple(one for one in (choice, _SPLIT, LEAST, _COSTLY) if len(one.options) > 1)
    return Answer(table, Chart(traces, layout, 110 + 34 * len(shown)), finding, basis, controls)
