"""Whether an account is coordinated, and in which group."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from polardash.core.signal import Category, Naming
from polardash.core.study import Study
from polardash.features.coordination.stages import Standing, group_standing

# What `leave_out` takes for all the groups that are not explained.
EVERY_GROUP = "coordinated:only"
_ONLY, _WITHOUT = 1, 2


def is_coordinated(found: Standing) -> np.ndarray:
    """A mask of the accounts in a group that the user has not marked as explained."""
    return (found.group > 0) & ~found.explained[found.group]


def group_names(study: Study) -> list[str]:
    found = study.get(group_standing)
    return ["", *(found.names.get(n, f"Group {n}") for n in range(1, len(found.explained)))]


def _has_groups(study: Study) -> bool:
    found = study.optional(group_standing)
    return found is not None and len(found.explained) > 1


@dataclass(frozen=True, kw_only=True)
class _Coordinated(Category):
    def describe(self, study: Study, asked: list[str]) -> str:
        words = {_ONLY: "coordinated accounts", _WITHOUT: "accounts that are not coordinated"}
        return " or ".join(words[code] for code in self._codes(study, asked))

    def column(self, study: Study, rows: np.ndarray) -> pa.Array:
        return pa.array(self.of_level(study)[rows] == _ONLY)


@dataclass(frozen=True, kw_only=True)
class _Group(Category):
    def titled(self, code: int, label: str) -> str:
        return label or "No group"

    def _in_words(self, code: int, label: str) -> str:
        if not code:
            return "no coordinated group"
        return f"coordinated group {code}" if label == f"Group {code}" else f"the group {label}"


COORDINATED = _Coordinated(
    name="coordinated",
    title="Coordination",
    level="account",
    stage=group_standing,
    identifying=False,
    values=lambda found: np.where(is_coordinated(found), np.int8(_ONLY), np.int8(_WITHOUT)),
    keys=lambda found: ["", "only", "without"],
    labels=lambda study: ["", "Coordinated accounts", "All other accounts"],
    offered=_has_groups,
)
GROUP = _Group(
    name="coordinated_group",
    title="Coordinated group",
    level="account",
    stage=group_standing,
    identifying=False,
    values=lambda found: found.group,
    labels=group_names,
    naming=Naming(
        "Coordinated groups", group_standing, lambda found, given: replace(found, names=given)
    ),
    offered=_has_groups,
)
