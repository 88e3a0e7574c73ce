"""The Topics page and its export tables."""

from polardash.core.panel import ABOUT_WHAT, Page, Tables
from polardash.features.topics.panels import (
    bridging,
    engagement_graph,
    listing,
    shares,
    topic_centrality,
    volume,
)

PAGES: tuple[Page, ...] = (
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
)
TABLES: Tables = {"topics": listing.topic_rows}
