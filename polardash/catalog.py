"""The features, and all that they bring. Adding one takes a folder, and its line in FEATURES."""

from difflib import get_close_matches
from importlib import import_module
from typing import TypeVar

import pandas as pd

from polardash.core.dataset import Dataset
from polardash.core.feature import Feature
from polardash.core.filter import FILTERS
from polardash.core.panel import QUESTIONS, Panel
from polardash.core.selection import FILTER_NAMES, LEAVE_OUT, Selection
from polardash.core.settings import SHARED_SETTINGS, Settings
from polardash.core.stage import OPTION, STAGES
from polardash.core.study import Study
from polardash.errors import InputError

T = TypeVar("T")

# Each imports only those before it.
FEATURES = (
    "text",
    "ties",
    "debates",
    "stance",
    "camps",
    "communities",
    "posts",
    "words",
    "topics",
    "labels",
    "hostility",
    "verdict",
    "subjects",
    "influence",
    "network",
    "controversy",
    "echo",
    "ideology",
    "timeline",
    "switchers",
    "threads",
    "split",
    "coordination",
    "overview",
    "data",
    "exports",
)


def _by_name(named: list[tuple[str, T]]) -> dict[str, T]:
    found: dict[str, T] = {}
    for name, part in named:
        if found.setdefault(name, part) is not part:
            raise ValueError(f"Two features bring something named “{name}”.")
    return found


_ALL: list[Feature] = [import_module(f"polardash.features.{n}.feature").FEATURE for n in FEATURES]
_PAGES = [page for feature in _ALL for page in feature.pages]
_PAGES.sort(key=lambda page: (QUESTIONS.index(page.question), page.order))

PAGES = _by_name([(page.name, page) for page in _PAGES])
PANELS = _by_name([(panel.name, panel) for page in _PAGES for panel in page.every_panel])
TABLES = _by_name([pair for feature in _ALL for pair in feature.tables.items()])
RECORDS = _by_name([pair for feature in _ALL for pair in feature.records.items()])
NETWORKS = _by_name([pair for feature in _ALL for pair in feature.networks.items()])
EDITS = _by_name([pair for feature in _ALL for pair in feature.edits.items()])
OPTIONS = {
    *("dataset", "open", LEAVE_OUT, *SHARED_SETTINGS),
    *(name for feature in _ALL for name in feature.options),
    *(n.removeprefix(OPTION) for s in STAGES.values() for n in s.inputs if n.startswith(OPTION)),
}
SIGNALS = _by_name([(one.name, one) for feature in _ALL for one in feature.signals])
FILTERS.update(SIGNALS)
FILTER_NAMES.update(SIGNALS)
if FILTER_NAMES & OPTIONS:
    raise ValueError(f"These name both a filter and an option: {FILTER_NAMES & OPTIONS}.")


def find_panel(name: str) -> Panel:
    if name not in PANELS:
        raise InputError(f"There is no panel “{name}”. There are: {', '.join(PANELS)}.")
    return PANELS[name]


def table(study: Study, name: str) -> pd.DataFrame:
    """A whole table, or the table behind a panel."""
    if name in TABLES:
        return TABLES[name](study)
    if name in PANELS:
        return PANELS[name].answer(study).whole_table()
    if name in RECORDS:
        return pd.json_normalize(RECORDS[name](study))
    raise InputError(
        f"There is no table “{name}”. There are: {', '.join([*RECORDS, *TABLES, *PANELS])}."
    )


def check_options(selection: Selection) -> None:
    """Refuse a misspelt name, which would otherwise be passed over."""
    for name in selection.unfiltered().names:
        if name not in OPTIONS and not name.endswith((".sort", ".page")):
            known = [*sorted(FILTER_NAMES), *sorted(OPTIONS)]
            hint = f"There are: attr.NAME, post.NAME, {', '.join(known)}."
            if near := get_close_matches(name.lower(), known, 1):
                hint = f"Do you mean “{near[0]}”?"
            raise InputError(f"There is no filter or option “{name}”. {hint}")


def check_settings(data: Dataset, settings: Settings) -> None:
    """Refuse settings that name accounts, columns or languages that are not there."""
    for feature in _ALL:
        if feature.check:
            feature.check(data, settings)
