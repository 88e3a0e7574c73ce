"""Latent ideology: positions from whom accounts endorse, with no split assumed."""

from dataclasses import replace

import numpy as np
import pandas as pd

from polardash.charts.palette import CATEGORIES, COLORS, NEUTRAL, POLES
from polardash.charts.plots import Chart, Figure, axis, hover, plain
from polardash.charts.wording import counted, decimal, listing, percent
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.methods.sides import direction
from polardash.features.camps.side_names import sides_of
from polardash.features.communities.account_table import account_table
from polardash.features.controversy.methods.latent_ideology import LatentIdeology
from polardash.features.controversy.stages import latent_axes
from polardash.features.verdict.stages import selected_graph

_BINS, _MOST_POINTS = 40, 600


@per_view
def _axes(study: Study) -> tuple[LatentIdeology, np.ndarray, bool]:
    """The axes, their accounts, and whether the first axis runs with the sides."""
    found = study.get(latent_axes)
    rows = study.get(selected_graph).accounts[found.accounts]
    sign = direction(found.account_scores[:, 0], accounts.side(study)[rows].astype(float))
    signs = np.r_[sign or 1, np.ones(len(found.strength) - 1)]
    return replace(found, account_scores=found.account_scores * signs), rows, bool(sign)


def _table(study: Study) -> pd.DataFrame:
    found, rows, _ = _axes(study)
    axes = {f"axis_{n}": scores for n, scores in enumerate(found.account_scores.T, 1)}
    return account_table(study, rows, ()).assign(**axes)


def _basis(found: LatentIdeology) -> str:
    return (
        f"{counted(len(found.accounts), 'account')} that endorse two or more of the "
        f"{len(found.influencers)} most endorsed"
    )


@panel(
    "Latent ideology",
    "Correspondence analysis places accounts that endorse the same leading accounts together. The "
    "colours are the sides, and play no part in that. Two humps suggest camps, but sparse random "
    "networks give humps too, so this describes and the verdict decides.",
)
def latent_ideology(study: Study) -> Answer:
    found, rows, aligned = _axes(study)
    sides, first, side = sides_of(study), found.account_scores[:, 0], accounts.side(study)[rows]
    edges = np.linspace(first.min() - 1e-9, first.max() + 1e-9, _BINS + 1)
    counts = {
        pole: np.histogram(first[side == pole], edges)[0]
        for pole in (*POLES, 0)
        if (side == pole).any()
    }
    names = {pole: sides.name(pole) or "No side" for pole in counts}
    traces = [
        {
            "type": "bar",
            "name": names[pole],
            "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
            "y": count.tolist(),
            "marker": {"color": sides.color(pole)},
            **hover([f"{names[pole]}: {counted(n, 'account')}" for n in count]),
        }
        for pole, count in counts.items()
    ]
    title = sides.axis("first axis") if aligned else "First axis"
    layout = {
        "barmode": "stack",
        "bargap": 0.08,
        "xaxis": axis(title, showgrid=False),
        "yaxis": axis("Accounts"),
    }
    middle = np.mean(np.abs(first - (edges[0] + edges[-1]) / 2) < np.ptp(edges) / 6)
    finding = f"{percent(middle)} of these accounts lie in the middle third of the first axis."
    table = pd.DataFrame(
        {"low": edges[:-1], "high": edges[1:]} | {names[pole]: counts[pole] for pole in counts}
    )
    return Answer(table, Chart(traces, layout, 400), finding, _basis(found))


@panel(
    "Further axes",
    "With more than two camps, the second and third axes part those that the first lumps together. "
    "An axis's strength is the correlation between the places of the endorsing and the endorsed. "
    "Their signs are arbitrary. Colour by an attribute, such as party, to see what an axis means.",
)
def ideology_axes(study: Study) -> Answer:
    found, rows, _ = _axes(study)
    count = len(found.strength)
    if count < 2:
        raise Unavailable("These ties support only one axis.")
    pairs = {f"{a}{b}": f"{a} and {b}" for a in range(1, count) for b in range(a + 1, count + 1)}
    attributes = {
        n: c for n, c in study.data.attributes.items() if 1 < len(c.dictionary) <= len(CATEGORIES)
    }
    pair = Choice("axes", "Axes", pairs)
    colour = Choice(
        "groups", "Colour by", {"camps": "Camp"} | {f"attr.{n}": n.capitalize() for n in attributes}
    )
    if (name := colour.of(study).removeprefix("attr.")) in attributes and colour.of(
        study
    ) != "camps":
        group = attributes[name].indices.fill_null(-1).to_numpy()[rows]
        labels, colors, rest = attributes[name].dictionary.to_pylist(), [*CATEGORIES], "Not given"
    else:
        camps, placed = camps_of(study), study.optional(account_camps)
        group = placed.camp[rows] - 1 if placed else np.full(len(rows), -1)
        labels, colors = camps.names[1:], [COLORS[tone] for tone in camps.tones[1:]]
        rest = "No camp" if placed else "All accounts"
    across, up = (int(digit) for digit in pair.of(study))
    shown = np.random.default_rng(0).permutation(len(rows))[:_MOST_POINTS]
    traces: list[Figure] = []
    for place, (label, color) in [
        *enumerate(zip(labels, colors, strict=False)),
        (-1, (rest, NEUTRAL)),
    ]:
        here = shown[group[shown] == place]
        handles = study.data.names(rows[here])
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": plain(label),
                "x": found.account_scores[here, across - 1].round(3).tolist(),
                "y": found.account_scores[here, up - 1].round(3).tolist(),
                "marker": {"size": 7, "color": color, "opacity": 0.7},
                "customdata": accounts.profile_links(study, handles),
                **hover([f"{handle}\n{label}" for handle in handles]),
            }
        )
    layout = {"xaxis": axis(f"Axis {across}"), "yaxis": axis(f"Axis {up}")}
    finding = f"The axes' strengths are {listing([decimal(value) for value in found.strength])}."
    basis = (f"{len(shown)} of " if len(shown) < len(rows) else "") + _basis(found)
    controls = tuple(choice for choice in (pair, colour) if len(choice.options) > 1)
    return Answer(_table(study), Chart(traces, layout, 380), finding, basis, controls)
