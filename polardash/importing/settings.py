"""Keeping a data set's settings true to its data, when either changes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from polardash.core.dataset import Dataset
from polardash.core.settings import Settings
from polardash.errors import InputError
from polardash.presenting.pins import secure_pins
from polardash.store.manifest import differing
from polardash.store.workspace import Entry, Workspace

_NAME_LISTS = ("left", "right", "outlets", "leaders")
# These make sense only together: the anchors may be values of the labels column.
_SIDES = ("labels", "left", "right")


def change_settings(workspace: Workspace, entry: Entry, settings: Settings) -> None:
    """Saves only what differs from the entry's, so that nobody else's change is reverted."""
    if changes := differing(settings, entry.settings):
        check_installed(changes)
        check_settings(entry.open(), settings)
        secure_pins(entry)
        workspace.save_settings(entry.name, changes)


def check_installed(changes: Mapping[str, Any]) -> None:
    """A method that cannot run is not saved, since it would stop every page that needs it."""
    if changes.get("method") == "infomap":
        from polardash.methods.community_detection import require_infomap

        require_infomap()


def check_settings(data: Dataset, settings: Settings) -> None:
    if settings != Settings():
        from polardash import catalog

        catalog.check_settings(data, settings)


def fitted(data: Dataset, settings: Settings) -> Settings:
    """The settings without the accounts and columns that this data lacks."""
    if _fits(data, settings):
        return settings
    present: dict[str, Any] = {
        setting: tuple(name for name in getattr(settings, setting) if _is_in(data, name))
        for setting in _NAME_LISTS
    }
    chosen = differing(replace(settings, **present), Settings())
    kept = Settings()
    for group in (_SIDES, *((name,) for name in chosen)):
        more = replace(kept, **{name: chosen[name] for name in group if name in chosen})
        if _fits(data, more):
            kept = more
    return kept


def describe_set_aside(entry: Entry, labels: Mapping[str, str]) -> str:
    """`labels` says what to call each setting."""
    parts = []
    for name, chosen in entry.set_aside.items():
        if isinstance(chosen, tuple):
            chosen = ", ".join(one for one in chosen if one not in getattr(entry.settings, name))
        parts.append(f"{chosen} ({labels.get(name, name)})")
    if not parts:
        return ""
    return f"Set aside until the data has them again: {'; '.join(parts)}."


def _fits(data: Dataset, settings: Settings) -> bool:
    try:
        check_settings(data, settings)
    except InputError:
        return False
    return True


def _is_in(data: Dataset, name: str) -> bool:
    """As an account, or as a value of the accounts table."""
    values = (pc.utf8_lower(column.dictionary) for column in data.attributes.values())
    return data.find(name) is not None or any(name.lower() in v.to_pylist() for v in values)
