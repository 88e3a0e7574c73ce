"""The user's names for sides, communities and topics. A name follows its members, not a number."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from polardash.core.stage import Stage
from polardash.core.study import Lens, Study
from polardash.errors import InputError
from polardash.features.camps.stages import scores
from polardash.features.communities.stages import community_names, membership
from polardash.features.topics.stages import text_topics
from polardash.store.story import Group

KINDS = ("side", "community", "topic")
_REMEMBERED_ACCOUNTS, _REMEMBERED_WORDS = 200, 10
# A community whose share of the accounts has grown more than this was swallowed by another.
_MOST_GROWTH = 4


def remember(study: Study, kind: str, number: int) -> Group:
    """What it takes to find this group again. The sides are 1 and 2."""
    if kind == "topic":
        words = study.stored(text_topics).words
        members = words[number][:_REMEMBERED_WORDS] if 0 < number < len(words) else []
        group = Group(kind, [word.lower().lstrip("#") for word in members])
    else:
        numbers = _numbers(study, kind)
        rows = np.flatnonzero((numbers == number) & (numbers > 0))
        ties = study.original.ties(study.settings.relation)
        activity = np.bincount(
            np.r_[ties.source, ties.target], minlength=study.original.account_count
        )
        leading = rows[np.argsort(-activity[rows], kind="stable")[:_REMEMBERED_ACCOUNTS]]
        group = Group(
            kind,
            study.original.keys.take(leading).to_pylist(),
            len(rows) / np.count_nonzero(numbers),
        )
    if not group.members:
        raise InputError(f"There is no {kind} {number}.")
    return group


def recognise(study: Study, groups: list[Group]) -> list[int]:
    """Each remembered group's number now, or 0. Of two that fit one number, the closer has it."""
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
    """The number that holds over half of the members, and that share."""
    if group.kind == "topic":
        lists = [
            {w.lower().lstrip("#") for w in words[: 2 * _REMEMBERED_WORDS]}
            for words in study.stored(text_topics).words
        ]
        shared = np.array([len(words.intersection(group.members)) for words in lists])
        share = shared / len(group.members)
    else:
        numbers = _numbers(study, group.kind)
        rows = [row for row in map(study.original.find, group.members) if row is not None]
        size = np.bincount(numbers)
        share = np.bincount(numbers[np.array(rows, int)], minlength=len(size)) / len(group.members)
        if group.kind == "community":
            share[size / size[1:].sum() > _MOST_GROWTH * group.share] = 0
    best = 1 + int(share[1:].argmax()) if len(share) > 1 else 0
    return (best, float(share[best])) if best and share[best] > 0.5 else (0, 0)


def _numbers(study: Study, kind: str) -> np.ndarray:
    if kind == "community":
        return study.stored(membership)
    return np.array([1, 0, 2])[study.stored(scores).side + 1]


@dataclass(frozen=True)
class Names(Lens):
    groups: tuple[Group, ...]

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(repr(self.groups).encode()).hexdigest()

    def affects(self, stage: Stage[Any]) -> bool:
        return any(group.kind == _NAMED_BY.get(stage.name) for group in self.groups)

    def show(self, study: Study, stage: Stage[Any], result: Any) -> Any:
        kind = _NAMED_BY[stage.name]
        groups = [group for group in self.groups if group.kind == kind]
        given = {n: g.name for n, g in zip(recognise(study, groups), groups, strict=True) if n}
        if kind == "side":
            return replace(result, names=(given.get(1, ""), given.get(2, "")))
        usual = result.names if kind == "topic" else result
        names = [given.get(number, name) for number, name in enumerate(usual)]
        return replace(result, names=names) if kind == "topic" else names


_NAMED_BY = {
    scores.name: "side",
    community_names.name: "community",
    text_topics.name: "topic",
}
