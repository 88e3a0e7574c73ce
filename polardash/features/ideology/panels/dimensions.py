"""Each dimension's scores, alone and against one another."""

from itertools import combinations

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.palette import MEASURE, translucent
from polardash.charts.plots import Chart, axis, guide, hover, multiples, plain
from polardash.charts.wording import counted, decimal, percent
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.ideology.authors import selected_authors
from polardash.features.ideology.stages import ideology_scores
from polardash.features.ideology.titles import pole_axis, pole_color, pole_phrase, spoken
from polardash.methods.mixing import correlation

_SOURCES = {"predicted": "Predicted", "links": "Domain scores"}
_BARS, _CELLS, _MOST_PAIRS = 20, 10, 10
_SHADES = [
    [at, translucent(MEASURE, o)] for at, o in ((0, 0.03), (0.02, 0.15), (0.15, 0.45), (1, 1))
]


def _source(study: Study) -> Choice:
    """Where no method beats its baseline, the domain scores are all there is."""
    predicted = any(dimension.used for dimension in study.get(ideology_scores).values())
    return Choice(
        "ideology_from", "Scores", _SOURCES if predicted else {"links": _SOURCES["links"]}
    )


@per_view
def _scores(study: Study) -> dict[str, np.ndarray]:
    """The selected accounts' scores, on the dimensions where any has one."""
    dimensions, by_links = study.get(ideology_scores), _source(study).of(study) == "links"
    rows = selected_authors(study)
    every = {name: (one.links if by_links else one.score)[rows] for name, one in dimensions.items()}
    scores = {name: values for name, values in every.items() if not np.isnan(values).all()}
    if not scores:
        raise Unavailable("None of the selected accounts has a score. It takes three rated links.")
    return scores


def _bin(score: np.ndarray, bins: int) -> np.ndarray:
    return np.minimum(((score + 1) * (bins / 2)).astype(int), bins - 1)


def _centres(bins: int) -> np.ndarray:
    return ((2 * np.arange(bins) + 1) / bins - 1).round(3)


@panel(
    "Scores on each dimension",
    "A domain score is the mean rating of an account's links, if it shared three or more. A "
    "predicted score covers accounts without links too, and says how sure the method is of the "
    "pole, not how extreme the account is: 0 is a toss-up.",
    wide=True,
)
def ideology_distributions(study: Study) -> Answer:
    titles, plots, tables, centres = [], [], [], _centres(_BARS)
    shares: list[str] = []
    for name, values in _scores(study).items():
        values = values[~np.isnan(values)]
        heights = np.bincount(_bin(values, _BARS), minlength=_BARS)
        tables.append(pd.DataFrame({"dimension": name, "score": centres, "accounts": heights}))
        bars = {
            "type": "bar",
            "x": centres.tolist(),
            "y": heights.tolist(),
            "marker": {"color": [pole_color(name, centre) for centre in centres]},
            **hover([counted(height, "account") for height in heights]),
        }
        across = axis(plain(pole_axis(name)), range=[-1, 1], showgrid=False)
        plots.append(
            Chart([bars], {"xaxis": across, "yaxis": axis("Accounts"), "shapes": [guide(0)]})
        )
        titles.append(
            f"<b>{plain(wording.sentence(spoken(name)))}</b>  {counted(len(values), 'account')}"
        )
        pole = 1 if name == "political" else -1
        shares.append(
            f"{percent(np.mean(pole * values > 0))} "
            f"{'' if shares else 'of the accounts that posted are '}{pole_phrase(name, pole)}"
        )
    table, finding = pd.concat(tables, ignore_index=True), f"{wording.listing(shares)}."
    basis = "accounts with a score"
    if _source(study).of(study) == "predicted":
        basis += " · predicted apart from the sides, so the two can differ"
    return Answer(table, multiples(titles, plots), finding, basis, (_source(study),))


@panel(
    "The dimensions against each other",
    "Darker cells hold more accounts, and r is Pearson's correlation over the accounts with both "
    "scores. Predicted scores are made from the same posts on every dimension, which can add to "
    "their correlation, so check it against the domain scores.",
    wide=True,
)
def ideology_pairs(study: Study) -> Answer:
    scores, centres = _scores(study), _centres(_CELLS)
    titles, plots, tables, related = [], [], [], {}
    for first, second in list(combinations(scores, 2))[:_MOST_PAIRS]:
        both = ~np.isnan(scores[first] + scores[second])
        if not both.any():
            continue
        x, y = scores[first][both], scores[second][both]
        cells = np.bincount(_CELLS * _bin(y, _CELLS) + _bin(x, _CELLS), minlength=_CELLS**2)
        if not np.isnan(r := correlation(x, y)):
            related[first, second] = r
        places = {"x_score": np.tile(centres, _CELLS), "y_score": np.repeat(centres, _CELLS)}
        tables.append(
            pd.DataFrame({"x": first, "y": second, **places, "accounts": cells, "correlation": r})
        )
        trace = {
            "type": "heatmap",
            "x": centres.tolist(),
            "y": centres.tolist(),
            "z": cells.reshape(_CELLS, _CELLS).tolist(),
            "zmin": 0,
            "colorscale": _SHADES,
            "showscale": False,
            "xgap": 1,
            "ygap": 1,
            "hovertemplate": "%{z:,} accounts<extra></extra>",
        }
        across, up = (axis(plain(pole_axis(name)), showgrid=False) for name in (first, second))
        plots.append(Chart([trace], {"xaxis": across, "yaxis": up}))
        titles.append(f"<b>r = {decimal(r)}</b>  {counted(len(x), 'account')}")
    if not plots and len(study.get(ideology_scores)) > 1:
        raise Unavailable(
            "No selected account has scores on two dimensions. “How well the methods predict” says "
            "which could be predicted."
        )
    if not plots:
        raise Unavailable(
            "This needs accounts with scores on two dimensions. Import a domain list that also "
            "rates “science” or “moderacy”."
        )
    finding = "These scores vary too little to give a correlation."
    if related:
        (first, second), r = max(related.items(), key=lambda pair: abs(pair[1]))
        strongly = "tend" if abs(r) >= 0.3 else "tend slightly"
        going = (
            f"Accounts that are {pole_phrase(first, 1)} {strongly} to be "
            f"{pole_phrase(second, 1 if r > 0 else -1)} too"
        )
        finding = f"{going}." if abs(r) >= 0.1 else "The dimensions are nearly unrelated."
    table = pd.concat(tables, ignore_index=True)
    return Answer(table, multiples(titles, plots, 300), finding, "", (_source(study),))
