"""The Influence page."""

from polardash.core.feature import Feature
from polardash.core.panel import BETWEEN_WHOM, Page
from polardash.features.influence.panels import distributions, leaders, voices

FEATURE = Feature(
    pages=(
        Page(
            "influence",
            BETWEEN_WHOM,
            (
                voices.side_leaders,
                leaders.leaderboard,
                distributions.degree_distribution,
                leaders.crossover,
            ),
            more=(leaders.community_reach, distributions.hub_distribution),
        ),
    ),
    options=("account", "find", "rank"),
)
