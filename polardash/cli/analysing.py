"""Computing results ahead of the dashboard."""

from typing import Any

import click

from polardash.cli.arrow_alone import start_arrow_alone
from polardash.cli.shared import changed_settings, open_workspace, running_study, settings_options
from polardash.errors import Unavailable


@click.command()
@click.argument("name")
@click.option("--core", is_flag=True, help="Only the core study.")
@click.option("--all", "everything", is_flag=True, help="The pages' further panels too.")
@settings_options
def analyze(name: str, core: bool, everything: bool, **options: Any) -> None:
    """Compute what the pages show. Settings given here are kept."""
    if core and all(value is None for value in options.values()):
        start_arrow_alone()
    from polardash.core_study import CORE
    from polardash.features.camps.stages import scores
    from polardash.features.communities.stages import communities
    from polardash.features.ties import stages as tie_stages
    from polardash.importing.settings import change_settings

    workspace = open_workspace()
    entry = workspace.entry(name)
    change_settings(workspace, entry, changed_settings(entry.settings, options))
    with running_study(workspace.entry(name)) as study:
        study.run(CORE)
        if not core:
            from polardash.preparing import prepare_pages

            prepare_pages(study, everything)
        try:
            graph, found = study.get(tie_stages.graph), study.get(communities)
            outcome = (
                f"{graph.nodes:,} accounts, {graph.edges:,} ties and {found.count:,} communities."
            )
        except Unavailable as reason:
            outcome = f"no network. {reason}"
        if (placing := study.optional(scores)) and placing.anchor_problem:
            outcome += f" {placing.anchor_problem}"
    print(f"Analysed “{name}”: {outcome}")


COMMANDS = (analyze,)
