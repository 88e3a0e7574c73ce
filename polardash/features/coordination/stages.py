"""Stages that find the coordinated groups, and that apply the user's marks to them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from polardash.core.dataset import NO_TIME, Dataset
from polardash.core.privacy import Veil
from polardash.core.settings import COORDINATION_EVIDENCE
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.coordination import items, marks
from polardash.features.coordination.methods.actions import RING, TEXTS
from polardash.features.coordination.methods.finding import Finding
from polardash.features.coordination.methods.fixed_window import groups_within
from polardash.features.coordination.methods.groups import Groups, combined
from polardash.features.coordination.methods.in_step import groups_in_step
from polardash.features.coordination.methods.rings import rings
from polardash.features.coordination.methods.same_words import groups_with_same_words
from polardash.features.text.copy_stages import Copies
from polardash.features.text.stages import Terms

# The fixed rule of most papers. It stands in for the half of one that the user leaves open.
USUAL_WINDOW, USUAL_REPEATS = 60, 2
_KINDS = [name for name in COORDINATION_EVIDENCE if name != "all"]
_SHUFFLES = 3
_SHORTEST_DAY = 23 * 3600


@dataclass(frozen=True)
class Coordination:
    """`tested` lists the kinds of evidence that were looked at. A `window` means a fixed rule."""

    groups: Groups
    tested: list[int]
    has_clock: bool
    window: int = 0
    repeats: int = 0


@dataclass(frozen=True)
class Standing:
    """Each account's group, and for each group from 0 what the user has made of it."""

    group: np.ndarray
    explained: np.ndarray
    notes: list[str]
    names: dict[int, str]


@dataclass(frozen=True)
class RuleCount:
    """The accounts that the fixed rule flags, and how many with the accounts shuffled."""

    window: int
    repeats: int
    flagged: np.ndarray
    by_chance: float


@stage("Looking for coordination")
def coordination(
    data: Dataset,
    coordination_window: int,
    coordination_repeats: int,
    coordination_evidence: str,
    terms: Terms | None = None,
    text_copies: Copies | None = None,
) -> Coordination:
    kinds = _shared(data, coordination_evidence, terms, text_copies)
    if coordination_window or coordination_repeats:
        window, repeats = _rule(coordination_window, coordination_repeats)
        if coordination_evidence == "rings":
            raise InputError("Rings have no window. Choose other evidence, or no fixed rule.")
        found = groups_within(_timed(data, kinds), window, repeats)
        return Coordination(_groups(data, found), [k.kind for k in kinds], True, window, repeats)

    found, tested, has_clock = [], set(), _has_clock(data)
    ties = data.ties("repost")
    if coordination_evidence in ("all", "rings") and data.facts.directed and len(ties.post):
        found += rings(ties.post, ties.source, ties.target, data.account_count)
        tested.add(RING)
    for texts in (one for one in kinds if one.kind == TEXTS):
        found += groups_with_same_words(items.untimed_actions(data, texts))
        tested.add(TEXTS)
    if has_clock and kinds:
        times = data.posts.time[data.posts.time != NO_TIME]
        found += groups_in_step(items.timed_actions(data, kinds), times)
        tested.update(one.kind for one in kinds)
    if not tested:
        raise Unavailable(
            "Coordination could not be tested. It needs the posts' text, or who reposted whom, or "
            "times of day with the post that was reposted or answered."
        )
    return Coordination(_groups(data, found), sorted(tested), has_clock)


def _veiled_notes(veil: Veil, found: Standing) -> Standing:
    return replace(found, notes=[veil.text(note) for note in found.notes])


@stage("Reading your marks", text=_veiled_notes)
def group_standing(
    data: Dataset, coordination: Coordination, work_explained: dict[str, Any]
) -> Standing:
    groups = coordination.groups
    notes = marks.notes_by_group(work_explained, data, groups.group)
    numbers = range(groups.count + 1)
    explained = np.array([number in notes for number in numbers])
    return Standing(groups.group, explained, [notes.get(number, "") for number in numbers], {})


@stage("Trying the usual rule")
def rule_count(
    data: Dataset,
    coordination_window: int,
    coordination_repeats: int,
    coordination_evidence: str,
    terms: Terms | None = None,
    text_copies: Copies | None = None,
) -> RuleCount:
    window, repeats = _rule(coordination_window, coordination_repeats)
    actions = _timed(data, _shared(data, coordination_evidence, terms, text_copies))
    rng = np.random.default_rng(0)

    def flagged(account: np.ndarray) -> np.ndarray:
        found = groups_within(replace(actions, account=account), window, repeats)
        return np.concatenate([account[:0], *(one.members for one in found)])

    by_chance = np.mean([len(flagged(rng.permutation(actions.account))) for _ in range(_SHUFFLES)])
    return RuleCount(window, repeats, flagged(actions.account), float(by_chance))


def _rule(window: int, repeats: int) -> tuple[int, int]:
    return window or USUAL_WINDOW, repeats or USUAL_REPEATS


def _shared(
    data: Dataset, evidence: str, terms: Terms | None, text_copies: Copies | None
) -> list[items.Items]:
    """The kinds that are asked for and that the data has. On a tie, a post counts for the first."""
    kinds = [items.reposted(data), items.answered(data)]
    if terms is not None and text_copies is not None:
        kinds = [items.written(data, text_copies), items.linked(data, terms), *kinds]
    return [one for one in kinds if len(one.post) and evidence in ("all", _KINDS[one.kind])]


def _timed(data: Dataset, kinds: list[items.Items]) -> items.Actions:
    if not (kinds and _has_clock(data)):
        raise Unavailable(
            "A fixed rule needs times of day, and the text or the post that was reposted or "
            "answered."
        )
    return items.timed_actions(data, kinds, earliest=True)


def _has_clock(data: Dataset) -> bool:
    """Whether the times say more than the day."""
    steps = np.diff(data.posts.time[data.posts.time != NO_TIME])
    return bool(np.any((steps > 0) & (steps < _SHORTEST_DAY)))


def _groups(data: Dataset, found: list[Finding]) -> Groups:
    return combined(found, data.posts.author, data.account_count)
