"""The Ideology page and its export tables."""

from polardash.core.panel import BETWEEN_WHOM, Page, Tables
from polardash.features.ideology.panels import accuracy, dimensions, groups, regions
from polardash.features.ideology.table import ideology_rows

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
            accuracy.ideology_methods,
        ),
    ),
)
TABLES: Tables = {"ideology": ideology_rows}
