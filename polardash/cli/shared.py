"""What the commands have in common: the settings as options, the workspace, a study."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from polardash.cli.terminal import Steps
from polardash.core.settings import MEANINGS, Settings, asking_for_model

if TYPE_CHECKING:
    from polardash.core.study import Study
    from polardash.store.workspace import Entry, Workspace

PATH = click.Path(path_type=Path)


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, meaning in reversed(MEANINGS.items()):
        default = getattr(Settings, name)
        kind = type(default) if isinstance(default, int | float) else str
        command = click.option(f"--{name.replace('_', '-')}", type=kind, help=meaning)(command)
    return command


def open_workspace() -> "Workspace":
    from polardash.store.workspace import Workspace

    return Workspace()


def changed_settings(settings: Settings, options: dict[str, Any]) -> Settings:
    return replace(
        settings, **asking_for_model({n: options[n] for n in MEANINGS if options[n] is not None})
    )


@contextmanager
def running_study(entry: "Entry") -> Iterator["Study"]:
    from polardash.store.studies import open_study

    with Steps() as steps:
        yield replace(open_study(entry), progress=lambda stage: steps.doing(stage.activity))
