"""The Topics page and its export tables."""

from polardash.core.feature import Feature
from polardash.core.panel import ABOUT_WHAT, Page
from polardash.features.camps.sources import find_accounts
from polardash.features.topics.panels import (
    bridging,
    engagement_graph,
    listing,
    shares,
    topic_centrality,
    volume,
)
from polardash.features.topics.signals import TOPIC

FEATURE = Feature(
    pages=(
        Page(
            "topics",
            ABOUT_WHAT,
            (
                listing.topic_list,
                bridging.topic_bridging,
                shares.topic_sides,
                volume.topic_volume,
                listing.topic_examples,
                engagement_graph.engagement_graph,
                topic_centrality.topic_centrality,
                shares.topic_leaders,
                topic_centrality.topic_quadrants,
                topic_centrality.leader_quadrants,
                listing.topic_coherence,
            ),
        ),
    ),
    tables={"topics": listing.topic_rows},
    signals=(TOPIC,),
    options=("aggregate", "share_of"),
    check=lambda data, settings: find_accounts(data, settings.leaders, "--leaders"),
)
