"""What the sides of a study are called, and their colours."""

from polardash.charts.palette import Sides
from polardash.core.study import Study
from polardash.features.camps.methods.sides import Source
from polardash.features.camps.stages import scores


def sides_of(study: Study, source: Source | None = None) -> Sides:
    """The data set's sides, or a source's own if it is not on their sign."""
    found = study.optional(scores)
    if found is None:
        return Sides(False, ("All accounts", ""), exist=False)
    if source and source.anchored != found.anchored:
        return Sides(source.anchored)
    return Sides(found.anchored, found.names)
