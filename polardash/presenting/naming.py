"""The user's names for a signal's values, and pins on them. Both follow members, not a number."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from polardash.catalog import SIGNALS
from polardash.core.signal import Category, Naming
from polardash.core.stage import Stage
from polardash.core.study import Study
from polardash.errors import InputError
from polardash.store.story import Group

NAMEABLE: dict[str, tuple[Category, Naming]] = {
    name: (signal, signal.naming)
    for name, signal in SIGNALS.items()
    if isinstance(signal, Category) and signal.naming
}
_REMEMBERED_ACCOUNTS, _REMEMBERED_WORDS = 200, 10


def remember(study: Study, kind: str, code: int) -> Group:
    """What it takes to find this value of a signal again."""
    signal, naming = NAMEABLE[kind]
    if naming.words:
        words = naming.words(signal.source(study))
        group = Group(
            kind, _plain(words[code][:_REMEMBERED_WORDS] if 0 < code < len(words) else [])
        )
    else:
        codes, data = signal.of_level(study), study.original
        rows = np.flatnonzero((codes == code) & (codes > 0))
        ties = data.ties(study.settings.relation)
        activity = np.bincount(np.r_[ties.source, ties.target], minlength=data.account_count)
        leading = rows[np.argsort(-activity[rows], kind="stable")[:_REMEMBERED_ACCOUNTS]]
        share = len(rows) / max(int(np.count_nonzero(codes)), 1)
        group = Group(kind, data.keys.take(leading).to_pylist(), share)
    if not group.members:
        raise InputError(f"There is no {signal.noun} {code}.")
    return group


def remember_filter(study: Study) -> list[Group]:
    """The groups that a view's filter chooses."""
    return [
        remember(study, kind, code)
        for kind, (signal, _) in NAMEABLE.items()
        for code in signal.chosen(study)
        if code
    ]


def recognise(study: Study, groups: list[Group]) -> list[int]:
    """Each remembered group's code now, or 0. Of two that fit one code, the closer has it."""
    found = [_best_fit(study, group) for group in groups]
    winners = {
        (groups[i].kind, found[i][0]): i
        for i in sorted(range(len(groups)), key=lambda i: found[i][1])
    }
    return [
        n if winners[group.kind, n] == i else 0
        for i, (group, (n, _)) in enumerate(zip(groups, found, strict=True))
    ]


def _best_fit(study: Study, group: Group) -> tuple[int, float]:
    """The code that holds over half of the members, and that share."""
    signal, naming = NAMEABLE[group.kind]
    if naming.words:
        lists = [_plain(one[: 2 * _REMEMBERED_WORDS]) for one in naming.words(signal.source(study))]
        share = np.array([len({*words} & {*group.members}) for words in lists]) / len(group.members)
    else:
        codes = signal.of_level(study)
        rows = [row for row in map(study.original.find, group.members) if row is not None]
        size = np.bincount(codes)
        share = np.bincount(codes[np.array(rows, int)], minlength=len(size)) / len(group.members)
        if naming.most_growth:
            share[size > naming.most_growth * group.share * size[1:].sum()] = 0
    best = 1 + int(share[1:].argmax()) if len(share) > 1 else 0
    return (best, float(share[best])) if best and share[best] > 0.5 else (0, 0)


def _plain(words: list[str]) -> list[str]:
    return [word.lower().lstrip("#") for word in words]


@dataclass(frozen=True)
class Names:
    """The lens that shows them."""

    groups: tuple[Group, ...]

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(repr(self.groups).encode()).hexdigest()

    def affects(self, stage: Stage[Any]) -> bool:
        return any(NAMEABLE[group.kind][1].stage is stage for group in self.groups)

    def show(self, study: Study, stage: Stage[Any], result: Any) -> Any:
        for kind, (_, naming) in NAMEABLE.items():
            if naming.stage is stage:
                result = naming.rename(result, self.given(study, kind))
        return result

    def given(self, study: Study, kind: str) -> dict[int, str]:
        groups = [group for group in self.groups if group.kind == kind]
        return {n: g.name for n, g in zip(recognise(study, groups), groups, strict=True) if n}
