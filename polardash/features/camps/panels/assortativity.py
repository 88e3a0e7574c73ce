"""Do accounts tie to their own kind?"""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.palette import MEASURE, NEUTRAL, translucent
from polardash.charts.plots import Chart, Figure, axis, guide, hover, plain
from polardash.charts.wording import counted, decimal, percent
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import tie_counts
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.methods.sides import Source
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import correlation_null, evidence, scores
from polardash.features.ties.degrees import tie_verb
from polardash.methods.mixing import MOST_SHUFFLED_TIES, SHUFFLES, Mixing, mixing
from polardash.methods.significance import Z_95

_BINS = 12
_SHADES = [[0, translucent(MEASURE, 0.03)], [1, translucent(MEASURE, 0.95)]]


@per_view
def _mixing(study: Study) -> Mixing:
    study.get(scores)
    found = mixing(*tie_counts.scored_pairs(study), tie_counts.chosen_evidence(study).values)
    if not found.pairs:
        raise Unavailable("No tie in this selection has a score at both ends.")
    return found


def _mixing_of_camps(study: Study, source: Source) -> Mixing:
    camps = study.get(account_camps)
    ends = (camps.camp[end] for end in tie_counts.distinct_pairs(study, source.covered))
    sender, receiver = ends
    between = tie_counts.Crossing(
        tie_counts.flows(sender, receiver, np.ones(len(sender)), camps.count)
    )
    if not between.ties:
        raise Unavailable("No tie in this selection has a camp at both ends.")
    assortativity = 1 - wording.share_of(between.share, between.by_chance)
    return Mixing(
        pairs=int(between.ties),
        correlation=np.nan,
        matrix=between.flows.astype(int),
        assortativity=assortativity,
    )


def _basis(study: Study, pairs: int, source: Source) -> str:
    tied = counted(pairs if study.data.facts.directed else pairs // 2, "tie")
    return f"{tied} · {tie_counts.evidence_note(source)}"


@panel(
    "Mixing matrix",
    "Each cell is a share of the distinct ties, from the row's side to the column's. Assortativity "
    "compares the diagonal with what the sides' sizes alone would give: 0 is chance, and 1 means "
    "that no tie crosses. Tien et al. found 0.80 in the Charlottesville conversation.",
)
def mixing_matrix(study: Study) -> Answer:
    source = tie_counts.chosen_evidence(study)
    if camps_of(study).count > 2 and not study.selection.get("evidence"):
        source = study.get(scores).source(study.get(account_camps).basis) or source
    if camps_of(study).count > 2 and source.name == study.get(account_camps).basis:
        found, names = _mixing_of_camps(study, source), camps_of(study).names[1:]
    else:
        found, names = _mixing(study), list(sides_of(study, source).names)
    share = found.matrix / max(found.matrix.sum(), 1)
    table = pd.DataFrame(
        {
            "from": np.repeat(names, len(names)),
            "to": np.tile(names, len(names)),
            "ties": found.matrix.ravel(),
            "share": share.ravel(),
            "assortativity": found.assortativity,
        }
    )
    trace = {
        "type": "heatmap",
        "x": [plain(f"to {name}") for name in names],
        "y": [plain(f"from {name}") for name in names],
        "z": share.tolist(),
        "zmin": 0,
        "zmax": 1.6 * share.max(),
        "colorscale": _SHADES,
        "showscale": False,
        "xgap": 4,
        "ygap": 4,
        "text": [
            [f"<b>{percent(s)}</b><br>{counted(n, 'tie')}" for s, n in zip(*row, strict=True)]
            for row in zip(share, found.matrix, strict=True)
        ],
        "texttemplate": "%{text}",
        "textfont": {"size": 15 if len(names) < 4 else 11, "color": "#1d1d1f"},
        "hoverinfo": "skip",
    }
    layout = {
        "xaxis": axis(side="top", showgrid=False),
        "yaxis": axis(autorange="reversed", showgrid=False),
    }
    judged = f"With accounts placed by {wording.SOURCES[source.name]} alone"
    finding = f"{judged}, the assortativity is {decimal(found.assortativity)}."
    if np.isnan(found.assortativity):
        finding = f"{judged}, all of these ties are within one group."
    return Answer(
        table,
        Chart([trace], layout, max(300, 60 * len(names))),
        finding,
        _basis(study, found.matrix.sum(), source),
        tie_counts.evidence_controls(study),
    )


@panel(
    "Scores at the two ends of a tie",
    "Darker cells hold more ties. Ties along the rising diagonal join accounts with like scores. "
    "The correlation is Pearson's, over distinct ties; Tien et al. found 0.67.",
)
def score_pairs(study: Study) -> Answer:
    found, source = _mixing(study), tie_counts.chosen_evidence(study)
    sides, reach = sides_of(study, source), np.nanmax(np.abs(source.values))
    edges = np.linspace(-reach, reach, _BINS + 1)
    sender, receiver = (
        np.clip(((source.values[end] / reach + 1) * _BINS / 2).astype(int), 0, _BINS - 1)
        for end in tie_counts.scored_pairs(study)
    )
    counts = np.bincount(receiver * _BINS + sender, minlength=_BINS**2).reshape(_BINS, _BINS)
    centres = ((edges[:-1] + edges[1:]) / 2).round(4)
    table = pd.DataFrame(
        {
            "source_score": np.tile(centres, _BINS),
            "target_score": np.repeat(centres, _BINS),
            "ties": counts.ravel(),
            "correlation": found.correlation,
        }
    )
    trace = {
        "type": "heatmap",
        "x": centres.tolist(),
        "y": centres.tolist(),
        "z": counts.tolist(),
        "colorscale": [_SHADES[0], [0.15, translucent(MEASURE, 0.35)], _SHADES[1]],
        "colorbar": {"thickness": 8, "outlinewidth": 0, "title": {"text": "Ties"}},
        "xgap": 1,
        "ygap": 1,
        "hovertemplate": "%{z:,} ties<extra></extra>",
    }
    layout = {
        "xaxis": axis(sides.axis("sender's score"), showgrid=False),
        "yaxis": axis(f"Score of the account {tie_verb(study)}", showgrid=False),
        "margin": {"l": 8, "r": 8, "t": 4, "b": 8},
    }
    finding = f"The scores at the two ends correlate at {decimal(found.correlation)}."
    if np.isnan(found.correlation):
        finding = "These scores vary too little to give a correlation."
    return Answer(table, Chart([trace], layout, 340), finding, _basis(study, found.pairs, source))


@panel(
    "The correlation against chance",
    "The network is kept and the scores are shuffled among the scored accounts, "
    f"{SHUFFLES:,} times. "
    "The grey bars are the correlations that shuffling gives. The further the observed line lies "
    "from them, the less chance can explain it.",
    obeys_filter=False,
)
def permutation_test(study: Study) -> Answer:
    study.get(scores)
    null = study.get(correlation_null)
    counts, edges = np.histogram(null.shuffled, 15)
    trace: Figure = {
        "type": "bar",
        "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
        "y": counts.tolist(),
        "marker": {"color": NEUTRAL, "line": {"color": NEUTRAL, "width": 1}},
        **hover([counted(count, "shuffle") for count in counts]),
    }
    low, high = min(edges[0], null.observed), max(edges[-1], null.observed)
    room = 0.15 * (high - low)
    layout = {
        "bargap": 0,
        "xaxis": axis(
            "Correlation of scores across ties", range=[low - room, high + room], showgrid=False
        ),
        "yaxis": axis("Shuffles"),
        "shapes": [
            guide(null.observed, label=f"Observed: {decimal(null.observed)}", color=MEASURE)
        ],
    }
    table = pd.DataFrame(
        {
            "observed": [null.observed],
            "null_mean": null.shuffled.mean(),
            "null_sd": null.shuffled.std(),
            "z": null.z,
            "p": null.p,
            "shuffles": len(null.shuffled),
        }
    )
    reached = round(null.p * (1 + len(null.shuffled))) - 1
    finding = (
        f"{wording.number(reached) if reached else 'None'} of {len(null.shuffled):,} "
        "shuffles reached the "
        f"observed correlation (z\u00a0=\u00a0{decimal(null.z, 1)}, p\u00a0=\u00a0{null.p:.3f})."
    )
    basis = _basis(study, null.pairs, study.get(evidence)) + (
        f" · shuffled on a sample of {MOST_SHUFFLED_TIES:,}, which widens the null to ± "
        f"{decimal(Z_95 * null.shuffled.std(), 3)} and understates z"
        if null.sampled
        else ""
    )
    return Answer(table, Chart([trace], layout, 380), finding, basis)
