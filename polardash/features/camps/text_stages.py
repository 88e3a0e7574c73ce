"""Stages that decide when sides come from text, and from which examples."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from polardash.core.dataset import Dataset, account_key
from polardash.core.privacy import fixed_terms
from polardash.core.settings import AUTO
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.label_stages import GivenLabels
from polardash.features.camps.network_stages import NetworkSides
from polardash.features.camps.source_stages import is_hashtag, named_poles
from polardash.features.stance.placing import Examples, TextSides, from_examples, on_axis
from polardash.features.stance.stages import Terms, TextAxes

# The user's examples are stored under these keys, as lists of handles and hashtags.
EXAMPLE_SIDES = {"first": -1, "second": 1}
NO_EXAMPLES = (
    "Sides from text need a start. On the page Sides from text, name a few accounts or hashtags "
    "for each side, or pick an axis."
)


@dataclass(frozen=True)
class TextRequest:
    """Sides from `examples`, or else on an `axis`. If `alone`, no other source has a say."""

    examples: Examples | None
    axis: int = 0
    anchored: bool = False
    alone: bool = True


@stage("Looking for examples of each side")
def text_request(
    data: Dataset,
    relation: str,
    sides_from: str,
    axis: int,
    left: tuple[str, ...],
    right: tuple[str, ...],
    work_examples: dict[str, Any],
    network_sides: NetworkSides | None = None,
    given_labels: GivenLabels | None = None,
) -> TextRequest:
    """Unavailable unless text is called for, so that the axes cost other data sets nothing."""
    if axis:
        return TextRequest(None, axis)
    if sides_from not in (AUTO, "text"):
        raise Unavailable("The sides do not come from text. That is chosen under Method.")
    if work_examples:
        return TextRequest(_stored_examples(data, work_examples))
    poles, tags = named_poles(data, left, right, given_labels), _tags(data, left, right)
    anchored = bool(tags) or not np.isnan(poles).all()
    if given_labels:
        anchored = given_labels.anchored
        poles = given_labels.values
    if not {-1, 1} <= {*np.unique(poles), *tags.values()}:
        raise Unavailable(NO_EXAMPLES)
    # Reposts and debates place accounts better than their words can.
    placed = network_sides and (relation == "repost" or network_sides.opposed)
    if sides_from == AUTO and not tags and (placed or not np.isnan(poles[data.authors]).any()):
        raise Unavailable("The sides need no examples here.")
    return TextRequest(Examples(poles, tags), anchored=anchored, alone=sides_from == "text")


def _stored_examples(data: Dataset, work: dict[str, Any]) -> Examples:
    """An account that has left the data set since, as after an undone addition, is passed over."""
    poles = np.full(data.account_count, np.nan)
    for key, pole in EXAMPLE_SIDES.items():
        poles[[row for row in map(data.find, work[key]) if row is not None]] = pole
    return Examples(poles, _tags(data, *(work[key] for key in EXAMPLE_SIDES)))


def _tags(data: Dataset, first: tuple[str, ...], second: tuple[str, ...]) -> dict[str, int]:
    sides = (-1, first), (1, second)
    return {account_key(n): pole for pole, names in sides for n in names if is_hashtag(data, n)}


@stage("Placing accounts by their words", text=fixed_terms)
def text_sides(
    text_request: TextRequest, data: Dataset, terms: Terms, text_axes: TextAxes, seed: int
) -> TextSides:
    if text_request.examples is None:
        return on_axis(data, text_axes, text_request.axis)
    return from_examples(data, terms, text_axes, text_request.examples, seed)
