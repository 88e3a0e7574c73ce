"""The core study: what `analyze --core` and an import in the browser compute."""

from typing import Any

from polardash.core.stage import Stage
from polardash.features.camps.network_stages import network_sides
from polardash.features.camps.stages import assortativity
from polardash.features.communities.stages import communities, diversity
from polardash.features.ties.stages import centralities
from polardash.features.words.stages import word_counts

# The longest chains come first, so that the threads finish together.
CORE: tuple[Stage[Any], ...] = (
    word_counts,
    network_sides,
    communities,
    centralities,
    assortativity,
    diversity,
)
