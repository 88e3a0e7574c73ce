"""What a feature brings. catalog.py lists the features, and every interface reads it there."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from polardash.core.dataset import Dataset
from polardash.core.filter import Filter
from polardash.core.panel import Page
from polardash.core.settings import Settings
from polardash.core.study import Study

# Changes one piece of the user's work in place, by a form, and says what it did.
Edit = Callable[[dict[str, Any], Study, Mapping[str, str]], str]


@dataclass(frozen=True, kw_only=True)
class Feature:
    """`tables` and `records` are exports beside the panels' own tables, and so are `networks`:
    networkx graphs whose nodes have an `x`, `y`, `size` and `color`.

    `options` are the URL's names that its panels read; those of its stages are known already.
    `edits` are by the name of the work that they change. `check` refuses settings that name what
    the data does not have.
    """

    pages: tuple[Page, ...] = ()
    signals: tuple[Filter, ...] = ()
    tables: Mapping[str, Callable[[Study], pd.DataFrame]] = field(default_factory=dict)
    records: Mapping[str, Callable[[Study], dict[str, Any]]] = field(default_factory=dict)
    networks: Mapping[str, Callable[[Study], Any]] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    edits: Mapping[str, Edit] = field(default_factory=dict)
    check: Callable[[Dataset, Settings], object] | None = None
