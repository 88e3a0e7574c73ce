"""Getting data sets into the workspace."""

import json
from pathlib import Path
from typing import Any

import click

from polardash.cli.shared import (
    PATH,
    SETTINGS,
    changed_settings,
    open_workspace,
    settings_options,
)
from polardash.cli.terminal import Steps, describe_import
from polardash.settings import Settings


@click.command("import")
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=PATH, metavar="FILE_OR_FOLDER...")
@click.option("--accounts", type=PATH, help="A table of account attributes.")
@click.option("--follows", type=PATH, help="A table of follower, followed.")
@click.option("--domains", type=PATH, help="A table of rated news domains.")
@click.option("--undirected", is_flag=True, help="Ties have no direction.")
@click.option("--timezone", help="The zone of days, and of times without an offset.")
@click.option("--replace", "overwrite", is_flag=True, help="Replace a data set of this name.")
@click.option("--json", "as_json", is_flag=True, help="Print the receipt as JSON.")
@settings_options
def import_(
    name: str, files: tuple[Path, ...], overwrite: bool, as_json: bool, **options: Any
) -> None:
    """Read posts or edge lists into the workspace."""
    from polardash.readers import read_dataset

    workspace = open_workspace()
    workspace.check_new_name(name)
    settings = changed_settings(Settings(), options)
    reading = {option: value for option, value in options.items() if option not in SETTINGS}
    with Steps() as steps:
        with steps.doing("Reading"):
            data = read_dataset(files, **reading)
        if settings != Settings():
            from polardash.pipeline.sources import check_names

            check_names(data, settings)
        with steps.doing("Saving"):
            workspace.add(name, data, settings, overwrite)
    receipt = data.facts.receipt
    print(json.dumps(receipt, indent=1) if as_json else describe_import(name, receipt))


COMMANDS = (import_,)
