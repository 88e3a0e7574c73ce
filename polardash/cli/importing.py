"""Getting data sets into the workspace."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from polardash.cli.arrow_alone import start_arrow_alone
from polardash.cli.receipts import describe_addition, describe_import, describe_undo
from polardash.cli.shared import PATH, changed_settings, open_workspace, settings_options
from polardash.cli.terminal import Steps, say
from polardash.core.settings import MEANINGS
from polardash.errors import InputError

if TYPE_CHECKING:
    from polardash.store.workspace import Entry

_READING_OPTIONS = (
    click.option("--accounts", type=PATH, multiple=True, help="A table of account attributes."),
    click.option("--follows", type=PATH, multiple=True, help="A table of follower, followed."),
    click.option("--domains", type=PATH, multiple=True, help="A table of rated news domains."),
    click.option(
        "--column",
        multiple=True,
        metavar="PART=NAME",
        help="The column that plays a part, as author=user. Without a name, none does.",
    ),
    click.option("--undirected", is_flag=True, help="Ties have no direction."),
    click.option("--timezone", help="The zone of days, and of times without an offset."),
    click.option(
        "--dates",
        type=click.Choice(["day-first", "month-first"]),
        help="Whether 3/4/2024 is in April or in March, where the file does not show it.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the receipt as JSON."),
)


def _reading_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_READING_OPTIONS):
        command = option(command)
    return command


@click.command("import")
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE_OR_FOLDER...")
@_reading_options
@click.option("--replace", "overwrite", is_flag=True, help="Replace its data; its settings stay.")
@settings_options
def import_(**options: Any) -> None:
    """Read posts or graphs into the workspace. Formats are recognised by content."""
    start_arrow_alone()
    from polardash.importing.files import import_files

    chosen = {name: options.pop(name) for name in MEANINGS}
    _read(import_files, settle=lambda settings: changed_settings(settings, chosen), **options)


@click.command()
@click.argument("name")
@click.argument("files", nargs=-1, type=PATH, metavar="[FILE_OR_FOLDER]...")
@_reading_options
def add(**options: Any) -> None:
    """Add posts, or tables of accounts, follows or domains, to a data set."""
    from polardash.importing.files import add_files

    if not any(options[name] for name in ("files", "accounts", "follows", "domains")):
        raise InputError("Name the files to add.")
    _read(add_files, **options)


@click.command()
@click.argument("name")
def undo(name: str) -> None:
    """Take back the last addition to a data set. Its settings and story stay."""
    from polardash.importing.files import undo_addition

    workspace = open_workspace()
    entry = workspace.entry(name)
    print(describe_undo(entry, undo_addition(workspace, entry)))


@click.command()
@click.argument("example", required=False)
@click.option("--name", help="The data set to make, or to add domain lists to.")
def fetch(example: str | None, name: str | None) -> None:
    """Download a real example and import it. Without one, list them."""
    from polardash.importing.examples import EXAMPLES, fetch_example, find_example

    if example is None:
        print("\n".join(f"{key}: {one.title}. {one.credit}" for key, one in EXAMPLES.items()))
        return
    say(find_example(example).credit)
    with Steps() as steps, steps.doing("Downloading and reading"):
        entry = fetch_example(open_workspace(), example, name)
    print(describe_import(entry) if find_example(example).has_posts else describe_addition(entry))


def _read(
    read: Callable[..., "Entry"],
    name: str,
    files: tuple[Path, ...],
    column: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    if unclear := [choice for choice in column if "=" not in choice]:
        raise InputError(f"Write --column as PART=NAME, such as author={unclear[0]}.")
    columns = dict(choice.split("=", 1) for choice in column)
    with Steps() as steps, steps.doing("Reading"):
        entry = read(open_workspace(), name, files, columns=columns, **options)
    if as_json:
        print(json.dumps(entry.facts.receipt, indent=1))
    else:
        print(describe_addition(entry) if entry.additions else describe_import(entry))


COMMANDS = (import_, add, undo, fetch)
