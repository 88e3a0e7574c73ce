"""What a study's ties mean, for panels whose method takes a tie for agreement."""

from polardash.core.settings import RELATIONS
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.debates.methods.pattern import ACROSS
from polardash.features.debates.stages import debate


def is_debate(study: Study) -> bool:
    """Whether the ties run against the sides."""
    found = study.optional(debate)
    return bool(found and found.pattern.kind == ACROSS)


def ties_mean_agreement(study: Study) -> bool:
    found = study.optional(debate)
    return found is None or found.ties_agree


def require_agreement(study: Study) -> None:
    if not ties_mean_agreement(study):
        ties = RELATIONS[study.settings.relation]
        how = "go mostly to opponents" if is_debate(study) else "show no sign of doing so"
        raise Unavailable(
            f"This needs ties that mean agreement, as reposts do. The {ties} here {how}."
        )
