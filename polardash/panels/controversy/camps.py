"""How many camps, and who hears whom."""

import numpy as np
import pandas as pd

from polardash.panels.controversy.measures import graph_note
from polardash.panels.kit.drawings import Cell, Grid, Heading
from polardash.panels.kit.grids import top
from polardash.panels.kit.panel import Answer, panel
from polardash.panels.kit.wording import listing, number, percent
from polardash.pipeline import controversy
from polardash.pipeline.study import Study

_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


def camp_names(study: Study) -> list[str]:
    """Each camp by its two most endorsed accounts."""
    graph, found = study.get(controversy.selected_graph), study.get(controversy.camps)
    received = graph.weights.sum(axis=0)
    members = (np.flatnonzero(found.camp == camp) for camp in range(found.count))
    return [
        ", ".join(study.data.names(graph.accounts[nodes[top(received[nodes], 2)]]))
        for nodes in members
    ]


@panel(
    "Camps and their exposure",
    "The network is divided, and each part again, for as long as hidden ties confirm the divide. "
    "A row shows where random walks that start in that camp first meet a leading account. High "
    "values on the diagonal mean that each camp hears mainly its own leaders.",
)
def camp_exposure(study: Study) -> Answer:
    found, names = study.get(controversy.camps), camp_names(study)
    sizes, numbers = np.bincount(found.camp), range(1, found.count + 1)
    table = pd.DataFrame(
        {"camp": numbers, "name": names, "accounts": sizes}
        | {f"to_camp_{n}": found.exposure[:, n - 1] for n in numbers}
    )
    headings = [
        Heading("From camp"),
        Heading("Accounts", True),
        *(Heading(f"To {n}", True) for n in numbers),
    ]
    rows = [
        [
            Cell(f"{n}. {name}", note=name),
            Cell(number(size)),
            *(Cell(percent(share), shade=share) for share in found.exposure[n - 1]),
        ]
        for n, name, size in zip(numbers, names, sizes, strict=True)
    ]
    finding = "The data supports no division into camps."
    if found.count > 1:
        own = listing([percent(share) for share in np.diag(found.exposure)])
        weak = "" if study.get(controversy.verdict).reason == "camps" else " weakly divided"
        finding = (
            f"The data supports {_NUMBER_WORDS[found.count]}{weak} camps, where {own} of walks "
            "end at their own leaders."
        )
    return Answer(table, Grid(headings, rows), finding, graph_note(study))
