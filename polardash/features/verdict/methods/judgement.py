"""Is this conversation polarized? One number, its interval, and a reason."""

from dataclasses import dataclass, field

import numpy as np

from polardash.features.camps.methods.model import Division, divide
from polardash.features.camps.methods.separation import Separation, separation_of
from polardash.features.camps.methods.support import (
    DIVIDED,
    DIVIDED_FROM,
    FAINTLY_DIVIDED_FROM,
    POLARIZED_FROM,
    PRECISE_BELOW,
)
from polardash.features.debates.methods.pattern import Pattern
from polardash.methods.graph import Graph

POLARIZED, NOT_POLARIZED, TOO_LITTLE_DATA = "polarized", "not polarized", "too little data"

# On known camps nothing has to be found, so fewer ties will do.
FEWEST_COUNTED_TIES = 20
# One camp has a selection to itself if the others make less than this share of its ties, and less
# than half of their usual share.
TAKING_PART_FROM = 0.1

# Each reason's verdict and explanation.
_OUTCOMES = {
    "camps": (POLARIZED, "Accounts form camps, and far fewer ties cross than chance predicts."),
    "weak": (NOT_POLARIZED, "There is a divide, but over half of the expected ties still cross."),
    "fragmented": (NOT_POLARIZED, "The network has many communities that do not form camps."),
    "chance": (NOT_POLARIZED, "The network is no more divided than chance would make it."),
    "mixed": (NOT_POLARIZED, "Ties cross between the camps about as often as chance predicts."),
    "one_camp": (NOT_POLARIZED, "Only one camp takes part, so there is no other to avoid."),
    "language": (NOT_POLARIZED, "The groups write in different languages."),
    "venue": (NOT_POLARIZED, "The groups post in different places."),
    "thread": (NOT_POLARIZED, "The groups take part in different threads."),
    "period": (NOT_POLARIZED, "The groups are active at different times."),
    "subject": (NOT_POLARIZED, "The groups talk about different subjects."),
    "label": (NOT_POLARIZED, "The groups differ in where their accounts are from."),
    "debate": (POLARIZED, "Opponents answer each other: replies cross a divide beyond chance."),
    "signed": (POLARIZED, "Negative ties run between two sides, and positive ties within them."),
    "random_replies": (
        NOT_POLARIZED,
        "Who answers whom shows no divide. People may still disagree in what they write.",
    ),
    "follows_threads": (
        NOT_POLARIZED,
        "Accounts answer those in their own threads. That may be a matter of subject, place or "
        "opinion, and the replies cannot tell which.",
    ),
    "few_replies": (
        TOO_LITTLE_DATA,
        "Too few accounts exchange replies with several others to show or rule out a debate.",
    ),
    "few_ties": (TOO_LITTLE_DATA, "Too few ties join accounts that have other ties to be tested."),
    "uncertain": (TOO_LITTLE_DATA, "The ties hint at camps, but they are too few to be sure."),
}
OPPOSED = ("debate", "signed")
REPLY_REASONS = (*OPPOSED, "random_replies", "follows_threads", "few_replies")
REASONS = {reason: explanation for reason, (_, explanation) in _OUTCOMES.items()}


@dataclass(frozen=True)
class Verdict:
    """`reason` is a key of `REASONS`, and `camps` their number (0 if there are none).

    Where ties were tested for a debate, the figures are those of the `pattern`.
    """

    reason: str
    evidence: Separation = field(default_factory=Separation)
    camps: int = 0
    pattern: Pattern | None = None

    @property
    def verdict(self) -> str:
        return _OUTCOMES[self.reason][0]

    @property
    def polarization(self) -> float:
        """0 by chance, 1 when no tie crosses, and NaN if it could not be measured."""
        return (self.pattern or self.evidence).value

    @property
    def low(self) -> float:
        return (self.pattern or self.evidence).low

    @property
    def high(self) -> float:
        return (self.pattern or self.evidence).high


def judge(graph: Graph, seed: int = 0, quick: bool = False) -> Verdict:
    """The verdict on a bare graph, by camps of its own. `quick` tests fewer ties."""
    return verdict_on(divide(graph, seed=seed, quick=quick))


def verdict_on(division: Division) -> Verdict:
    camps = division.count if division.outcome in DIVIDED else 0
    return Verdict(division.outcome, division.separation, camps)


def count_on_camps(blocks: np.ndarray, usual: np.ndarray) -> Verdict:
    """The verdict from the ties that each known camp (rows) sends to each.

    `usual` is the number that each camp sends in the whole data set.

    >>> count_on_camps(np.array([[45, 5], [5, 45]]), np.array([500, 500])).verdict
    'polarized'
    >>> count_on_camps(np.array([[96, 0], [0, 4]]), np.array([500, 500])).reason
    'one_camp'
    """
    sent, camps = blocks.sum(axis=1), len(blocks)
    if sent.sum() < FEWEST_COUNTED_TIES:
        return Verdict("few_ties", camps=camps)
    others, usually = (1 - ties[sent.argmax()] / ties.sum() for ties in (sent, usual))
    if others <= min(TAKING_PART_FROM, usually / 2):
        return Verdict("one_camp", camps=camps)
    found = separation_of(blocks)
    if found.value >= POLARIZED_FROM:
        reason = "camps" if found.low >= DIVIDED_FROM else "uncertain"
    elif found.high >= POLARIZED_FROM and found.error > PRECISE_BELOW:
        reason = "uncertain"
    else:
        reason = "weak" if found.value >= FAINTLY_DIVIDED_FROM and found.low > 0 else "mixed"
    return Verdict(reason, found, camps)
