"""Computing results ahead of the dashboard."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import click

from polardash.cli.arrow_alone import start_arrow_alone
from polardash.cli.shared import changed_settings, open_workspace, running_study, settings_options
from polardash.errors import Unavailable

if TYPE_CHECKING:
    from polardash.core.study import Study


@click.command()
@click.argument("name")
@click.option("--core", is_flag=True, help="Only the core study.")
@click.option("--all", "everything", is_flag=True, help="The pages' further panels too.")
@settings_options
def analyze(name: str, core: bool, everything: bool, **options: Any) -> None:
    """Compute what the pages show. Settings given here are kept."""
    if core and all(value is None for value in options.values()):
        start_arrow_alone()
    from polardash.importing.settings import change_settings

    workspace = open_workspace()
    entry = workspace.entry(name)
    change_settings(workspace, entry, changed_settings(entry.settings, options))
    with running_study(workspace.entry(name)) as study:
        _run_core(study)
        if not core:
            from polardash.preparing import prepare_pages

            prepare_pages(study, everything)
        outcome = _outcome(study)
    print(f"Analysed “{name}”: {outcome}")


def _run_core(study: "Study") -> None:
    """Indexing the words is the longest chain, so it starts while the other stages still load."""
    from polardash.features.text.stages import terms

    with ThreadPoolExecutor(1) as early:
        indexed = early.submit(study.run, [terms])
        from polardash.core_study import CORE

        if study.data.is_large:  # It fills the cores by itself, and the peaks would add up.
            indexed.result()
        study.run(CORE)
        indexed.result()


def _outcome(study: "Study") -> str:
    from polardash.features.camps.stages import scores
    from polardash.features.communities.stages import communities
    from polardash.features.ties.stages import graph

    try:
        ties, found = study.get(graph), study.get(communities)
        outcome = f"{ties.nodes:,} accounts, {ties.edges:,} ties and {found.count:,} communities."
    except Unavailable as reason:
        outcome = f"no network. {reason}"
    if (placing := study.optional(scores)) and placing.anchor_problem:
        outcome += f" {placing.anchor_problem}"
    return outcome


COMMANDS = (analyze,)
