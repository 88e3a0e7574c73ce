"""The commands and their options. docs/commands.md describes each."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from polardash.cli.terminal import Steps, describe_import, say
from polardash.errors import InputError, PolardashError, Unavailable
from polardash.selection import Selection
from polardash.settings import Settings

if TYPE_CHECKING:
    from polardash.pipeline.study import Study
    from polardash.store.workspace import Entry, Workspace

_PATH = click.Path(path_type=Path)
_SETTINGS = {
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
}


def _settings_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, meaning in reversed(_SETTINGS.items()):
        default = getattr(Settings, name)
        kind = type(default) if isinstance(default, int | float) else str
        command = click.option(f"--{name.replace('_', '-')}", type=kind, help=meaning)(command)
    return command


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="polardash")
def polardash() -> None:
    """See how polarized a conversation is. Without a command, opens the dashboard."""


@polardash.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    default=8050,
    type=click.IntRange(0, 65535),
    help="The port (default 8050); 0 picks a free one.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--demo", is_flag=True, help="Add the demo, even beside other data sets.")
def serve(host: str, port: int, no_browser: bool, demo: bool) -> None:
    """Open the dashboard. An empty workspace gets a fictional demo."""
    from polardash.pipeline.importing import add_demo
    from polardash.pipeline.study import Study
    from polardash.web import server

    workspace = _workspace()
    if demo or not workspace.names():
        with Steps() as steps, steps.doing("Making the demo"):
            Study.of(add_demo(workspace)).run()
    server.serve(workspace, host, port, not no_browser, say)


@polardash.command("import")
@click.argument("name")
@click.argument("files", nargs=-1, required=True, type=_PATH, metavar="FILE_OR_FOLDER...")
@click.option("--accounts", type=_PATH, help="A table of account attributes.")
@click.option("--follows", type=_PATH, help="A table of follower, followed.")
@click.option("--domains", type=_PATH, help="A table of rated news domains.")
@click.option("--undirected", is_flag=True, help="Ties have no direction.")
@click.option("--timezone", help="The zone of days, and of times without an offset.")
@click.option("--replace", "overwrite", is_flag=True, help="Replace a data set of this name.")
@click.option("--json", "as_json", is_flag=True, help="Print the receipt as JSON.")
@_settings_options
def import_(
    name: str, files: tuple[Path, ...], overwrite: bool, as_json: bool, **options: Any
) -> None:
    """Read posts or edge lists into the workspace."""
    from polardash.readers import read_dataset

    workspace = _workspace()
    workspace.check_new_name(name)
    settings = _changed(Settings(), options)
    reading = {option: value for option, value in options.items() if option not in _SETTINGS}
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


@polardash.command()
@click.argument("name")
@click.option("--core", is_flag=True, help="Only the core study.")
@_settings_options
def analyze(name: str, core: bool, **options: Any) -> None:
    """Compute what the pages show. Settings given here are kept."""
    from polardash.pipeline import network
    from polardash.pipeline.sources import check_names

    workspace = _workspace()
    entry = workspace.entry(name)
    if (settings := _changed(entry.settings, options)) != entry.settings:
        check_names(entry.open(), settings)
        workspace.save_settings(name, settings)
    with _study(workspace.entry(name)) as study:
        study.run()
        if not core:
            from polardash.panels.pages import prepare_pages

            prepare_pages(study)
        try:
            graph, found = study.get(network.graph), study.get(network.communities)
            outcome = (
                f"{graph.nodes:,} accounts, {graph.edges:,} ties and {found.count:,} communities."
            )
        except Unavailable as reason:
            outcome = f"no network. {reason}"
    print(f"Analysed “{name}”: {outcome}")


@polardash.command()
@click.argument("name")
@click.argument("table")
@click.option("-o", "--output", type=_PATH, help="A .csv, .tsv, .json, .parquet or .xlsx file.")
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
    with _study(_workspace().entry(name)) as whole:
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


@polardash.command("list")
def list_() -> None:
    """List the data sets in the workspace."""
    workspace = _workspace()
    names = workspace.names()
    say(f"Workspace: {workspace.root}" + ("" if names else " (empty)"))
    for name in names:
        try:
            receipt = workspace.entry(name).facts.receipt
            counts = f"{receipt['posts']:>11,} posts  {receipt['authors']:>10,} authors"
            print(f"{name:<{max(map(len, names))}}  {counts}")
        except PolardashError as error:
            print(f"{name}  {error}")


@polardash.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove a data set and its results. The files it came from stay."""
    _workspace().remove(name)
    print(f"Removed “{name}”.")


def _workspace() -> "Workspace":
    from polardash.store.workspace import Workspace

    return Workspace()


def _changed(settings: Settings, options: dict[str, Any]) -> Settings:
    return replace(settings, **{n: options[n] for n in _SETTINGS if options[n] is not None})


@contextmanager
def _study(entry: "Entry") -> Iterator["Study"]:
    from polardash.pipeline.study import Study

    with Steps() as steps:
        yield replace(Study.of(entry), progress=lambda stage: steps.doing(stage.activity))
