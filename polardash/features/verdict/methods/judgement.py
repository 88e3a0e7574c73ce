"""Is this conversation polarized? One number, its interval, and a rule on its size."""

from dataclasses import dataclass

import numpy as np

from polardash.features.camps.methods.separation import Mapper, Separation, separation
from polardash.methods.graph import Graph, adjacency

POLARIZED, NOT_POLARIZED, TOO_LITTLE_DATA = "polarized", "not polarized", "too little data"

# At least half of the crossings that chance predicts must be missing.
POLARIZED_FROM = 0.5
# Below this a divide is too shallow to mention, however certain.
DIVIDED_FROM = 0.2
# From here it is worth mentioning even where small communities are the stronger pattern.
PLAINLY_DIVIDED_FROM = 0.35
# Modularity on hidden ties, where chance scores zero.
FRAGMENTED_FROM = 0.03
FEWEST_TESTED_TIES = 50
_Z_95 = 1.96

REASONS = {
    "camps": "Accounts form camps, and far fewer ties cross between them than chance predicts.",
    "weak": "There is a divide, but more than half of the ties that chance predicts still cross.",
    "fragmented": "The network is fragmented into many communities that do not form camps.",
    "chance": "The network is no more divided than chance would make it.",
    "few_ties": "Too few ties join accounts that have other ties, so no divide can be tested.",
    "uncertain": "The ties suggest camps, but too few agree to rule out a shallow divide.",
}


@dataclass(frozen=True)
class Verdict:
    """`polarization` is 0 by chance and 1 when no tie crosses; `low` to `high` is its 95% interval.

    `reason` is a key of `REASONS`. The three numbers are NaN when the reason is `few_ties`.
    """

    verdict: str
    reason: str
    polarization: float
    low: float
    high: float
    evidence: Separation


def judge(graph: Graph, seed: int = 0, quick: bool = False, mapper: Mapper = map) -> Verdict:
    """The verdict on a graph. Direction and weights play no part.

    `quick` tests fewer ties, for a wider interval. `mapper` may be a pool's `map`.
    """
    return decide(separation(adjacency(graph.weights), seed, quick, mapper))


def decide(evidence: Separation) -> Verdict:
    """Apply the effect-size rule."""
    if evidence.tested < FEWEST_TESTED_TIES:
        return Verdict(TOO_LITTLE_DATA, "few_ties", np.nan, np.nan, np.nan, evidence)
    value, margin = evidence.value, _Z_95 * evidence.error
    low, high = max(value - margin, -1.0), min(value + margin, 1.0)
    clustered = evidence.clustering >= max(FRAGMENTED_FROM, 3 * evidence.clustering_error)
    if value >= POLARIZED_FROM:
        verdict, reason = (
            (POLARIZED, "camps") if low >= DIVIDED_FROM else (TOO_LITTLE_DATA, "uncertain")
        )
    elif value >= np.clip(evidence.clustering, DIVIDED_FROM, PLAINLY_DIVIDED_FROM) and low > 0:
        verdict, reason = NOT_POLARIZED, "weak"
    else:
        verdict, reason = NOT_POLARIZED, "fragmented" if clustered else "chance"
    return Verdict(verdict, reason, value, low, high, evidence)
