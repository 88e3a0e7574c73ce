"""What the main findings are with everyone, and without the chosen groups."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from polardash.charts.wording import counted
from polardash.core.grids import top
from polardash.core.memoize import per_view
from polardash.core.selection import LEAVE_OUT
from polardash.core.study import Study
from polardash.errors import NothingToSay, Unavailable
from polardash.features.camps.camp_counts import camp_of, is_shared, shown_camps
from polardash.features.camps.camp_stages import account_camps
from polardash.features.coordination.signals import EVERY_GROUP, is_coordinated
from polardash.features.coordination.stages import group_standing
from polardash.features.ties.degrees import in_degree, tie_verb
from polardash.features.verdict.current import verdict_if_any
from polardash.features.verdict.methods.judgement import Verdict

TOP = 10


@dataclass(frozen=True)
class Move:
    """An account's place and ties received, with everyone and without. Place 0 is none."""

    account: int
    places: tuple[int, int]
    received: tuple[float, float]


@dataclass(frozen=True)
class Changes:
    """Each pair is (with everyone, without). `moves` has the top ten's changes, largest first.

    If the overall top ten stands, they are those of a camp's, and `among` says which.
    """

    views: tuple[Study, Study]
    left_out: int
    verdicts: tuple[Verdict | None, Verdict | None]
    moves: list[Move]
    among: str

    @property
    def moves_the_verdict(self) -> bool:
        before, after = map(verdict_words, self.verdicts)
        return before != after


def both_views(study: Study) -> tuple[Study, Study]:
    """Unfiltered: with everyone, and without those whom the view leaves out, or else all groups."""
    asked = study.selection.values(LEAVE_OUT)
    whole = study.whole.view(study.whole.selection.shared().unfiltered())
    if not asked and not is_coordinated(whole.get(group_standing)).any():
        raise NothingToSay("There is no coordinated group to leave out.")
    return whole, whole.view(whole.selection.change({LEAVE_OUT: asked or EVERY_GROUP}))


@per_view
def changes(study: Study) -> Changes:
    whole, rest = views = both_views(study)
    left_out = int(np.count_nonzero(whole.data.authors & ~rest.data.authors))
    verdicts = verdict_if_any(whole), verdict_if_any(rest)
    before, after = in_degree(whole), in_degree(rest)
    lists = {"": np.ones(len(before), bool)}
    for camp in shown_camps(whole):
        lists[f" {camp.place}"] = (camp_of(whole) == camp.number) & ~is_shared(whole)
    for among, listed in lists.items():
        if moves := top_ten_moves(np.where(listed, before, 0), np.where(listed, after, 0)):
            return Changes(views, left_out, verdicts, moves, among)
    return Changes(views, left_out, verdicts, [], "")


def top_ten_moves(before: np.ndarray, after: np.ndarray) -> list[Move]:
    """Accounts that are level share a place.

    >>> [(m.account, m.places) for m in top_ten_moves(np.array([9, 5, 1]), np.array([0, 5, 1]))]
    [(0, (1, 0)), (1, (2, 1)), (2, (3, 2))]
    """

    def place(values: np.ndarray, account: int) -> int:
        return int(np.sum(values > values[account])) + 1 if values[account] > 0 else 0

    moves = [
        Move(n, (place(before, n), place(after, n)), (float(before[n]), float(after[n])))
        for n in np.union1d(top(before, TOP), top(after, TOP)).tolist()
    ]
    moved = [move for move in moves if move.places[0] != move.places[1]]
    return sorted(moved, key=_causes_first)


def _causes_first(move: Move) -> tuple[bool, float, int]:
    """Those who fall, by the ties that they lose. The others merely move up."""
    before, after = move.places
    return 0 < after < before, move.received[1] - move.received[0], before


def changing_camp(whole: Study, rest: Study) -> int | None:
    """Of the accounts with a camp in both, how many have another. Camps are matched by overlap."""
    before, after = whole.optional(account_camps), rest.optional(account_camps)
    if before is None or after is None:
        return None
    both = (before.camp > 0) & (after.camp > 0)
    overlap = np.zeros((before.camp.max() + 1, after.camp.max() + 1), int)
    np.add.at(overlap, (before.camp[both], after.camp[both]), 1)
    return int(both.sum() - overlap[linear_sum_assignment(overlap, maximize=True)].sum())


def verdict_words(found: Verdict | None) -> str:
    return found.verdict if found else "could not be tested"


def place_words(place: int) -> str:
    """A place in a ranking, where 0 is none.

    >>> [place_words(n) for n in (0, 1, 12, 23)]
    ['unranked', '1st', '12th', '23rd']
    """
    ending = (
        "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    )
    return f"{place:,}{ending}" if place else "unranked"


def what_changed(study: Study) -> str:
    found, whom = changes(study), "coordinated account"
    if any(not one.startswith("coordinated") for one in study.selection.values(LEAVE_OUT)):
        whom = "chosen account"
    before, after = map(verdict_words, found.verdicts)
    parts = [f"the verdict stays “{after}”"] if found.verdicts[0] else []
    if found.moves_the_verdict:
        parts = [f"the verdict changes from “{before}” to “{after}”"]
    if found.moves:
        move = found.moves[0]
        name, (first, second) = study.data.names(np.array([move.account]))[0], move.places
        parts.append(
            f"{name} goes from {place_words(first)} to {place_words(second)} among the most "
            f"{tie_verb(study)}{found.among}"
        )
    elif in_degree(found.views[0]).any():
        parts.append(f"the ten most {tie_verb(study)} keep their places")
    if not parts:
        return "There is no verdict or leaderboard to compare, as no account is tied to another."
    return f"Without the {counted(found.left_out, whom)}, {', and '.join(parts)}."


def caveat(study: Study) -> str:
    """A sentence if coordination moves the verdict or a top-ten place, and else nothing."""
    try:
        found = changes(study)
    except Unavailable:
        return ""
    return what_changed(study) if found.moves_the_verdict or found.moves else ""
