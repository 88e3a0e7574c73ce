"""The user's own columns as signals: `attr.NAME` of the accounts, and `post.NAME` of the posts."""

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
        "stage": None,
        "identifying": True,
    }
    if not pa.types.is_dictionary(column.type):
        return Measure(**declared, values=lambda _: column.to_numpy(zero_copy_only=False))

    def codes(_: Dataset) -> np.ndarray:
        return pc.add(column.indices, pa.scalar(1, column.indices.type)).fill_null(0).to_numpy()

    def keys(_: Any) -> pa.Array:
        return pa.concat_arrays([pa.array([""], column.dictionary.type), column.dictionary])

    return Category(
        **declared, values=codes, keys=keys, labels=lambda s: keys(s).to_pylist(), export_as="key"
    )
