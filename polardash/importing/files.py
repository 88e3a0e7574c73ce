"""Getting a data set into the workspace, adding to it, and taking that back."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from polardash.core.dataset import Dataset
from polardash.core.settings import Settings
from polardash.errors import PolardashError
from polardash.importing.settings import check_installed, check_settings, fitted
from polardash.presenting.pins import secure_pins
from polardash.readers import read_dataset
from polardash.store.manifest import differing
from polardash.store.names import check_name
from polardash.store.workspace import Entry, Workspace

DEMO = "demo"
Settle = Callable[[Settings], Settings]


def import_files(
    workspace: Workspace,
    name: str,
    sources: Sequence[Any],
    overwrite: bool = False,
    settle: Settle = lambda settings: settings,
    step_id: str = "",
    **reading: Any,
) -> Entry:
    check_name(name)
    check_installed(differing(settle(Settings()), Settings()))
    return store(workspace, name, read_dataset(sources, **reading), overwrite, settle, step_id)


def store(
    workspace: Workspace,
    name: str,
    data: Dataset,
    overwrite: bool = False,
    settle: Settle = lambda settings: settings,
    step_id: str = "",
) -> Entry:
    """A data set that had this name passes on its settings, and `settle` changes them."""
    kept = workspace.chosen_settings(name)
    chosen, in_effect = settle(kept), settle(fitted(data, kept))
    check_settings(data, in_effect)
    if name in workspace.names():
        with suppress(PolardashError):  # A damaged data set can still be replaced.
            secure_pins(workspace.entry(name))
    return workspace.add(name, data, chosen, overwrite, differing(in_effect, chosen), step_id)


def add_files(
    workspace: Workspace, name: str, sources: Sequence[Any], step_id: str = "", **reading: Any
) -> Entry:
    entry = workspace.entry(name)
    data = read_dataset(sources, earlier=entry.open(), **reading)
    secure_pins(entry)
    return workspace.extend(entry, data, _stand_ins(workspace, name, data), step_id)


def undo_addition(workspace: Workspace, entry: Entry) -> Entry:
    return workspace.undo(entry, _stand_ins(workspace, entry.name, entry.before_last_addition()))


def _stand_ins(workspace: Workspace, name: str, data: Dataset) -> dict[str, Any]:
    chosen = workspace.chosen_settings(name)
    return differing(fitted(data, chosen), chosen)


def add_demo(workspace: Workspace) -> Entry:
    """An earlier demo is renewed, with its settings and story, unless the user has added to it."""
    from polardash import demo

    earlier = workspace.entry(DEMO) if DEMO in workspace.names() else None
    is_ours = earlier is not None and earlier.facts.title == demo.TITLE
    if earlier and is_ours and earlier.additions:
        return earlier
    with TemporaryDirectory() as folder:
        demo.write_demo(Path(folder))
        data = read_dataset([folder], timezone="America/New_York")
    data.facts = replace(data.facts, title=demo.TITLE, about=demo.ABOUT)
    if is_ours:
        return store(workspace, DEMO, data, overwrite=True)
    outlets = [site.account[0] for site in demo.load_vocabulary().sites if site.account]
    return workspace.add(DEMO, data, Settings(outlets=tuple(outlets)))
