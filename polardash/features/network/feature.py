"""The Network page."""

from polardash.core.feature import Feature
from polardash.core.panel import BETWEEN_WHOM, Page
from polardash.features.network.panels import close_up

FEATURE = Feature(
    pages=(
        Page("network", BETWEEN_WHOM, (close_up.network_graph, close_up.network_nodes), order=2),
    ),
    options=("around", "colour"),
)
