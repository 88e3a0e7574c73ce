"""Looking after the data sets in the workspace."""

import click

from polardash.cli.shared import open_workspace
from polardash.cli.terminal import say
from polardash.errors import PolardashError


@click.command("list")
def list_() -> None:
    """List the data sets in the workspace."""
    workspace = open_workspace()
    names = workspace.names()
    say(f"Workspace: {workspace.root}" + ("" if names else " (empty)"))
    for name in names:
        try:
            entry = workspace.entry(name)
            receipt = entry.facts.receipt
            counts = f"{receipt['posts']:>11,} posts  {receipt['authors']:>10,} authors"
            if added := len(entry.additions):
                counts += f"  {added} {'addition' if added == 1 else 'additions'}"
            print(f"{name:<{max(map(len, names))}}  {counts}")
        except PolardashError as error:
            print(f"{name}  {error}")


@click.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a data set and its results. The files it came from stay."""
    open_workspace().remove(name)
    print(f"Removed “{name}”.")


@click.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Give a data set another name. Its settings and results stay."""
    open_workspace().rename(name, new_name)
    print(f"Renamed “{name}” to “{new_name}”.")


COMMANDS = (list_, rename, remove)
