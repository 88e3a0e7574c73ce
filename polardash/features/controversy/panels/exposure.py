"""How many camps, and who hears whom."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Grid, Heading
from polardash.charts.wording import listing, number, percent
from polardash.core.grids import top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.features.controversy.stages import camps
from polardash.features.verdict.graph_notes import graph_note
from polardash.features.verdict.stages import selected_graph, verdict

_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


def camp_names(study: Study) -> list[str]:
    """Each camp by its two most endorsed accounts."""
    graph, found = study.get(selected_graph), study.get(camps)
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
    found, names = study.get(camps), camp_names(study)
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
        weak = "" if study.get(verdict).reason == "camps" else " weakly divided"
        finding = (
            f"The data supports {_NUMBER_WORDS[found.count]}{weak} camps, where {own} of walks "
            "end at their own leaders."
        )
    return Answer(table, Grid(headings, rows), finding, graph_note(study))
