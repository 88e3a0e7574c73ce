"""The stage that other methods need if they take a tie for agreement."""

from dataclasses import dataclass

from polardash.core.settings import RELATIONS
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.debates.stages import Debate


@dataclass(frozen=True)
class AgreeingTies:
    """It holds nothing: that it can be had is the answer."""


@stage("Checking what the ties mean")
def agreeing_ties(relation: str, option_ties: str, debate: Debate | None = None) -> AgreeingTies:
    """Unavailable for replies and quotes, unless they were found to keep to their own side."""
    if debate is None or debate.ties_agree or option_ties not in ("", relation):
        return AgreeingTies()
    how = "go mostly to opponents" if debate.pattern.opposed else "show no sign of meaning that"
    raise Unavailable(
        f"This needs ties that mean agreement, as reposts do. The {RELATIONS[relation]} here {how}."
    )
