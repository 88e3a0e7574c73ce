"""The groups that a view shows, and the one that it looks at closely."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell
from polardash.charts.wording import counted, percent
from polardash.core.memoize import per_view
from polardash.core.panel import Choice
from polardash.core.selected import selected_posts
from polardash.core.selection import LEAVE_OUT, Value
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.coordination.evidence import shared_posts
from polardash.features.coordination.signals import GROUP, group_names
from polardash.features.coordination.stages import group_standing

NO_GROUP = "There is no group to show."
_MOST_CHOICES = 60


@dataclass(frozen=True)
class Chosen:
    """`study` has everyone in it. `shared` is the group's evidence that passes the filter."""

    study: Study
    number: int
    name: str
    members: np.ndarray
    shared: pd.DataFrame
    choice: Choice

    @property
    def basis(self) -> str:
        actions = counted(self.shared.action.nunique(), "shared action")
        return f"{self.name}: {counted(len(self.members), 'account')}, {actions}"


def every_group(study: Study) -> Study:
    """Groups are found with everyone in, and listed whichever of them is chosen."""
    return study.whole.without(GROUP.name)


@per_view
def selected_evidence(study: Study) -> pd.DataFrame:
    """The evidence that passes the filter, of the groups that are large enough to show."""
    table = shared_posts(study)
    keep = GROUP.sizes(study)[table.group] >= study.smallest_group
    if not study.scope.is_everything:
        keep &= np.isin(table.post, selected_posts(study))
    return table[keep]


def shown_groups(study: Study) -> np.ndarray:
    """Their numbers: those not yet explained first, then by size."""
    numbers = selected_evidence(study).group.unique()
    return numbers[np.argsort(study.get(group_standing).explained[numbers], kind="stable")]


def chosen_group(study: Study) -> Chosen:
    """The one that the filter names, or else the first."""
    asked, study = GROUP.chosen(study.whole), every_group(study)
    numbers, names = shown_groups(study).tolist(), group_names(study)
    number = next((one for one in asked or numbers if one in numbers), 0)
    if not number:
        raise Unavailable(NO_GROUP)
    listed = dict.fromkeys([*numbers[:_MOST_CHOICES], number])
    choice = Choice(GROUP.name, "Group", {str(one): names[one] for one in listed}, strict=False)
    table = selected_evidence(study)
    members = np.flatnonzero(study.get(group_standing).group == number)
    return Chosen(study, number, names[number], members, table[table.group == number], choice)


def group_link(study: Study, number: int, page: str | None = None, **more: Value) -> str:
    """Groups have their numbers only with everyone in, so another page has to keep everyone."""
    changes = {GROUP.name: number, "action": None, **({LEAVE_OUT: None} if page else {})}
    return study.selection.link(page, **changes | more)


def camp_of(study: Study, members: np.ndarray) -> Cell:
    """The camp that most members are in, with its share unless that is nearly all."""
    found, names = study.optional(account_camps), camps_of(study)
    counts = np.bincount(found.camp[members]) if found else np.zeros(1, int)
    best, placed = int(counts.argmax()), int(counts[1:].sum())
    if 2 * placed <= len(members):
        return Cell("None")
    if not best or 2 * counts[best] <= len(members):
        return Cell("Mixed")
    share = (
        "" if counts[best] >= 0.9 * len(members) else f" ({percent(counts[best] / len(members))})"
    )
    return Cell(names.names[best] + share, tone=names.tones[best])
