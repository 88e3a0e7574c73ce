"""Getting results out."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from polardash.cli.privacy import privacy_options, public_accounts, say_withheld
from polardash.cli.shared import PATH, open_workspace, running_study
from polardash.cli.terminal import say
from polardash.core.selection import Selection
from polardash.errors import InputError

if TYPE_CHECKING:
    from polardash.presenting.presentation import Presentation


@click.command()
@click.argument("name")
@click.argument("table")
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="A .csv, .tsv, .json, .parquet or .xlsx file; .png or .svg for a panel; .gexf or .graphml "
    "for the network.",
)
@click.option("--filter", "query", default="", help="As in the dashboard's URL: side=left&q=vote.")
@privacy_options
def export(
    name: str, table: str, output: Path | None, query: str, pseudonymize: bool, public: str
) -> None:
    """Write a table, a figure or the network, computing what is missing."""
    from polardash.catalog import check_options
    from polardash.report.downloads import default_ending, export_file

    _check_folder(output)
    selection = Selection.parse(query.partition("?")[2] if "://" in query else query)
    check_options(selection)
    with _presentation(name, public_accounts(pseudonymize, public)) as shown:
        ending = output.suffix.lower() if output else default_ending(table)
        with _opened(output) as file:
            export_file(shown.study.view(selection), table, ending, file)


@click.command()
@click.argument("name")
@click.option("-o", "--output", type=PATH, required=True, help="A .html report, or .pptx slides.")
@click.option("--all", "everything", is_flag=True, help="Every finding, in place of the story.")
@privacy_options
def report(name: str, output: Path, everything: bool, pseudonymize: bool, public: str) -> None:
    """Write the story as one offline HTML file, or as slides."""
    from polardash.report.findings import left_out

    _check_folder(output)
    if output.suffix.lower() in (".html", ".htm"):
        from polardash.report.document import html_report as make
    elif output.suffix.lower() == ".pptx":
        from polardash.report.slides import slide_deck as make
    else:
        raise InputError(f"Cannot write “{output}”. Its name must end in .html or .pptx.")
    with (
        _presentation(name, public_accounts(pseudonymize, public)) as shown,
        _opened(output) as file,
    ):
        file.write(make(shown, everything))
        omissions = [] if everything else left_out(shown)
    for line in omissions:
        say(line)
    real = "" if pseudonymize else " It names real accounts; --pseudonymize would not."
    print(f"Wrote {output}.{real}")


@contextmanager
def _presentation(name: str, public: tuple[str, ...] | None) -> Iterator["Presentation"]:
    from polardash.presenting.presentation import Presentation, mask_for

    entry = open_workspace().entry(name)
    with running_study(entry) as study:
        mask = None if public is None else mask_for(entry, study, public)
        yield (shown := Presentation.of(entry, study, mask))
        own_texts = shown.own_texts()
    say_withheld(own_texts)


def _check_folder(output: Path | None) -> None:
    if output and not output.parent.is_dir():
        raise InputError(f"Cannot write “{output}”: there is no folder {output.parent}.")


def _opened(output: Path | None) -> AbstractContextManager[IO[bytes]]:
    from polardash.store.atomic import replacing

    return replacing(output) if output else nullcontext(sys.stdout.buffer)


COMMANDS = (export, report)
