"""Hostility from a column of the user's."""

import numpy as np
import pyarrow as pa

from polardash.core.dataset import NONE, Dataset
from polardash.errors import InputError

_ANSWERS = {"true": 1.0, "yes": 1.0, "1": 1.0, "false": 0.0, "no": 0.0, "0": 0.0}


def given_scores(data: Dataset, name: str) -> tuple[np.ndarray, float]:
    """Per post from 0 to 1, or NaN if empty, and the column's own value that became 0.5.

    A column that goes beyond 1 is scaled from its lowest value to its highest.
    """
    column = next((one for key, one in data.post_columns.items() if key.lower() == name), None)
    if column is None:
        known = "".join(f", {other}" for other in data.post_columns)
        raise InputError(
            f"The posts have no column “{name}”. Hostility can come from: lexicon, model{known}."
        )
    values = _numbers(column, name)
    if np.isnan(values).all():
        raise InputError(f"The column “{name}” is empty.")
    low, high = np.nanmin(values), np.nanmax(values)
    if low < 0 or np.isinf(high) or low == high > 1:
        raise InputError(
            f"The column “{name}” runs from {low:g} to {high:g}, which is no scale of hostility. "
            "Give numbers from 0 up, the higher the more hostile."
        )
    if high <= 1:
        return values, 0.5
    return (values - low) / (high - low), float(low + high) / 2


def _numbers(column: pa.Array, name: str) -> np.ndarray:
    if not pa.types.is_dictionary(column.type):
        return column.to_numpy(zero_copy_only=False)
    answers = [value.strip().lower() for value in column.dictionary.to_pylist()]
    if not set(answers) <= set(_ANSWERS):
        raise InputError(
            f"To give hostility, the column “{name}” must hold numbers, or yes and no."
        )
    return np.array([*map(_ANSWERS.get, answers), np.nan])[
        column.indices.fill_null(NONE).to_numpy()
    ]
