"""The leading accounts of each camp, or of the whole conversation and its communities."""

from dataclasses import dataclass

import numpy as np

from polardash.charts import wording
from polardash.charts.drawings import Cell, Rankings
from polardash.charts.palette import category_tone
from polardash.charts.wording import counted, number
from polardash.core.grids import top
from polardash.core.panel import Answer, Choice, panel
from polardash.core.selected import selected_accounts, selected_posts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.accounts import account_cell
from polardash.features.camps.camp_counts import SHARED, camp_of, is_shared, shown_camps
from polardash.features.communities.account_table import (
    CENTRALITIES,
    account_measure,
    account_table,
    ranked_accounts,
)
from polardash.features.communities.coverage import has_network
from polardash.features.communities.stages import membership
from polardash.features.communities.summary import community_cell
from polardash.features.influence.panels.leaders import fixed_note, measure_titles
from polardash.features.ties.degrees import tie_noun, tie_verb

_PER_LIST, _PER_LIST_OF_MANY, _COMMUNITIES, _MOST_NAMED = 10, 6, 2, 4


@dataclass(frozen=True)
class _Group:
    """`place` says where its leader leads. A group without one is left out of the finding."""

    title: Cell
    rows: np.ndarray
    place: str = ""


@panel(
    "Leading voices",
    "Bars are on one scale for all lists. Accounts that several camps turn to, such as "
    "broadcasters, are listed as shared and lead none. Without camps, the lists are the whole "
    "conversation and its leading communities. PageRank counts a tie for more when it comes from "
    "an account that ranks high itself. Authorities draw ties from good hubs, and hubs turn to "
    "good authorities; these two gather in the densest part of a network, so compare them within "
    "a list. Without a network, accounts go by their posts.",
    wide=True,
)
def side_leaders(study: Study) -> Answer:
    if not has_network(study):
        return _most_active(study)
    choice = Choice("rank", "Rank by", measure_titles(study))
    name, rows = choice.of(study), selected_accounts(study)
    values = account_measure(study, name)
    rows = rows[values[rows] > 0]
    if not len(rows):
        raise Unavailable("No account ranks here under this filter.")
    groups = _camps(study, rows) or _communities(study, rows, values)
    size = _PER_LIST if len(groups) <= 3 else _PER_LIST_OF_MANY
    leaders = [group.rows[top(values[group.rows], size)] for group in groups]
    listed = np.concatenate(leaders)
    show, largest = wording.small if name in CENTRALITIES else number, values[listed].max()

    def entry(row: int, tone: str) -> tuple[Cell, Cell]:
        bar = Cell(show(values[row]), bar=values[row] / largest, bar_tone=tone, value=values[row])
        return account_cell(study, row), bar

    lists = [
        (group.title, [entry(row, group.title.tone or "measure") for row in ranked])
        for group, ranked in zip(groups, leaders, strict=True)
    ]
    table = account_table(study, listed, (name,))
    table["list"] = np.repeat([group.title.text for group in groups], list(map(len, leaders)))
    basis = counted(len(rows), "account") + (fixed_note(study) if name in CENTRALITIES else "")
    finding = _finding(study, groups, values, name)
    return Answer(table, Rankings(lists), finding, basis, (choice,))


def _most_active(study: Study) -> Answer:
    authors = study.data.posts.author[selected_posts(study)]
    ranked, table = ranked_accounts(study, authors, None, _PER_LIST)
    posts = np.bincount(authors)
    if (level := int(np.count_nonzero(posts == posts.max()))) > 1:
        finding = f"{level:,} accounts posted most, with {counted(posts.max(), 'post')} each."
    else:
        finding = f"{table.account[0]} posted most, with {counted(posts.max(), 'post')}."
    basis = f"by posts, because there are too few {tie_noun(study)} to rank accounts by"
    return Answer(table, Rankings([(Cell("Most posts"), ranked)]), finding, basis)


def _camps(study: Study, rows: np.ndarray) -> list[_Group]:
    shared, camp = is_shared(study)[rows], camp_of(study)[rows]
    groups = [
        _Group(Cell(one.name, tone=one.tone), rows[(camp == one.number) & ~shared], one.place)
        for one in shown_camps(study)
    ]
    groups.append(_Group(Cell(SHARED.name, tone=SHARED.tone), rows[shared], SHARED.place))
    return [group for group in groups if len(group.rows)]


def _communities(study: Study, rows: np.ndarray, values: np.ndarray) -> list[_Group]:
    groups = [_Group(Cell("All accounts"), rows, "overall")]
    community = study.get(membership)[rows]
    total = np.bincount(community, values[rows])[1:]
    if np.count_nonzero(total) > 1 and not study.mask:
        for which in top(total, _COMMUNITIES) + 1:
            name = community_cell(study, which, short=True)
            title = Cell(f"Community {name.text}", name.link, category_tone(which))
            groups.append(_Group(title, rows[community == which]))
    return groups


def _finding(study: Study, groups: list[_Group], values: np.ndarray, measure: str) -> str:
    firsts = []
    for group in [group for group in groups if group.place][:_MOST_NAMED]:
        level = group.rows[np.isclose(values[group.rows], values[group.rows].max(), 1e-9, 0)]
        who = study.data.names(level[:1])[0] if len(level) == 1 else f"{len(level):,} tied accounts"
        firsts.append(f"{who} {group.place}")
    lead = {
        "in_degree": f"Most {tie_verb(study)}",
        "out_degree": f"Most {tie_noun(study)} made",
        "pagerank": "Most central",
        "authority": "The leading authority",
        "hub": "The leading hub",
    }[measure]
    return f"{lead}: {wording.listing(firsts).removesuffix(' overall')}."
