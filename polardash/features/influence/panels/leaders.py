"""Who drives the conversation: the leaderboards."""

from functools import partial

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.wording import counted, number, percent
from polardash.core.grids import Column, Paging, grid, text_column, top
from polardash.core.panel import Answer, Search, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.camp_counts import camp_noun, camp_of, received_by_camp, shown_camps
from polardash.features.camps.camp_stages import account_camps
from polardash.features.communities import stages as community_stages
from polardash.features.communities.account_table import (
    CENTRALITIES,
    CONTROVERSY,
    account_measure,
    account_table,
    as_integers,
)
from polardash.features.communities.coverage import has_network, require_network
from polardash.features.communities.inner_ties import received_within_community
from polardash.features.communities.summary import community_cell
from polardash.features.influence.finding_accounts import matching_accounts
from polardash.features.ties.degrees import in_degree, tie_noun, tie_verb

# Tien et al. compare the sides over the twenty most reposted accounts.
_MOST_REPOSTED = 20
_WALKS = {"rwc": "RWC", "hitting_time": "Hitting time"}


def measure_titles(study: Study) -> dict[str, str]:
    return {
        "in_degree": f"Times {tie_verb(study)}",
        "out_degree": f"{tie_noun(study).capitalize()} made",
        "pagerank": "PageRank",
        "authority": "Authority",
        "hub": "Hub",
    }


def fixed_note(study: Study) -> str:
    return (
        ""
        if study.scope.is_everything
        else " · PageRank, authority and hub are from the whole network"
    )


def _received(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """The selected accounts that received a tie, and how many each received."""
    require_network(study)
    rows = selected_accounts(study)
    rows = rows[in_degree(study)[rows] > 0]
    if not len(rows):
        raise Unavailable(f"No account in this selection was {tie_verb(study)}.")
    return rows, in_degree(study)[rows]


@panel(
    "Leaderboard",
    "Click a heading to sort by it, and an account for its profile. The two counts follow the "
    "keyword and date filters. PageRank (damping 0.85), authority and hub each sum to 1 over the "
    "network; accounts outside it have none. The CSV adds RWC and hitting time, which say which "
    "side's leaders random walks from the account reach, and how soon.",
    wide=True,
)
def leaderboard(study: Study) -> Answer:
    titles, search = measure_titles(study), Search("find", "Find an account")
    paging = Paging(study, "leaderboard", (*titles, "score", *CONTROVERSY), size=15)
    rows = everyone = selected_accounts(study)
    if wanted := study.selection.get(search.name):
        rows = rows[matching_accounts(study, wanted)[rows]]
    values = account_measure(study, paging.order[0])[rows]
    walks = [key for key in CONTROVERSY if key == paging.order[0]]
    table = account_table(study, rows[paging.rows(values)], (*titles, "score", *walks))
    columns = [
        accounts.account_column(study),
        text_column("community", "Community", partial(community_cell, study, short=True), True),
        *(
            Column(key, title, wording.small if key in CENTRALITIES else number, minor=True)
            for key, title in titles.items()
        ),
    ]
    if shown_camps(study):
        columns.append(Column("score", "Leaning", wording.signed, minor=True))
    columns += [Column(key, _WALKS[key], wording.signed) for key in walks]
    received = in_degree(study)[everyone]
    few = max(1, min(_MOST_REPOSTED, len(everyone) // 5))
    finding = ""
    if wanted:
        finding = f"{counted(len(rows), 'account')} found for “{wanted}”."
    elif received.any() and has_network(study):
        share = percent(received[top(received, few)].sum() / received.sum())
        finding = (
            f"{counted(few, 'account')} of {len(everyone):,} drew {share} of the {tie_noun(study)}."
        )
    return Answer(
        table,
        grid(table, columns, paging, len(rows)),
        finding,
        counted(len(everyone), "account") + fixed_note(study),
        (search,),
        lambda: account_table(study, rows[paging.ranked(values)]),
    )


@panel(
    "Reach beyond the community",
    "For the most reposted accounts: ties received from other communities, divided by those from "
    "their own. Near 0, an account speaks to its own circle; above 1, mostly to others. The camps' "
    "means are over the twenty most reposted. Tien et al. found 0.27 (Left) and 0.05 (Right).",
    wide=True,
)
def community_reach(study: Study) -> Answer:
    rows, received = _received(study)
    membership = study.get(community_stages.membership)
    rows, received = rows[membership[rows] > 0], received[membership[rows] > 0]
    inside = received_within_community(study)[rows]
    ratio = (received - inside) / np.where(inside > 0, inside, np.nan)

    def table(places: np.ndarray) -> pd.DataFrame:
        return account_table(study, rows[places], ("in_degree",)).assign(
            inside=as_integers(inside[places]),
            outside=as_integers((received - inside)[places]),
            ratio=ratio[places],
        )

    paging = Paging(study, "reach", size=10)
    page, leading = table(paging.rows(received)), top(received, _MOST_REPOSTED)
    columns = [
        accounts.account_column(study),
        Column("inside", "From inside"),
        Column("outside", "From outside"),
        Column("ratio", "Ratio", wording.decimal, minor=True),
    ]
    means = [
        f"{wording.decimal(np.nanmean(group))} {camp.place}"
        for camp in shown_camps(study)
        for group in [ratio[leading][camp_of(study)[rows[leading]] == camp.number]]
        if not np.isnan(group).all()
    ]
    finding = ""
    if len(leading):
        outside = percent(1 - inside[leading].sum() / received[leading].sum())
        finding = (
            f"The {counted(len(leading), 'top account')} drew {outside} of their "
            f"{tie_noun(study)} from outside their own community."
        )
    basis = f"{counted(len(rows), 'account')} {tie_verb(study)}"
    if means:
        basis += f" · the top accounts' mean ratio is {wording.listing(means)}"
    drawing = grid(page, columns, paging, len(rows))
    return Answer(page, drawing, finding, basis, all_rows=lambda: table(paging.ranked(received)))


@panel(
    "Heard across the divide",
    "Accounts by the ties that they received from other camps, and the share of their ties "
    "from any camp that these make up.",
)
def crossover(study: Study) -> Answer:
    rows, _ = _received(study)
    camp, by_camp = study.get(account_camps).camp, received_by_camp(study)
    rows = rows[camp[rows] != 0]
    total = by_camp[rows, 1:].sum(axis=1)
    other, placed = total - by_camp[rows, camp[rows]], len(rows)
    rows, other, total = (values[other > 0] for values in (rows, other, total))
    verb = tie_verb(study)
    others = "the other side" if camp_noun(study) == "side" else "another camp"
    if not len(rows):
        raise Unavailable(f"No account in this selection was {verb} by {others}.")
    share = other / total

    def table(places: np.ndarray) -> pd.DataFrame:
        return account_table(study, rows[places], ("in_degree",)).assign(
            from_other_side=as_integers(other[places]), share=share[places]
        )

    paging = Paging(study, "crossover", size=10)
    page = table(paging.rows(other))
    columns = [
        accounts.account_column(study),
        Column("from_other_side", f"From {others}"),
        Column("share", "Share", lambda value: Cell(percent(value), bar=value), minor=True),
    ]
    finding = f"Of the accounts that anyone {verb}, {percent(len(rows) / placed)} reached {others}."
    drawing = grid(page, columns, paging, len(rows))
    return Answer(
        page,
        drawing,
        finding,
        f"{len(rows):,} of {counted(placed, 'account')}",
        all_rows=lambda: table(paging.ranked(other)),
    )
