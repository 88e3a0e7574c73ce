"""Opening the dashboard."""

import click

from polardash.cli.shared import open_workspace
from polardash.cli.terminal import Steps, say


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
def serve(host: str, port: int, no_browser: bool, demo: bool) -> None:
    """Open the dashboard. An empty workspace gets a fictional demo."""
    from polardash.pipeline.importing import add_demo
    from polardash.pipeline.study import Study
    from polardash.web import server

    workspace = open_workspace()
    if demo or not workspace.names():
        with Steps() as steps, steps.doing("Making the demo"):
            Study.of(add_demo(workspace)).run()
    server.serve(workspace, host, port, not no_browser, say)


COMMANDS = (serve,)
