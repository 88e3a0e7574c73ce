"""How well the labels extend, and the labels themselves."""

import numpy as np
import pandas as pd

from polardash.charts.palette import MEASURE
from polardash.charts.plots import Chart, axis, guide, hover
from polardash.charts.wording import counted, number, percent, shortened
from polardash.core.grids import Paging, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.labels.methods.classifier import Learning
from polardash.features.labels.stages import extended_labels, stored_answers


def accuracy_sentence(found: Learning) -> str:
    return (
        f"The classifier is right on {percent(found.accuracy[-1])} of the labelled posts that it "
        f"had not seen. Always guessing the commonest label gives {percent(found.guessing)}."
    )


@panel(
    "How well the labels extend",
    "Each labelled text is predicted by a classifier that was not shown it, with ever more of the "
    "other labels. While the line still rises, more labels will help. It learns from words, so it "
    "finds subjects more easily than stance or irony.",
    obeys_filter=False,
)
def label_accuracy(study: Study) -> Answer:
    found = study.get(extended_labels).learning
    table = pd.DataFrame({"labels": found.labels, "accuracy": found.accuracy})
    notes = [f"{number(n)} labels: {percent(right)} right" for n, right in table.to_numpy()]
    trace = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": found.labels.tolist(),
        "y": found.accuracy.tolist(),
        "line": {"color": MEASURE},
        **hover(notes),
    }
    layout = {
        "xaxis": axis("Labels", rangemode="tozero", showgrid=False),
        "yaxis": axis("Right on unseen posts", tickformat=".0%", range=[0, 1.02]),
        "shapes": [guide(found.guessing, "y", "Always guessing")],
    }
    basis = f"{counted(found.tested, 'labelled text')}, each held out once"
    table = table.assign(guessing=found.guessing)
    return Answer(table, Chart([trace], layout, 380), accuracy_sentence(found), basis)


def answer_rows(study: Study) -> pd.DataFrame:
    columns = ["question", "label", "id", "author", "text"]
    return pd.DataFrame(study.get(stored_answers), columns=columns)


@panel(
    "Your labels",
    "Every label that was given on this page, the newest first. The CSV has their full texts.",
    wide=True,
    obeys_filter=False,
)
def your_labels(study: Study) -> Answer:
    table = answer_rows(study)
    if table.empty:
        raise Unavailable("No posts have been labelled on this page yet.")
    paging = Paging(study, "your_labels")
    columns = [text_column(name, name.capitalize()) for name in ("question", "label", "author")]
    columns.append(text_column("text", "Post", lambda text: shortened(text, 120)))
    drawing = grid(table.iloc[paging.rows(np.arange(len(table)))], columns, paging, len(table))
    return Answer(table, drawing, f"You have given {counted(len(table), 'label')}.", "")
