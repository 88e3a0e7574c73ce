"""The groups that a view shows, and the one that it looks at closely."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell
from polardash.charts.wording import counted, percent
from polardash.core.memoize import per_view
from polardash.core.panel import Choice
from polardash.core.selected import selected_posts
from polardash.core.selection import Value
from polardash.core.study import Study
from polardash.errors import NothingToSay, Unavailable
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.coordination.evidence import posts_of, shared_posts
from polardash.features.coordination.signals import GROUP, group_names
from polardash.features.coordination.stages import group_standing

MEMBER = "member"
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
    """That of the account named as `member`, or else the first.

    A link or a pinned slide thus stays with its group when the groups are numbered anew.
    """
    study, asked = study.whole, study.selection.get(MEMBER)
    group, names = study.get(group_standing).group, group_names(study)
    numbers = shown_groups(study).tolist()
    if not numbers:
        raise NothingToSay("There is no group to show.")
    row = study.data.find(asked) if asked else None
    if asked and (row is None or not group[row]):
        raise Unavailable("This account is in no coordinated group.")
    number = int(group[row]) if row is not None and group[row] in numbers else numbers[0]
    keys = {one: _surest_member(study, one) for one in numbers[:_MOST_CHOICES]}
    if row is not None and group[row] == number:
        keys[number] = asked
    choice = Choice(MEMBER, "Group", {key: names[one] for one, key in keys.items()}, strict=False)
    table, members = selected_evidence(study), np.flatnonzero(group == number)
    return Chosen(study, number, names[number], members, table[table.group == number], choice)


def group_link(study: Study, number: int, panel: str, **more: Value) -> str:
    """To one of the page's panels, for this group."""
    changes = {MEMBER: _surest_member(study.whole, number), "action": None, "shared.page": None}
    return f"{study.selection.link(**changes | more)}#{panel}"


def _surest_member(study: Study, number: int) -> str:
    """The member with the most shared posts, who is the surest to stay in the group."""
    return study.data.names(posts_of(study, number).account.value_counts().index[:1].to_numpy())[0]


def camp_cell(study: Study, members: np.ndarray) -> Cell:
    """The camp that most members are in, with its share unless that is nearly all."""
    found, names = study.optional(account_camps), camps_of(study)
    counts = np.bincount(found.camp[members]) if found else np.zeros(1, int)
    best, placed = int(counts.argmax()), int(counts[1:].sum())
    if 2 * placed <= len(members):
        return Cell("No camp")
    if not best or 2 * counts[best] <= len(members):
        return Cell("Mixed")
    share = (
        "" if counts[best] >= 0.9 * len(members) else f" ({percent(counts[best] / len(members))})"
    )
    return Cell(names.names[best] + share, tone=names.tones[best])
