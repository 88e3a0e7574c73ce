"""Getting results out."""

import json
import sys
from pathlib import Path

import click

from polardash.cli.shared import (
    PATH,
    open_workspace,
    running_study,
)
from polardash.errors import InputError
from polardash.selection import Selection


@click.command()
@click.argument("name")
@click.argument("table")
@click.option("-o", "--output", type=PATH, help="A .csv, .tsv, .json, .parquet or .xlsx file.")
@click.option("--filter", "query", default="", help="As in the dashboard's URL: side=left&q=vote.")
def export(name: str, table: str, output: Path | None, query: str) -> None:
    """Write a table, such as summary or accounts, computing what is missing."""
    from polardash.panels import exports, files
    from polardash.store.atomic import replacing

    ending = output.suffix.lower() if output else ".json" if table in exports.RECORDS else ".csv"
    if ending not in files.ENDINGS:
        raise InputError(
            f"Cannot write “{output}”. Its name must end in {', '.join(files.ENDINGS)}."
        )
    if output and not output.parent.is_dir():
        raise InputError(f"Cannot write “{output}”: there is no folder {output.parent}.")
    with running_study(open_workspace().entry(name)) as whole:
        study = whole.view(Selection.parse(query.partition("?")[2] if "://" in query else query))
        if table in exports.RECORDS and ending == ".json":
            content = json.dumps(exports.RECORDS[table](study), indent=1).encode() + b"\n"
        else:
            content = files.encode(exports.table(study, table), ending)
    if output is None:
        sys.stdout.buffer.write(content)
    else:
        with replacing(output) as file:
            file.write(content)


COMMANDS = (export,)
