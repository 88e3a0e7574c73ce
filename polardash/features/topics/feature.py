"""The Topics page and its export tables."""

from polardash.core.feature import Feature
from polardash.core.panel import ABOUT_WHAT, Page
from polardash.features.camps.source_stages import find_accounts
from polardash.features.topics.editing import edit
from polardash.features.topics.panels import (
    bridging,
    engagement_graph,
    listing,
    post_map,
    shares,
    topic_centrality,
    voices,
    volume,
)
from polardash.features.topics.signals import TOPIC

FEATURE = Feature(
    pages=(
        Page(
            "topics",
            ABOUT_WHAT,
            (listing.topic_list, voices.topic_groups, voices.topic_wording, post_map.topic_map),
            more=(
                post_map.map_posts,
                bridging.topic_bridging,
                volume.topic_volume,
                listing.topic_examples,
                shares.topic_sides,
                shares.topic_leaders,
                engagement_graph.engagement_graph,
                topic_centrality.topic_centrality,
                topic_centrality.topic_quadrants,
                topic_centrality.leader_quadrants,
                listing.topic_coherence,
            ),
        ),
    ),
    tables={"topics": listing.topic_rows},
    signals=(TOPIC,),
    options=("aggregate", "topics_by", "topics_as", "map_colour", "near"),
    edits={"topics": edit},
    check=lambda data, settings: find_accounts(data, settings.leaders, "Leaders"),
)
