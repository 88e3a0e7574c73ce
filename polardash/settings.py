"""The choices that change results. Each stage is keyed by the ones it uses."""

import math
from dataclasses import dataclass

from polardash.errors import InputError

RELATIONS = {"repost": "reposts", "reply": "replies", "quote": "quotes", "mention": "mentions"}
COMMUNITY_METHODS = {"louvain": "Louvain", "leiden": "Leiden", "infomap": "InfoMap"}
RESOLUTION_RANGE = (0.01, 10.0)


@dataclass(frozen=True)
class Settings:
    """How a data set is analysed. docs/commands.md describes each field."""

    relation: str = "repost"
    method: str = "louvain"
    resolution: float = 1.0
    seed: int = 0
    left: tuple[str, ...] = ()
    right: tuple[str, ...] = ()
    labels: str = ""
    outlets: tuple[str, ...] = ()
    language: str = ""
    stop_words: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        # One spelling per value, so that equal settings give equal keys.
        for name in ("left", "right", "outlets", "stop_words"):
            given = getattr(self, name)
            names = given.split(",") if isinstance(given, str) else given
            object.__setattr__(self, name, tuple(sorted({str(n).strip() for n in names} - {""})))
        for name in ("relation", "method", "language"):
            object.__setattr__(self, name, getattr(self, name).strip().lower())
        object.__setattr__(self, "resolution", _resolution(self.resolution))
        _require_one_of("relation", self.relation, RELATIONS)
        _require_one_of("method", self.method, COMMUNITY_METHODS)
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**30:
            raise InputError(f"The seed must be a whole number from 0 to {2**30 - 1:,}.")


def _resolution(given: float | str) -> float:
    low, high = RESOLUTION_RANGE
    try:
        value = float(given)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise InputError(f"The resolution must be a number from {low} to {high:g}, not “{given}”.")
    return value


def _require_one_of(name: str, value: str, choices: dict[str, str]) -> None:
    if value not in choices:
        raise InputError(f"The {name} must be one of {', '.join(choices)}, not “{value}”.")
