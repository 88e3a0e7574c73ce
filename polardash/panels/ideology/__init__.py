"""The Ideology page and its export tables."""

from polardash.panels.ideology import dimensions, groups, methods, regions
from polardash.panels.ideology.table import ideology_rows
from polardash.panels.kit.panel import BETWEEN_WHOM, Page, Tables

PAGES: tuple[Page, ...] = (
    Page(
        "ideology",
        BETWEEN_WHOM,
        (
            groups.group_sizes,
            dimensions.ideology_distributions,
            dimensions.ideology_pairs,
            groups.group_hashtags,
            regions.state_map,
            regions.region_ranking,
            methods.ideology_methods,
        ),
    ),
)
TABLES: Tables = {"ideology": ideology_rows}
