"""The command group. Each module lists its COMMANDS, and docs/commands.md describes them."""

import click

from polardash.cli import analysing, exporting, importing, managing, serving


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="polardash")
def polardash() -> None:
    """See how polarized a conversation is. Without a command, opens the dashboard."""


for _module in (serving, importing, analysing, exporting, managing):
    for _command in _module.COMMANDS:
        polardash.add_command(_command)
