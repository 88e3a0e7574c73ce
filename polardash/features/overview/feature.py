"""The Overview page."""

from polardash.core.feature import Feature
from polardash.core.panel import HOW_POLARIZED, Page
from polardash.features.coordination.panels.with_and_without import coordination_effect
from polardash.features.influence.panels import leaders
from polardash.features.network.panels import network_map
from polardash.features.overview.panels import activity, glance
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
                leaders.side_leaders,
                contrast.distinctive_words,
            ),
            order=0,
        ),
    ),
)
