"""The user's own columns as signals: `attr.NAME` of the accounts, and `post.NAME` of the posts."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import Dataset
from polardash.core.filter import FILTERS, Filter
from polardash.core.selection import ATTRIBUTE_PREFIX, POST_PREFIX
from polardash.core.signal import Category, Measure, Signal
from polardash.errors import InputError


def all_signals(data: Dataset) -> list[Signal]:
    """The features' signals, and then the data set's own."""
    declared = [one for one in FILTERS.values() if isinstance(one, Signal)]
    return [*declared, *column_signals(data)]


def column_signals(data: Dataset) -> list[Signal]:
    prefixes = (ATTRIBUTE_PREFIX, POST_PREFIX)
    return [_signal(data, prefix, name) for prefix in prefixes for name in _columns(data, prefix)]


def find_filter(data: Dataset, name: str) -> Filter:
    if name in FILTERS:
        return FILTERS[name]
    prefix = ATTRIBUTE_PREFIX if name.startswith(ATTRIBUTE_PREFIX) else POST_PREFIX
    column, known = name.removeprefix(prefix), _columns(data, prefix)
    for spelling in (column, column.lower()):
        if spelling in known:
            return _signal(data, prefix, spelling)
    lack = "Posts have no column" if prefix == POST_PREFIX else "Accounts have no attribute"
    raise InputError(f"{lack} “{column}”. They have: {', '.join(known) or 'none'}.")


def _columns(data: Dataset, prefix: str) -> dict[str, pa.Array]:
    return data.post_columns if prefix == POST_PREFIX else data.attributes


def _signal(data: Dataset, prefix: str, name: str) -> Signal:
    column = _columns(data, prefix)[name]
    declared: dict[str, Any] = {
        "name": prefix + name,
        "title": name.replace("_", " ").capitalize(),
        "level": "post" if prefix == POST_PREFIX else "account",
    }
    if pa.types.is_dictionary(column.type):
        return text_column(lambda _: column, **declared)
    return Measure(
        **declared,
        stage=None,
        identifying=True,
        values=lambda _: column.to_numpy(zero_copy_only=False),
    )


def text_column(column_of: Callable[[Dataset], pa.DictionaryArray], **declared: Any) -> Category:
    """The signal whose values are the distinct cells of a column."""

    def codes(data: Dataset) -> np.ndarray:
        places = column_of(data).indices
        return pc.add(places, pa.scalar(1, places.type)).fill_null(0).to_numpy()

    def keys(data: Dataset) -> pa.Array:
        cells = column_of(data).dictionary
        return pa.concat_arrays([pa.array([""], cells.type), cells])

    return Category(
        **declared,
        stage=None,
        identifying=True,
        values=codes,
        keys=keys,
        labels=lambda study: keys(study.data).to_pylist(),
        export_as="key",
    )
