"""The commands and their options. docs/commands.md describes each."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from polardash.cli.terminal import Steps, describe_import, say
from polardash.errors import InputError, PolardashError, Unavailable
from polardash.selection import Selection
from polardash.settings import Settings

if TYPE_CHECKING:
    from polardash.pipeline.study import Study
    from polardash.store.workspace import Entry, Workspace

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Name = Annotated[str, Argument(help="The data set's name.")]
Seed = Annotated[int | None, Option(help="Seed for all that is random. [default: 0]")]
Relation = Annotated[str | None, Option(help="Ties: repost (default), reply, quote or mention.")]
Method = Annotated[str | None, Option(help="Communities: louvain (default), leiden or infomap.")]
Resolution = Annotated[float | None, Option(help="0.01 to 10; higher gives smaller communities.")]
Left = Annotated[str | None, Option(help="Accounts or label values that are Left: a,b,c.")]
Right = Annotated[str | None, Option(help="Accounts or label values that are Right.")]
Labels = Annotated[str | None, Option(help="A column of the accounts table that gives sides.")]
Outlets = Annotated[str | None, Option(help="Score follows by PCA on just these accounts.")]
Language = Annotated[str | None, Option(help="Stop-word languages, as de,en. [default: detected]")]
StopWords = Annotated[str | None, Option(help="Further words to leave out of word lists.")]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("polardash"))
        raise typer.Exit


@app.callback()
def polardash(
    version: Annotated[
        bool, Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """See how polarized a conversation is. Without a command, opens the dashboard."""


@app.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8050,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
    demo: Annotated[bool, Option("--demo", help="Add the demo, even beside other data.")] = False,
) -> None:
    """Open the dashboard. An empty workspace gets a fictional demo."""
    from polardash.pipeline.importing import add_demo
    from polardash.pipeline.study import Study
    from polardash.web import server

    workspace = _workspace()
    if demo or not workspace.names():
        with Steps() as steps, steps.doing("Making the demo"):
            Study.of(add_demo(workspace)).run()
    server.serve(workspace, host, port, not no_browser, say)


@app.command("import")
def import_(
    context: typer.Context,
    name: Name,
    files: Annotated[list[Path], Argument(help="Posts or edge lists: files or folders.")],
    accounts: Annotated[Path | None, Option(help="A table of account attributes.")] = None,
    follows: Annotated[Path | None, Option(help="A table of follower, followed.")] = None,
    domains: Annotated[Path | None, Option(help="A table of rated news domains.")] = None,
    undirected: Annotated[bool, Option("--undirected", help="Ties have no direction.")] = False,
    timezone: Annotated[str | None, Option(help="For days, and times without an offset.")] = None,
    overwrite: Annotated[
        bool, Option("--replace", help="Replace a data set of this name.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print the receipt as JSON.")] = False,
    relation: Relation = None,
    left: Left = None,
    right: Right = None,
    labels: Labels = None,
    outlets: Outlets = None,
    language: Language = None,
) -> None:
    """Read files into the workspace, as a data set."""
    from polardash.readers import read_dataset

    workspace = _workspace()
    workspace.check_new_name(name)
    settings = _with_options(Settings(), context)
    with Steps() as steps:
        with steps.doing("Reading"):
            data = read_dataset(files, accounts, follows, domains, undirected, timezone)
        if settings != Settings():
            from polardash.pipeline.sources import check_names

            check_names(data, settings)
        with steps.doing("Saving"):
            workspace.add(name, data, settings, overwrite)
    receipt = data.facts.receipt
    print(json.dumps(receipt, indent=1) if as_json else describe_import(name, receipt))


@app.command()
def analyze(
    context: typer.Context,
    name: Name,
    core: Annotated[bool, Option("--core", help="Only the core study.")] = False,
    seed: Seed = None,
    relation: Relation = None,
    method: Method = None,
    resolution: Resolution = None,
    left: Left = None,
    right: Right = None,
    labels: Labels = None,
    outlets: Outlets = None,
    language: Language = None,
    stop_words: StopWords = None,
) -> None:
    """Compute what the pages show. Settings given here are kept with the data set."""
    from polardash.pipeline import network
    from polardash.pipeline.sources import check_names

    workspace = _workspace()
    entry = workspace.entry(name)
    if (settings := _with_options(entry.settings, context)) != entry.settings:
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


@app.command()
def export(
    name: Name,
    table: Annotated[str, Argument(help="summary, accounts, posts, edges, or a panel's name.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv, .tsv, .json, .parquet or .xlsx file.")
    ] = None,
    query: Annotated[
        str, Option("--filter", help="As in the dashboard's URL: side=left&q=vote.")
    ] = "",
) -> None:
    """Write a table, computing what is missing."""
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
        study = whole.view(Selection.parse(query.rpartition("?")[2] if "://" in query else query))
        if table in exports.RECORDS and ending == ".json":
            content = json.dumps(exports.RECORDS[table](study), indent=1).encode() + b"\n"
        else:
            content = files.encode(exports.table(study, table), ending)
    if output is None:
        sys.stdout.buffer.write(content)
    else:
        with replacing(output) as file:
            file.write(content)


@app.command("list")
def list_() -> None:
    """List the data sets in the workspace."""
    workspace = _workspace()
    names = workspace.names()
    say(f"Workspace: {workspace.root}" + ("" if names else " (empty)"))
    for name in names:
        try:
            receipt = workspace.entry(name).facts.receipt
            print(
                f"{name:<{max(map(len, names))}}  {receipt['posts']:>11,} posts  "
                f"{receipt['authors']:>10,} authors"
            )
        except PolardashError as error:
            print(f"{name}  {error}")


@app.command()
def remove(name: Name) -> None:
    """Remove a data set and its results. The files it was imported from stay."""
    _workspace().remove(name)
    print(f"Removed “{name}”.")


def _workspace() -> "Workspace":
    from polardash.store.workspace import Workspace

    return Workspace()


def _with_options(settings: Settings, context: typer.Context) -> Settings:
    given: dict[str, Any] = context.params
    return replace(settings, **{n: given[n] for n in vars(settings) if given.get(n) is not None})


@contextmanager
def _study(entry: "Entry") -> Iterator["Study"]:
    from polardash.pipeline.study import Study

    with Steps() as steps:
        yield replace(Study.of(entry), progress=lambda stage: steps.doing(stage.activity))
