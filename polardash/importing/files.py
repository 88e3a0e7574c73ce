"""Getting a data set into the workspace."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from polardash.core.dataset import Dataset
from polardash.core.settings import Settings
from polardash.readers import read_dataset
from polardash.store.workspace import Entry, Workspace

DEMO = "demo"


def import_files(
    workspace: Workspace,
    name: str,
    sources: Sequence[Any],
    adding: bool = False,
    overwrite: bool = False,
    settle: Callable[[Settings], Settings] = lambda settings: settings,
    **reading: Any,
) -> Entry:
    """Make a data set of the files, or add them to one. `settle` changes its settings."""
    workspace.check_new_name(name)
    before = workspace.entry(name) if adding else None
    settings = settle(before.settings if before else Settings())
    data = read_dataset(sources, earlier=before.open() if before else None, **reading)
    if settings != Settings():
        _check(data, settings)
    return workspace.add(name, data, settings, overwrite, before)


def change_settings(workspace: Workspace, entry: Entry, settings: Settings) -> None:
    if settings != entry.settings:
        _check(entry.open(), settings)
        workspace.save_settings(entry.name, settings)


def _check(data: Dataset, settings: Settings) -> None:
    from polardash.features.camps.sources import check_names

    check_names(data, settings)


def add_demo(workspace: Workspace) -> Entry:
    from polardash import demo

    with TemporaryDirectory() as folder:
        demo.write_demo(Path(folder))
        data = read_dataset([folder], timezone="America/New_York")
    data.facts = replace(data.facts, title=demo.TITLE, about=demo.ABOUT)
    outlets = [site.account[0] for site in demo.load_vocabulary().sites if site.account]
    return workspace.add(DEMO, data, Settings(outlets=tuple(outlets)))
