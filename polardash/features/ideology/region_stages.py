"""The stage that places accounts in US states."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from polardash.core.dataset import NONE, Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.ideology.methods.places import Gazetteer, State
from polardash.resources import DATA

_STATE_COLUMNS = ("state", "us_state", "state_code", "state_name", "region")
# Brazil and Australia have a PA and a WA too, but then most of the column is not US states.
_LEAST_SHARE = 0.8


@dataclass(frozen=True)
class States:
    """Each account's place in the gazetteer's states, or NONE, and the columns that told."""

    state: np.ndarray
    columns: list[str]


@cache
def gazetteer() -> Gazetteer:
    with (DATA / "us-states.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return Gazetteer(
        State(code, name, int(row), int(column), *(re.findall("[^;]+", cell) for cell in places))
        for code, name, row, column, *places in rows
    )


@stage("Placing accounts in states", text=fixed_terms)
def us_states(data: Dataset) -> States:
    """A column of states comes first. Profile locations fill its gaps."""

    def read(column: str, parse: Callable[[str], int]) -> np.ndarray:
        values = data.attributes[column]
        parsed = np.array([*map(parse, values.dictionary.to_pylist()), NONE], np.int8)
        return parsed[values.indices.fill_null(NONE).to_numpy()]

    found = {}
    for column in (name for name in _STATE_COLUMNS if name in data.attributes):
        state, values = read(column, gazetteer().state), data.attributes[column]
        if np.sum(state != NONE) >= _LEAST_SHARE * (len(values) - values.null_count):
            found[column] = state
    for column in (name for name in data.attributes if name.endswith("location")):
        found[column] = read(column, gazetteer().location)

    state, columns = np.full(data.account_count, NONE, np.int8), []
    for column, told in found.items():
        if (gaps := (state == NONE) & (told != NONE)).any():
            state[gaps] = told[gaps]
            columns.append(column)
    if not columns:
        raise Unavailable(
            "No account is known to be in a US state. Add a table of accounts on the Data page, "
            "with a column “state” or “location”."
        )
    return States(state, columns)
