"""The Topics page and its export tables."""

from polardash.panels.kit.panel import ABOUT_WHAT, Page, Tables
from polardash.panels.topics import bridging, centrality, graph, listing, shares, volume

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
            graph.engagement_graph,
            centrality.topic_centrality,
            shares.topic_leaders,
            centrality.topic_quadrants,
            centrality.leader_quadrants,
            listing.topic_coherence,
        ),
    ),
)
TABLES: Tables = {"topics": listing.topic_rows}
