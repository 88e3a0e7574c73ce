"""Who hears whom."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell
from polardash.charts.wording import listing, percent
from polardash.core.grids import top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.features.camps.camp_names import in_words
from polardash.features.camps.shares_grid import camp_cells, shares_grid
from polardash.features.controversy.stages import known_exposure, own_exposure
from polardash.features.verdict.current import FIND, current_verdict, has_known_camps
from polardash.features.verdict.graph_notes import graph_note
from polardash.features.verdict.stages import selected_graph


def _own_names(study: Study, camp: np.ndarray) -> list[Cell]:
    """A selection's own camps go by their two most endorsed accounts."""
    graph = study.get(selected_graph)
    members = (np.flatnonzero(camp[graph.accounts] == n) for n in range(1, camp.max() + 1))
    leaders = (graph.accounts[nodes[top(graph.received[nodes], 2)]] for nodes in members)
    return [
        Cell(f"{n}. {', '.join(study.data.names(rows))}", note=f"camp {n}")
        for n, rows in enumerate(leaders, 1)
    ]


@panel(
    "Camps and their exposure",
    "A row shows where random walks that start in that camp first meet one of each camp's ten "
    "best-connected accounts. High values on the diagonal mean that each camp hears mainly its own "
    "leaders. A walk takes many ties, so it crosses more often than a single tie does.",
)
def camp_exposure(study: Study) -> Answer:
    current = current_verdict(study)
    shares = study.get(own_exposure if current.own else known_exposure)
    names = _own_names(study, current.camp) if current.own else camp_cells(study)
    numbers = range(1, len(names) + 1)
    present = current.camp[study.get(selected_graph).accounts]
    sizes = np.bincount(present, minlength=len(names) + 1)[1:]
    table = pd.DataFrame(
        {"camp": numbers, "name": [name.text for name in names], "accounts": sizes}
        | {f"to_camp_{n}": shares[:, n - 1] for n in numbers}
    )
    own = shares.diagonal()[~np.isnan(shares.diagonal())]
    finding = "Only one camp takes part here, so it hears no other."
    if len(own) > 1:
        spread = f"{percent(own.min())} to {percent(own.max())}"
        finding = (
            f"In {'the ' if len(own) == len(names) else ''}{in_words(len(own))} "
            f"{'groups' if current.causes.cause else 'camps'}, "
            f"{listing(list(map(percent, own))) if len(own) <= 3 else spread} of random walks end "
            "at their own leaders."
        )
    filtered = not study.scope.is_everything and has_known_camps(study)
    controls = (FIND,) if filtered else ()
    drawing = shares_grid(names, "Accounts", sizes, shares)
    return Answer(table, drawing, finding, graph_note(study), controls)
