"""Giving a table's columns their parts. Names make the candidates, and the data picks."""

import numpy as np

from polardash.core.dataset import POST
from polardash.readers.columns import PARTS, kind_of, named, relation_of
from polardash.readers.mapping.evidence import CLOCK, COUNTED_TIME, DATE, MOSTLY, Evidence
from polardash.readers.mapping.times import roughly

_ANY_TIME = rf"{DATE}|\d{{5}}(\.\d+)?$|\d{{8,}}|{COUNTED_TIME}"
_HAS_CLOCK = rf"(?!.*00:00:00).*\d:\d\d|{COUNTED_TIME}|\d{{5}}\.\d"
_IS_ABSOLUTE = rf"{COUNTED_TIME}|.*\d:\d\d.*(Z|UTC|GMT|[+-]\d\d:?\d\d)"
_TIME_OF_SOMETHING_ELSE = ".*(user|author|account|join|birth|collect|harvest|scrap|retriev|edit).*"
_MOST_KINDS = 20


class Chooser:
    """`parts` starts as the user's choices, in which an empty name bars a part."""

    def __init__(self, evidence: Evidence, parts: dict[str, str]) -> None:
        self.evidence, self.table, self.parts = evidence, evidence.table, parts

    def free(self, *patterns: str) -> list[str]:
        """The filled columns with such a name, or with any, that play no part yet."""
        names = [name for name in self.table.columns if name not in self.parts.values()]
        fitting = named(names, *patterns) if patterns else sorted(names)
        return [name for name in fitting if self.evidence.sample(name)]

    def holding(self, pattern: str, names: list[str], share: float = MOSTLY) -> list[str]:
        return [name for name in names if self.evidence.share(name, pattern) >= share]

    def take(self, part: str, names: list[str]) -> None:
        if names:
            self.parts.setdefault(part, names[0])

    def take_own(self, *parts: str) -> None:
        """A column that has a part's very name plays it, whatever it holds."""
        for part in parts:
            if part in self.table and part not in self.parts.values():
                self.take(part, [part])


def choose_kind(chooser: Chooser, *patterns: str) -> None:
    """A column that calls every row a plain post says nothing, except in an edge list."""
    says_nothing = {None} if "source" in chooser.parts else {None, POST}
    if "kind" in chooser.table and set(map(kind_of, chooser.evidence.sample("kind"))) != {None}:
        chooser.take_own("kind")
    for name in chooser.free(*patterns):
        words = chooser.evidence.sample(name)
        if len(words) <= _MOST_KINDS and set(map(kind_of, words)) - says_nothing:
            chooser.take("kind", [name])


def choose_time(chooser: Chooser) -> None:
    """The likeliest column, unless another gives the same moments more exactly."""
    parts, share = chooser.parts, chooser.evidence.share
    own = parts.get("time", "time" if "time" in chooser.table else None)
    if own == "":
        return
    others = [name for name in chooser.free(*PARTS["posts"]["time"]) if name != own]
    dated = chooser.holding(_ANY_TIME, others)
    is_clock = own is not None and share(own, CLOCK) >= MOSTLY
    if not dated and (is_clock or not own):
        dated = _unnamed_times(chooser)
    clocks = chooser.holding(CLOCK, chooser.free(".*(time|clock|hour|zeit|hora|heure|uhr)"))
    if own and is_clock and dated:
        clocks.insert(0, own)
        parts.pop("time", None)
    elif own:
        dated.insert(0, own)
    if not dated:
        return
    if "time" not in parts:
        # A comment's row may also have the time of the post that it is under.
        if any(name.startswith("comment") for name in dated):
            dated = [name for name in dated if not name.startswith("post_")]
        if share(dated[0], _HAS_CLOCK) < 0.5:
            dated += _unnamed_times(chooser)
        alike = [dated[0], *(name for name in dated[1:] if _same_days(chooser, dated[0], name))]
        parts["time"] = max(
            alike, key=lambda name: (share(name, _HAS_CLOCK) > 0.5, share(name, _IS_ABSOLUTE) > 0.5)
        )
    if clocks and share(parts["time"], _HAS_CLOCK) < 0.5:
        chooser.take("clock", clocks)
    if share(parts["time"], _IS_ABSOLUTE + r"|.*:\d\d [A-Z]{3}") == 0:
        zones = chooser.free("timezone|tz|utcoffset")
        chooser.take("zone", chooser.holding(r"([+-]\d\d:?\d\d|[A-Z]{3,4})$", zones, 1))
    chooser.take("seen", chooser.free("indexedat(utc)?"))


def _unnamed_times(chooser: Chooser) -> list[str]:
    names = [name for name in chooser.free() if not relation_of(name)]
    names = [name for name in names if not named([name], _TIME_OF_SOMETHING_ELSE)]
    if not chooser.table.has_header:
        seconds = r"\d{9,10}" if chooser.table.is_edge_list else r"1\d{9}"
        return chooser.holding(rf"({DATE}).{{0,30}}$|{seconds}(\d{{3}})?(\.\d+)?$", names)
    counted = chooser.holding(COUNTED_TIME, named(names, ".*(time|date|stamp|epoch|utc|at)|ts"))
    return chooser.holding(rf"({DATE}).{{0,30}}$", names) + counted


def _same_days(chooser: Chooser, one: str, other: str) -> bool:
    step = 1 + len(chooser.table) // 200
    first, second = (roughly(chooser.table.columns[name][::step]) for name in (one, other))
    known = ~np.isnan(first)
    return not known.any() or bool(np.mean(np.abs(first - second)[known] < 2 * 86_400) >= MOSTLY)
