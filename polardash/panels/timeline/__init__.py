"""The Timeline page and its export tables."""

from polardash.panels.kit.panel import HOW_CHANGING, Page, Tables
from polardash.panels.timeline import attention, effects, ideology, measures, series

PAGES = (
    Page(
        "timeline",
        HOW_CHANGING,
        (
            attention.attention,
            attention.spike_words,
            attention.spike_posts,
            measures.controversy_over_time,
            measures.measures_over_time,
            effects.spike_effects,
            effects.trends,
            measures.measures_by_attention,
            ideology.groups_over_time,
            ideology.score_drift,
        ),
    ),
)
TABLES: Tables = {"windows": series.window_rows, "spikes": attention.spike_rows}
