"""The pages that gather other features' panels: the Overview, and an account's profile."""

from polardash.core.feature import Feature
from polardash.core.panel import BETWEEN_WHOM, HOW_POLARIZED, Page
from polardash.features.coordination.panels.with_and_without import coordination_effect
from polardash.features.influence.panels import profile, voices
from polardash.features.network.panels import network_map
from polardash.features.overview.panels import activity, glance
from polardash.features.switchers.panels import before_and_after
from polardash.features.verdict.panels import polarization
from polardash.features.words.panels import contrast

FEATURE = Feature(
    pages=(
        Page(
            "overview",
            HOW_POLARIZED,
            (
                polarization,
                network_map.side_map,
                coordination_effect,
                glance,
                activity,
                voices.side_leaders,
                contrast.distinctive_words,
            ),
            order=0,
        ),
        Page(
            "account",
            BETWEEN_WHOM,
            (
                profile.profile,
                profile.profile_ties,
                profile.profile_posts,
                before_and_after.profile_periods,
            ),
            more=(
                before_and_after.reposts_before,
                before_and_after.reposts_after,
                profile.profile_scores,
            ),
            listed=False,
        ),
    ),
)
