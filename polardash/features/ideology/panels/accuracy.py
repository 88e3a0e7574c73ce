"""How far each method can be trusted."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.wording import counted, percent
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.settings import EMBEDDINGS
from polardash.core.study import Study
from polardash.features.ideology.methods.classifiers import FITTED_ACCOUNTS
from polardash.features.ideology.stages import Dimension, ideology_scores
from polardash.features.ideology.titles import METHODS, spoken


@panel(
    "How well the methods predict",
    "Accuracy is from five-fold cross-validation on the accounts with the clearest domain scores. "
    "The posts whose links give those labels are hidden from every method, so it is the accuracy "
    "to expect without links, though less clear accounts are harder. The baseline always guesses "
    "the larger class of the same accounts. Coverage is the share of authors that a method can "
    "score. Each account takes the best method that covers it and clearly beats the baseline; "
    "the combination counts as best unless another leads it by a standard error.",
    wide=True,
    obeys_filter=False,
)
def ideology_methods(study: Study) -> Answer:
    dimensions = study.get(ideology_scores)
    authors = study.data.authors
    count = int(np.count_nonzero(authors))
    table = pd.DataFrame(
        {
            "dimension": name,
            "method": method,
            "tested": trial.tested,
            "accuracy": trial.accuracy,
            "baseline": trial.baseline,
            "coverage": np.count_nonzero(authors & ~np.isnan(found.by_method[method])) / count,
            "verdict": _verdict(found, method),
        }
        for name, found in dimensions.items()
        for method, trial in found.trials.items()
    )
    columns = [
        text_column("dimension", "Dimension", lambda name: wording.sentence(spoken(name))),
        text_column("method", "Method", METHODS.__getitem__),
        Column("accuracy", "Accuracy", lambda share: Cell(percent(share), bar=share)),
        Column("baseline", "Baseline", percent, minor=True),
        Column("tested", "Accounts tested", minor=True),
        Column("coverage", "Coverage", percent, minor=True),
        text_column("verdict", "Verdict", minor=True),
    ]
    drawing = grid(table, columns)
    for row, repeated in zip(drawing.rows, table.dimension.duplicated(), strict=True):
        row[0] = Cell("") if repeated else row[0]
    best = [
        f"{percent(found.trials[found.used[0]].accuracy)} ({spoken(name)})"
        for name, found in dimensions.items()
        if found.used
    ]
    finding = f"The methods in use are right for {wording.listing(best)} of test accounts."
    if not best:
        finding = "No method clearly beats the baseline, so no account is labelled."
    labelled = [f"{sum(found.labelled):,} {spoken(name)}" for name, found in dimensions.items()]
    basis = (
        f"{counted(count, 'author')} · training labels: {', '.join(labelled)} · embeddings: "
        f"{EMBEDDINGS[study.settings.embedding].lower()}"
    )
    if count > FITTED_ACCOUNTS:
        basis += (
            f" · each model is learnt from at most {FITTED_ACCOUNTS:,} accounts, and the accuracy "
            "includes that error"
        )
    return Answer(table, drawing, finding, basis)


def _verdict(found: Dimension, method: str) -> str:
    if method in found.used:
        return "Used" if method == found.used[0] else "Beats the baseline"
    if method == "outlets" and not all(found.outlets):
        return "Lacks outlets' accounts at both poles"
    if not all(found.labelled):
        return "Lacks labels at both poles"
    return (
        "No better than the baseline" if found.trials[method].tested else "Untestable without links"
    )
