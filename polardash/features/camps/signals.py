"""Each account's side of the main divide, and its camp."""

from dataclasses import replace

import numpy as np

from polardash.charts.palette import POLES
from polardash.core.signal import Category, Naming
from polardash.core.study import Study
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores


def _side_labels(study: Study) -> list[str]:
    study.get(scores)
    return ["", *sides_of(study).names]


SIDE = Category(
    name="side",
    title="Side",
    level="account",
    stage=scores,
    identifying=False,
    values=lambda found: np.array([1, 0, 2], np.int8)[found.side + 1],
    keys=lambda found: ["", "left", "right"] if found.anchored else ["", "a", "b"],
    synonyms=(("left", "a"), ("right", "b")),
    labels=_side_labels,
    tones=lambda study: ["none", *map(sides_of(study).tone, POLES)],
    export_as="label",
    naming=Naming(
        "Sides",
        scores,
        lambda found, given: replace(found, names=(given.get(1, ""), given.get(2, ""))),
    ),
    prominent=True,
    segments=True,
)
CAMP = Category(
    name="camp",
    title="Camp",
    level="account",
    stage=account_camps,
    identifying=False,
    values=lambda found: found.camp,
    labels=lambda study: camps_of(study).names,
    tones=lambda study: camps_of(study).tones,
    naming=Naming("Camps", account_camps, lambda found, given: replace(found, given=given)),
    # Two camps are the two sides.
    offered=lambda study: camps_of(study).count > 2,
    prominent=True,
)
