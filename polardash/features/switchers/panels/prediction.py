"""Could the switchers have been told in advance, and do they stand apart in the network?"""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Tiles
from polardash.charts.palette import CATEGORIES, MEASURE, NEUTRAL
from polardash.charts.plots import Chart, axis, guide, hover, plain
from polardash.charts.wording import counted, decimal, percent, sentence
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selection import DATES
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.side_names import sides_of
from polardash.features.switchers import periods
from polardash.features.switchers.methods.boosting import (
    FEWEST_CASES,
    FOLDS,
    MOST_PER_OUTCOME,
    ROC_POINTS,
    Skill,
)
from polardash.features.switchers.methods.graph_features import PATH_SOURCES
from polardash.features.switchers.panels.rates import community_rate, side_rate
from polardash.features.switchers.prediction_stages import (
    Forecast,
    first_period_topics,
    switch_forecast,
)
from polardash.features.text.stages import terms
from polardash.methods.significance import Z_95

DIRECTION = Choice("rank", "PageRank", {"pagerank": "Endorsed", "reverse_pagerank": "Endorsing"})
_MODELS = {
    "activity": ("Activity only", "activity alone", NEUTRAL),
    "graph": ("Graph", "ties", CATEGORIES[1]),
    "topics": ("Topics", "topics", CATEGORIES[2]),
    "both": ("Graph and topics", "ties and topics", CATEGORIES[0]),
}
_FEATURES = {
    "degree": "Neighbours",
    "in_degree": "In-degree",
    "out_degree": "Out-degree",
    "pagerank": "PageRank (endorsed)",
    "reverse_pagerank": "PageRank (endorsing)",
}
# The best of several models is reported, so it must clear more than two standard errors.
_CLEAR = 2.5
_LISTED_FEATURES, _CURVE_POINTS = 10, 200


def _target(study: Study) -> Choice:
    targets = ("side", "community") if sides_of(study).exist else ("community",)
    return Choice("predict", "Predict", {name: name.capitalize() for name in targets})


def _dates_only(study: Study) -> str:
    others = set(study.selection.filters().names) - set(DATES)
    return "of the filter, only the dates apply" if others else ""


def _forecast(study: Study) -> Forecast:
    _target(study).of(study)
    return periods.in_periods(study).get(switch_forecast)


def _too_few(study: Study, found: Forecast) -> str:
    cases = int(found.outcome.sum())
    return (
        f"{cases:,} of {counted(len(found.outcome), 'account')} changed "
        f"{_target(study).of(study)}. A model "
        f"needs {FEWEST_CASES} that did and {FEWEST_CASES} that did not, so none was fitted."
    )


def _topic_words(study: Study) -> dict[str, str]:
    if (topics := periods.in_periods(study).optional(first_period_topics)) is None:
        return {}
    spellings = study.get(terms).usual_spelling
    return {
        name: ", ".join(spellings.take(words).to_pylist())
        for name, words in zip(topics.posts, topics.words, strict=True)
    }


def _beats_chance(skill: Skill) -> bool:
    return skill.auc - 0.5 > _CLEAR * skill.error


@panel(
    "Predicting who switches",
    "Gradient boosting on the first period alone, tested on accounts that it has not seen. A curve "
    "along the diagonal, with an AUC of 0.5, is guessing. Quiet accounts are the easiest to "
    "misjudge, so a model has found something only if it beats the one that knows activity alone.",
    wide=True,
)
def switch_prediction(study: Study) -> Answer:
    found, columns = _forecast(study), ["features", "auc", "standard_error"]
    if not found.skills:
        return Answer(
            pd.DataFrame(columns=columns), Tiles([]), _too_few(study, found), "", (_target(study),)
        )
    skills = found.skills
    table = pd.DataFrame([(n, s.auc, s.error) for n, s in skills.items()], columns=columns)
    diagonal = {"x": [0, 1], "y": [0, 1], "line": {"color": NEUTRAL, "width": 1, "dash": "dot"}}
    traces = [
        {"type": "scatter", "mode": "lines", "showlegend": False, "hoverinfo": "skip", **diagonal}
    ]
    traces += [
        {
            "type": "scatter",
            "mode": "lines",
            "name": f"{_MODELS[name][0]}: {decimal(skill.auc)} ± {decimal(Z_95 * skill.error)}",
            "x": [0, *ROC_POINTS.round(2).tolist()],
            "y": [0, *skill.hits.round(3).tolist()],
            "line": {"color": _MODELS[name][2], "width": 2},
            "hovertemplate": "Finds %{y:.0%} of switchers, flags %{x:.0%} of others<extra></extra>",
        }
        for name, skill in skills.items()
    ]
    layout = {
        "xaxis": axis("Others wrongly flagged", tickformat=".0%", range=[0, 1]),
        "yaxis": axis("Switchers found", tickformat=".0%", range=[0, 1.02]),
        "legend": {
            "x": 1,
            "xanchor": "right",
            "y": 0.03,
            "title": {"text": "AUC, with 95% interval"},
        },
    }
    rate = (side_rate if _target(study).of(study) == "side" else community_rate)(
        periods.in_periods(study)
    )
    basis = f"{found.outcome.sum():,} of {counted(len(found.outcome), 'account')} · {FOLDS} folds"
    finding = _finding(skills)
    if not rate.is_real:
        finding += " The changes themselves could be chance."
    if max(found.outcome.sum(), (~found.outcome).sum()) > MOST_PER_OUTCOME:
        basis += (
            f" of a sample of up to {MOST_PER_OUTCOME:,} of each kind, as the intervals allow for"
        )
    basis += f" · betweenness from at most {PATH_SOURCES} accounts' paths"
    basis += "" if "topics" in skills else " · too little text for topics"
    basis = " · ".join(filter(None, [basis, _dates_only(study)]))

    def curves() -> pd.DataFrame:
        points = [
            {"false_positive_rate": ROC_POINTS, "true_positive_rate": s.hits}
            for s in skills.values()
        ]
        return table.join(pd.DataFrame(points)).explode(list(points[0]), ignore_index=True)

    return Answer(table, Chart(traces, layout, 400), finding, basis, (_target(study),), curves)


def _finding(skills: dict[str, Skill]) -> str:
    name = max((n for n in skills if n != "activity"), key=lambda n: skills[n].auc)
    best, plain_one = skills[name], skills["activity"]
    scores = (
        f"the best model picks a switcher from a pair of accounts {percent(best.auc)} of the time, "
        f"and activity alone {percent(plain_one.auc)}"
    )
    if not (_beats_chance(best) or _beats_chance(plain_one)):
        return f"The first period does not foretell who switches: {scores}."
    if _beats_chance(best) and best.auc - plain_one.auc > Z_95 * np.hypot(
        best.error, plain_one.error
    ):
        return f"{_MODELS[name][1].capitalize()} foretell who switches: {scores}."
    return f"No model clearly beats knowing how active an account is: {scores}."


@panel(
    "What the prediction rests on",
    "How much AUC the fullest model loses on unseen accounts when one feature is shuffled, with "
    "two standard errors across the folds. Features that say the same thing cover for each other, "
    "so each can look small.",
)
def switch_importance(study: Study) -> Answer:
    found = _forecast(study)
    if not found.skills:
        raise Unavailable("There are too few switchers for a model, so no feature is ranked.")
    skill = found.skills.get("both", found.skills["graph"])
    error = skill.importance.std(axis=0, ddof=1) / np.sqrt(FOLDS)
    table = pd.DataFrame(
        {
            "feature": found.features,
            "auc_lost": skill.importance.mean(axis=0),
            "standard_error": error,
        }
    ).sort_values("auc_lost", ascending=False, kind="stable", ignore_index=True)
    shown = table[:_LISTED_FEATURES]
    words = _topic_words(study)
    # These topics are the first period's own, so their numbers are not those of the Topics page.
    names = [
        f"Topic “{words[n]}”" if n in words else _FEATURES.get(n, sentence(n))
        for n in shown.feature
    ]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shown.auc_lost.tolist(),
        "y": [plain(name) for name in names],
        "marker": {"color": MEASURE},
        "error_x": {
            "array": (2 * shown.standard_error).tolist(),
            "color": NEUTRAL,
            "thickness": 1.2,
        },
        **hover([f"{n}: {decimal(v, 3)}" for n, v in zip(names, shown.auc_lost, strict=True)]),
    }
    layout = {
        "xaxis": axis("AUC lost when shuffled"),
        "yaxis": axis(type="category", autorange="reversed", showgrid=False),
        "shapes": [guide(0)],
    }
    finding = (
        f"{names[0]} matters most to the prediction."
        if _beats_chance(skill)
        else "The model is no better than guessing, so this order is noise."
    )
    return Answer(
        table,
        Chart([bars], layout, 340),
        finding,
        " · ".join(filter(None, [f"model with AUC {decimal(skill.auc)}", _dates_only(study)])),
    )


@panel(
    "Switchers' PageRank",
    "The share of accounts at or below each PageRank in the first period; a curve further left "
    "ranks lower. “Endorsed” is the usual direction and rewards being reposted. “Endorsing” "
    "reverses the ties, as Albanese et al. did, and rewards reposting. D is the largest gap "
    "between the curves, from the Kolmogorov–Smirnov test.",
)
def switcher_pagerank(study: Study) -> Answer:
    found, direction = _forecast(study), DIRECTION.of(study)
    if not found.rank_tests:
        raise Unavailable("There are too few switchers to compare their PageRank with the others'.")
    rank, levels = found.ranks[direction], np.linspace(0, 1, _CURVE_POINTS + 1)[1:]
    traces = []
    for name, rows, color in (
        ("Others", ~found.outcome, NEUTRAL),
        ("Switchers", found.outcome, MEASURE),
    ):
        x = np.unique(np.quantile(rank[rows], [0, *levels], method="inverted_cdf"))
        y = np.searchsorted(np.sort(rank[rows]), x, "right") / rows.sum()
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "name": f"{name} ({rows.sum():,})",
                "x": [float(x[0]), *x.tolist(), float(rank.max())],
                "y": [0, *y.round(4).tolist(), 1],
                "line": {"color": color, "width": 2, "shape": "hv"},
                "hovertemplate": "%{y:.0%} at or below %{x:.2f}<extra></extra>",
            }
        )
    table = pd.DataFrame(
        [
            (
                name,
                *test,
                *(np.median(found.ranks[name][r]) for r in (found.outcome, ~found.outcome)),
            )
            for name, test in found.rank_tests.items()
        ],
        columns=["rank", "d", "p", "sign", "switchers_median", "others_median"],
    )
    gap, p, sign = found.rank_tests[direction]
    test = f"D = {decimal(gap)}, p {'< 0.001' if p < 0.001 else f'= {p:.2g}'}"
    basis = " · ".join(filter(None, [test, _dates_only(study)]))
    finding = (
        f"Switchers were {'less' if sign > 0 else 'more'} central in the network than the others."
        if p < 0.05
        else "Switchers were not clearly more or less central in the network than the others."
    )
    wide = rank.max() > 30 * rank.min()
    layout = {
        "xaxis": axis(
            "PageRank, times the average account's", type="log", dtick=1 if wide else "D2"
        ),
        "yaxis": axis("Share of accounts at or below", tickformat=".0%", range=[0, 1.02]),
    }
    return Answer(
        table.drop(columns="sign"), Chart(traces, layout, 320), finding, basis, (DIRECTION,)
    )
