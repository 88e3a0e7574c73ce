"""Opening the dashboard."""

import secrets
from typing import TYPE_CHECKING

import click

from polardash.cli.privacy import privacy_options, public_accounts
from polardash.cli.shared import open_workspace, running_study
from polardash.cli.terminal import Steps, say
from polardash.errors import InputError

if TYPE_CHECKING:
    from polardash.store.workspace import Entry, Workspace


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    default=8050,
    type=click.IntRange(0, 65535),
    help="The port (default 8050); 0 picks a free one.",
)
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option("--demo", is_flag=True, help="Add the demo, even beside other data sets.")
@click.option(
    "--dataset",
    "datasets",
    multiple=True,
    metavar="NAME",
    help="Serve only this data set. May be repeated.",
)
@click.option("--read-only", is_flag=True, help="For viewers: nothing is changed or computed.")
@click.option(
    "--token",
    envvar="POLARDASH_TOKEN",
    default="",
    help="What a visitor must know. Made up if one is needed.",
)
@click.option(
    "--prefix",
    envvar="POLARDASH_PREFIX",
    default="",
    help="The path under which a proxy serves it.",
)
@click.option(
    "--workers", default=1, type=click.IntRange(1, 64), help="Server processes (default 1)."
)
@click.option(
    "--redis",
    envvar="POLARDASH_REDIS",
    default="",
    help="A redis:// address at which they share finished pages.",
)
@privacy_options
def serve(
    host: str,
    port: int,
    no_browser: bool,
    demo: bool,
    datasets: tuple[str, ...],
    read_only: bool,
    token: str,
    prefix: str,
    workers: int,
    redis: str,
    pseudonymize: bool,
    public: str,
) -> None:
    """Open the dashboard. An empty workspace gets a fictional demo."""
    from polardash.core_study import CORE
    from polardash.importing.files import add_demo
    from polardash.store.studies import open_study
    from polardash.web import server
    from polardash.web.access import LOOPBACK, Access

    access = Access(token or ("" if host in LOOPBACK else secrets.token_urlsafe(24)), prefix)
    named, workspace = public_accounts(pseudonymize, public), open_workspace()
    if demo or not workspace.names():
        with Steps() as steps, steps.doing("Making the demo"):
            open_study(add_demo(workspace)).run(CORE)
    workspace = _served(workspace, datasets, read_only or named is not None)
    if read_only:
        for name in workspace.names():
            _prepare(workspace.entry(name))
    site = server.Site(workspace, access, read_only, named, redis)
    server.serve(site, host, port, workers, not no_browser, say)


def _served(workspace: "Workspace", chosen: tuple[str, ...], for_viewers: bool) -> "Workspace":
    """Viewers never see a data set that was not meant for them, even one imported later."""
    from polardash.store.workspace import Workspace

    names = workspace.names()
    if for_viewers and not chosen and len(names) > 1:
        raise InputError(
            "Say which data sets viewers may see, with --dataset NAME for each. "
            f"There are: {', '.join(names)}."
        )
    if for_viewers and not chosen:
        chosen = tuple(names)
    return Workspace(workspace.root, tuple(dict.fromkeys(workspace.entry(n).name for n in chosen)))


def _prepare(entry: "Entry") -> None:
    """Viewers can start no computation, so the pages and the story are computed beforehand."""
    from polardash.preparing import prepare_pages
    from polardash.presenting.presentation import Presentation
    from polardash.report.findings import story_findings

    with running_study(entry) as study:
        prepare_pages(study, everything=True)
        story_findings(Presentation.of(entry, study))


COMMANDS = (serve,)
