"""The stage that gives each account its camp."""

from dataclasses import dataclass, field

import numpy as np

from polardash.core.stage import stage
from polardash.features.camps.stages import Scores


@dataclass(frozen=True)
class AccountCamps:
    """`camp` is per account: from 1, the largest first, and 0 for none.

    `side` is each camp's side of the main divide, from entry 1. `given` has the user's names.
    """

    camp: np.ndarray
    side: np.ndarray
    given: dict[int, str] = field(default_factory=dict)


@stage("Numbering the camps")
def account_camps(scores: Scores) -> AccountCamps:
    larger = -1 if np.sum(scores.side < 0) >= np.sum(scores.side > 0) else 1
    camp = np.select([scores.side == larger, scores.side == -larger], [1, 2], 0)
    return AccountCamps(camp.astype(np.int8), np.array([0, larger, -larger]))
