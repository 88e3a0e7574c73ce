"""What the commands have in common: the settings as options, the workspace, a study."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from polardash.cli.terminal import Steps
from polardash.core.settings import Settings, asking_for_model

if TYPE_CHECKING:
    from polardash.core.study import Study
    from polardash.store.workspace import Entry, Workspace

PATH = click.Path(path_type=Path)
SETTINGS = {
    "relation": "The ties: repost (default), reply, quote or mention.",
    "method": "Communities by louvain (default), leiden or infomap.",
    "resolution": "From 0.01 to 10 (default 1). Higher gives smaller communities.",
    "seed": "Seed for all that is random (default 0).",
    "left": "Accounts, or values of --labels, that are Left: a,b,c.",
    "right": "Accounts, or values of --labels, that are Right.",
    "labels": "A column of the accounts table that gives sides.",
    "outlets": "Score follows by PCA on just these accounts.",
    "language": "Stop-word languages, as de,en (default: detected).",
    "stop_words": "Further words to leave out of word lists.",
    "topic_model": "Topics by nmf (default) or lda.",
    "topic_count": "The number of topics, from 2 to 50 (default 0: chosen by coherence).",
    "topic_keywords": "Your own topics, as 'Health: mask, vaccin*; Courts: judge'.",
    "leaders": "The accounts of the engagement graph (default: the five most reposted).",
    "embedding": "Text embeddings for ideology: learnt (default) or pretrained.",
}


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, meaning in reversed(SETTINGS.items()):
        default = getattr(Settings, name)
        kind = type(default) if isinstance(default, int | float) else str
        command = click.option(f"--{name.replace('_', '-')}", type=kind, help=meaning)(command)
    return command


def open_workspace() -> "Workspace":
    from polardash.store.workspace import Workspace

    return Workspace()


def changed_settings(settings: Settings, options: dict[str, Any]) -> Settings:
    return replace(
        settings, **asking_for_model({n: options[n] for n in SETTINGS if options[n] is not None})
    )


@contextmanager
def running_study(entry: "Entry") -> Iterator["Study"]:
    from polardash.core.study import Study

    with Steps() as steps:
        yield replace(Study.of(entry), progress=lambda stage: steps.doing(stage.activity))
