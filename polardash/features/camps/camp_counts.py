"""The camps as panels list them, and counts by camp. Without camps, everyone is in camp 0."""

from dataclasses import dataclass

import numpy as np

from polardash.charts.palette import COLORS
from polardash.core.memoize import per_dataset, per_post_filter, per_view
from polardash.core.study import Study
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.signals import CAMP, SIDE
from polardash.methods.counting import occurrences


@dataclass(frozen=True)
class Camp:
    """`phrase` is the name as it stands in a sentence, and `place` says that someone is in it."""

    number: int
    name: str
    phrase: str
    place: str
    tone: str

    @property
    def color(self) -> str:
        return COLORS[self.tone]


SHARED = Camp(-1, "Shared", "the shared accounts", "among the shared accounts", "none")


@per_view
def camps_by_number(study: Study) -> list[Camp]:
    """Entry 0 is the accounts in no camp."""
    found, named, noun = study.optional(account_camps), camps_of(study), camp_noun(study)
    if found is None:
        return [Camp(0, "All accounts", "all accounts", "overall", "measure")]
    phrases, within = named.names, "in"
    if named.count == 2:
        phrases, within = [sides_of(study).phrase(side) for side in found.side], "on"
    return [
        Camp(0, f"No {noun}", f"no {noun}", f"{within} no {noun}", "none"),
        *(
            Camp(n, named.names[n], phrases[n], f"{within} {phrases[n]}", named.tones[n])
            for n in range(1, named.count + 1)
        ),
    ]


@per_view
def shown_camps(study: Study) -> list[Camp]:
    """In reading order: two camps from left to right, and more from the largest."""
    camps = camps_by_number(study)[1:]
    if len(camps) == 2 and study.get(account_camps).side[1] > 0:
        return camps[::-1]
    return camps


def camps_and_rest(study: Study) -> list[Camp]:
    return [*shown_camps(study), camps_by_number(study)[0]]


def camp_filter(study: Study, camp: Camp) -> dict[str, str]:
    """The filter that selects it. Two camps are chosen as sides."""
    if camps_of(study).count == 2:
        return {SIDE.name: SIDE.key(study, 1 + shown_camps(study).index(camp))}
    return {CAMP.name: str(camp.number)}


def camp_noun(study: Study) -> str:
    return "side" if camps_of(study).count == 2 else "camp"


@per_view
def camp_of(study: Study) -> np.ndarray:
    found = study.optional(account_camps)
    return found.camp if found else np.zeros(study.data.account_count, np.int8)


@per_view
def is_shared(study: Study) -> np.ndarray:
    """A mask of the accounts that several camps turn to, such as broadcasters."""
    found = study.optional(account_camps)
    return found.shared if found else np.zeros(study.data.account_count, bool)


def standing(study: Study, row: int) -> Camp:
    """What an account is shown as: shared, or else in its camp."""
    return SHARED if is_shared(study)[row] else camps_by_number(study)[camp_of(study)[row]]


@per_dataset
def post_camps(study: Study) -> np.ndarray:
    """The camp of each post's author."""
    return camp_of(study)[study.data.posts.author]


def count_by_camp(study: Study, values: np.ndarray, camp: np.ndarray, count: int) -> np.ndarray:
    """How often each of 0 to `count` − 1 (rows) occurs in each camp. −1 counts for none."""
    width = len(camps_by_number(study))
    cell = np.multiply(values, width, dtype=np.intp)
    cell += camp
    # A value of −1 wraps round to a spare last row.
    return occurrences(cell, (count + 1) * width - 1)[: count * width].reshape(count, width)


@per_post_filter
def received_by_camp(study: Study) -> np.ndarray:
    """Per account, the ties received from each camp."""
    ties, width = study.scope.ties, len(camps_by_number(study))
    cell = np.multiply(ties.target, width, dtype=np.intp)
    cell += camp_of(study)[ties.source]
    return np.bincount(cell, ties.weight, width * study.data.account_count).reshape(-1, width)
