"""The Switchers page and its export tables."""

from polardash.core.feature import Feature
from polardash.core.panel import HOW_CHANGING, Page
from polardash.features.switchers.panels import flows, lists, maps, prediction, rates

FEATURE = Feature(
    pages=(
        Page(
            "switchers",
            HOW_CHANGING,
            (
                rates.switching,
                flows.side_flows,
                lists.side_switchers,
            ),
            more=(
                rates.switch_noise,
                flows.community_flows,
                maps.first_period_map,
                maps.second_period_map,
                lists.community_switchers,
                prediction.switch_prediction,
                prediction.switch_importance,
                prediction.switcher_pagerank,
            ),
        ),
    ),
    tables={"switchers": lists.switcher_rows, "community_changers": lists.changer_rows},
    options=("predict",),
)
