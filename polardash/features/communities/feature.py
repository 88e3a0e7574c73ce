"""The Communities page, and the signal `community`."""

from polardash.core.feature import Feature
from polardash.core.panel import BETWEEN_WHOM, Page
from polardash.features.communities.panels import community_list
from polardash.features.communities.signals import COMMUNITY

FEATURE = Feature(
    pages=(
        Page(
            "communities",
            BETWEEN_WHOM,
            (
                community_list.community_diversity,
                community_list.communities,
                community_list.resolution_sweep,
            ),
            order=1,
        ),
    ),
    signals=(COMMUNITY,),
)
