"""Which groups act in concert?"""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Grid, Heading, Tile, Tiles
from polardash.charts.wording import counted, listing, number, percent, sentence, without_small
from polardash.core.grids import Paging
from polardash.core.panel import Answer, Choice, Search, panel
from polardash.core.selection import LEAVE_OUT
from polardash.core.settings import COORDINATION_EVIDENCE
from polardash.core.study import Study
from polardash.features.coordination import evidence, wording
from polardash.features.coordination.chosen_groups import (
    camp_cell,
    group_link,
    selected_evidence,
    shown_groups,
)
from polardash.features.coordination.signals import EVERY_GROUP, GROUP, group_names, is_coordinated
from polardash.features.coordination.stages import coordination, group_standing, rule_count

_HEADINGS = [
    Heading("Group"),
    Heading("Accounts", numeric=True),
    Heading("Camp", minor=True),
    Heading("Evidence", minor=True),
    Heading("Shared actions", numeric=True, minor=True),
    Heading("What it pushed"),
    Heading(
        "On other pages",
        help="Compute every other page again without this group's posts",
        minor=True,
    ),
]
_COLUMNS = ["group", "name", "accounts", "camp", "evidence", "actions", "pushed", "why"]
_COLUMNS += ["explained", "note"]


@panel(
    "Groups that act in concert",
    "Accounts are a group when they repeatedly repost, link or reply to the same things at the "
    "same moments, publish the same wording, or mostly repost each other, and chance does not "
    "explain it. Liking the same posts is not enough. Coordinated does not mean fake: a newsroom's "
    "own accounts, a party's talking points and a share button all coordinate openly. A group that "
    "acted only once cannot be told from chance.",
    wide=True,
    keeps_everyone=True,
)
def coordinated_groups(study: Study) -> Answer:
    every = study.whole
    numbers, found = shown_groups(every), every.get(coordination)
    paging = Paging(study, "groups", size=8)
    page = _table(every, numbers[paging.rows(-np.arange(len(numbers)))])
    rows = [_row(study, every, row) for row in page.to_dict("records")]
    drawing = Grid(_HEADINGS, rows, paging.pager(len(numbers))) if rows else _nothing(every)
    basis = f"Tested for {wording.tested(found)}{without_small(study.smallest_group)}"
    if found.groups.count and (
        lacking := wording.untested(found, every.settings.coordination_evidence)
    ):
        basis += f". {lacking}"
    if found.window:
        basis = f"By a fixed rule: {_rule(found.window, found.repeats)}, not tested against chance"
    return Answer(
        page,
        drawing,
        _finding(every),
        basis,
        all_rows=lambda: _table(every, numbers),
        notable=bool(rows),
    )


def _finding(study: Study) -> str:
    found, standing = study.get(coordination), study.get(group_standing)
    lacking = wording.untested(found, study.settings.coordination_evidence)
    if not found.groups.count:
        beyond = "meets your fixed rule" if found.window else "acts together beyond chance"
        return f"No group of accounts {beyond}. {lacking}".strip()
    numbers = np.arange(1, found.groups.count + 1)
    if not study.scope.is_everything:
        numbers = shown_groups(study)
    if not len(numbers):
        return f"No shared action of the {counted(found.groups.count, 'group')} passes this filter."
    open_ = numbers[~standing.explained[numbers]]
    marked = len(numbers) - len(open_)
    if not len(open_):
        return f"You have marked {'the one group' if marked == 1 else 'every group'} as explained."
    members = np.isin(standing.group, open_) & is_coordinated(standing)
    authors = study.scope.of_posts(study.data.posts.author)
    groups = "one group" if len(open_) == 1 else counted(len(open_), "group")
    verb = "meet your fixed rule" if found.window else "act in concert"
    explained = f" You have marked {number(marked)} more as explained." if marked else ""
    return (
        f"{counted(int(members.sum()), 'account')} in {groups} {verb}, and "
        f"made {percent(members[authors].mean())} of the "
        f"{'posts' if study.scope.is_everything else 'selected posts'}.{explained}"
    )


def _nothing(study: Study) -> Tiles:
    authors = int(study.scope.authors.sum())
    return Tiles([Tile(number(authors), "Accounts looked at"), Tile("0", "Groups to show")])


def _table(study: Study, numbers: np.ndarray) -> pd.DataFrame:
    groups, standing = study.get(coordination).groups, study.get(group_standing)
    selected, names, rows = selected_evidence(study).groupby("group"), group_names(study), []
    for one in numbers.tolist():
        shared, members = selected.get_group(one), groups.members(one)
        kinds = shared.kind.value_counts().index
        rows.append(
            (
                *(one, names[one], len(members), camp_cell(study, members).text),
                listing([wording.KINDS[kind] for kind in kinds]),
                *(shared.action.nunique(), evidence.pushed(study, shared)),
                wording.why(groups.reasons[one - 1][0], kinds),
                *(bool(standing.explained[one]), standing.notes[one]),
            )
        )
    return pd.DataFrame(rows, columns=_COLUMNS)


def _row(study: Study, every: Study, row: dict) -> list[Cell]:
    one = row["group"]
    name = f"{row['name']} (explained)" if row["explained"] else row["name"]
    return [
        Cell(name, group_link(study, one, "group_timeline")),
        Cell(
            number(row["accounts"]), group_link(study, one, "group_members", open="group_members")
        ),
        camp_cell(every, every.get(coordination).groups.members(one)),
        Cell(sentence(row["evidence"])),
        Cell(number(row["actions"]), group_link(study, one, "group_actions", open="group_actions")),
        Cell(row["pushed"], every.selection.link("posts", **{GROUP.name: one})),
        _switch(study, one, row["explained"]),
    ]


def _switch(study: Study, one: int, explained: bool) -> Cell:
    left_out, own = study.selection.values(LEAVE_OUT), f"{GROUP.name}:{one}"
    if EVERY_GROUP in left_out and not explained:
        return Cell("Left out")
    label = "Bring back" if own in left_out else "Leave out"
    return Cell(label, study.selection.link(**{LEAVE_OUT: {*left_out} ^ {own}}))


def _rule(window: int, repeats: int) -> str:
    return f"{counted(repeats, 'shared item')}, each within {counted(window, 'second')}"


@panel(
    "A fixed rule, as in the papers",
    "Most studies tie two accounts that share so many items within so many seconds. That flags "
    "whatever is busy: the second figure is what the rule still finds when the same actions are "
    "dealt out at random, each account keeping its number. People who merely follow the same "
    "accounts come on top of that. Fill in a window or a number of items to have the whole page "
    "use the rule; 0 goes back to the test against chance.",
    wide=True,
    obeys_filter=False,
    keeps_everyone=True,
)
def fixed_rule(study: Study) -> Answer:
    found, current = study.whole.get(rule_count), study.whole.get(coordination)
    flagged, shuffled = len(found.flagged), round(found.by_chance)
    link = study.selection.link(coordination_window=found.window, member=None, **{LEAVE_OUT: None})
    tiles = [
        Tile(number(flagged), "Accounts that the rule flags", "Show these groups", link),
        Tile(number(shuffled), "By chance alone"),
    ]
    row = {"window": found.window, "repeats": found.repeats, "flagged": flagged}
    finding = (
        f"A rule of {_rule(found.window, found.repeats)}, flags {counted(flagged, 'account')}, and "
        f"would flag about {number(shuffled)} by chance alone."
    )
    if flagged and not current.window:
        passing = int(np.count_nonzero(current.groups.group[found.flagged]))
        finding += f" The groups that pass the test against chance hold {number(passing)} of them."
    controls = (
        Search("coordination_window", "Window in seconds"),
        Search("coordination_repeats", "Shared items"),
        Choice("coordination_evidence", "Evidence", COORDINATION_EVIDENCE),
    )
    table = pd.DataFrame([row | {"by_chance": found.by_chance}])
    return Answer(table, Tiles(tiles), finding, "All posts", () if study.mask else controls)
