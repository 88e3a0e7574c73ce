"""The Influence page, and each account's own."""

from polardash.core.feature import Feature
from polardash.core.panel import BETWEEN_WHOM, Page
from polardash.features.influence.panels import distributions, leaders, profile

FEATURE = Feature(
    pages=(
        Page(
            "influence",
            BETWEEN_WHOM,
            (
                leaders.side_leaders,
                leaders.leaderboard,
                distributions.degree_distribution,
                distributions.hub_distribution,
                leaders.community_reach,
                leaders.crossover,
            ),
        ),
        Page(
            "account",
            BETWEEN_WHOM,
            (profile.profile, profile.profile_scores, profile.profile_ties, profile.profile_posts),
            listed=False,
        ),
    ),
    options=("account", "count", "find", "rank"),
)
