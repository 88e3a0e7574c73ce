"""Whether the network is enough of the conversation to say anything of it."""

import numpy as np

from polardash.charts.wording import counted, percent
from polardash.core.memoize import per_dataset
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.ties.degrees import tie_noun
from polardash.features.ties.stages import graph

_FEW_TIES, _SLIVER, _MOST = 20, 0.1, 0.8


@per_dataset
def _covered(study: Study) -> float:
    found = study.optional(graph)
    accounts = np.count_nonzero(study.data.taking_part(study.settings.relation))
    return found.nodes / accounts if found else 0.0


def has_network(study: Study) -> bool:
    """A few stray ties in a large collection make none."""
    ties = len(study.data.ties(study.settings.relation).post)
    return _covered(study) >= _SLIVER or (ties >= _FEW_TIES and _covered(study) > 0)


def require_network(study: Study) -> None:
    study.get(graph)
    if not has_network(study):
        relation = study.settings.relation
        ties = counted(len(study.data.ties(relation).post), relation, tie_noun(study))
        raise Unavailable(
            f"With only {ties} between its accounts, this data set has no network to show. Other "
            "ties, under Method, may give one."
        )


def coverage_note(study: Study) -> str:
    """What a subtitle adds where many accounts are outside the network."""
    if _covered(study) >= _MOST:
        return ""
    return f" · the network holds {percent(_covered(study))} of all accounts"
