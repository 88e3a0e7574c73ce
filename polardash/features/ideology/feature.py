"""The Ideology page and its export tables."""

from polardash.core.feature import Feature
from polardash.core.panel import BETWEEN_WHOM, Page
from polardash.features.ideology.panels import accuracy, dimensions, groups, regions
from polardash.features.ideology.signals import GROUP
from polardash.features.ideology.table import ideology_rows

FEATURE = Feature(
    pages=(
        Page(
            "ideology",
            BETWEEN_WHOM,
            (
                groups.group_sizes,
                dimensions.ideology_distributions,
                groups.group_hashtags,
                regions.state_map,
                regions.region_ranking,
            ),
            more=(dimensions.ideology_pairs, accuracy.ideology_methods),
        ),
    ),
    tables={"ideology": ideology_rows},
    signals=(GROUP,),
    options=("ideology_from", "region", "share_of"),
)
