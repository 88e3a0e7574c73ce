"""The Timeline page and its export tables."""

from polardash.core.feature import Feature
from polardash.core.panel import HOW_CHANGING, Page
from polardash.features.timeline import series
from polardash.features.timeline.panels import (
    attention,
    crossing,
    effects,
    ideology_over_time,
    measures_over_time,
    spike_contents,
)

FEATURE = Feature(
    pages=(
        Page(
            "timeline",
            HOW_CHANGING,
            (
                attention.attention,
                spike_contents.spike_words,
                crossing.crossing_over_time,
                spike_contents.spike_posts,
            ),
            more=(
                measures_over_time.controversy_over_time,
                measures_over_time.measures_over_time,
                effects.spike_effects,
                effects.trends,
                measures_over_time.measures_by_attention,
                ideology_over_time.groups_over_time,
                ideology_over_time.score_drift,
            ),
        ),
    ),
    tables={"windows": series.window_rows, "spikes": spike_contents.spike_rows},
    options=("count", "drift", "spike"),
)
