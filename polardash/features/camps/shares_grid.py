"""A grid of how each camp shares something out among all camps."""

import numpy as np

from polardash.charts.drawings import Cell, Grid, Heading
from polardash.charts.wording import number, percent
from polardash.core.study import Study
from polardash.features.camps.camp_names import camps_of

# A cell without any shade is set as plain text, which would break the grid.
_FAINTEST = 0.001


def shares_grid(camps: list[Cell], unit: str, sizes: np.ndarray, shares: np.ndarray) -> Grid:
    """A row per camp: its name, its size in `unit`, and its `shares` (NaN where it has none)."""
    headings = [Heading("From"), Heading(unit, True)]
    headings += [Heading(f"To {camp.note or camp.text}", True) for camp in camps]
    rows = [
        [
            camp,
            Cell(number(size), camp.link),
            *(Cell(percent(share), shade=float(np.fmax(share, _FAINTEST))) for share in row),
        ]
        for camp, size, row in zip(camps, sizes, shares, strict=True)
    ]
    return Grid(headings, rows)


def camp_cells(study: Study) -> list[Cell]:
    """Camp 1 first. Each opens the accounts that lead it."""
    camps = camps_of(study)
    return [
        Cell(camps.names[n], study.selection.link("influence", camp=n), camps.tones[n])
        for n in range(1, camps.count + 1)
    ]
