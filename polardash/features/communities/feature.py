"""The Communities page, and the signal `community`."""

from polardash.core.feature import Feature
from polardash.core.panel import BETWEEN_WHOM, Page
from polardash.features.communities.panels.community_list import communities
from polardash.features.communities.panels.diversity import community_diversity
from polardash.features.communities.panels.resolution import resolution_sweep
from polardash.features.communities.signals import COMMUNITY

FEATURE = Feature(
    pages=(
        Page(
            "communities",
            BETWEEN_WHOM,
            (community_diversity, communities),
            more=(resolution_sweep,),
            order=1,
        ),
    ),
    signals=(COMMUNITY,),
    options=("evidence",),
)
