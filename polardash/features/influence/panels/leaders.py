"""Who drives the conversation: the leaderboards."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from polardash.charts import wording
from polardash.charts.drawings import Cell, Rankings
from polardash.charts.palette import POLES
from polardash.charts.wording import counted, number, percent
from polardash.core.dataset import account_key
from polardash.core.grids import Column, Paging, grid, ranking, text_column, top
from polardash.core.panel import Answer, Choice, Search, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.communities import stages as community_stages
from polardash.features.communities.account_table import (
    CENTRALITIES,
    CONTROVERSY,
    account_measure,
    account_table,
    as_integers,
    community_cell,
)
from polardash.features.communities.inner_ties import received_within_community
from polardash.features.ties.degrees import in_degree, tie_noun, tie_verb
from polardash.features.ties.stages import graph

_PER_SIDE = 10
# Tien et al. compare the sides over the twenty most reposted accounts.
_MOST_REPOSTED = 20


def _measure_titles(study: Study) -> dict[str, str]:
    return {
        "in_degree": f"Times {tie_verb(study)}",
        "out_degree": f"{tie_noun(study).capitalize()} made",
        "pagerank": "PageRank",
        "authority": "Authority",
        "hub": "Hub",
    }


def _fixed_note(study: Study) -> str:
    return (
        ""
        if study.scope.is_everything
        else " · PageRank, authority and hub are from the whole network"
    )


def _received(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """The selected accounts that received a tie, and how many each received."""
    study.get(graph)
    rows = selected_accounts(study)
    rows = rows[in_degree(study)[rows] > 0]
    if not len(rows):
        raise Unavailable(f"No account in this selection was {tie_verb(study)}.")
    return rows, in_degree(study)[rows]


@panel(
    "Leading voices on each side",
    "Bars are on one scale for both sides. PageRank counts a tie for more when it comes from an "
    "account that ranks high itself. Authorities are endorsed by good hubs, and hubs endorse good "
    "authorities; these two gather in the densest part of a network, so compare them "
    "within a side.",
    wide=True,
)
def side_leaders(study: Study) -> Answer:
    study.get(graph)
    choice = Choice("rank", "Rank by", _measure_titles(study))
    name, sides, rows = choice.of(study), sides_of(study), selected_accounts(study)
    values = account_measure(study, name)
    rows = rows[values[rows] > 0]
    groups = {pole: rows[accounts.side(study)[rows] == pole] for pole in POLES}
    leaders = {
        pole: group[top(values[group], _PER_SIDE)] for pole, group in groups.items() if len(group)
    }
    if not leaders:
        raise Unavailable("No account with a side ranks here under this filter.")
    listed = np.concatenate(list(leaders.values()))
    show = wording.small if name in CENTRALITIES else number
    lists = [
        ranking(
            sides,
            pole,
            [accounts.account_cell(study, row) for row in group],
            values[group],
            values[listed].max(),
            show,
        )
        for pole, group in leaders.items()
    ]
    firsts = []
    for pole, (_, ranked) in zip(leaders, lists, strict=True):
        level = np.isclose(values[groups[pole]], ranked[0][1].value, rtol=1e-9, atol=0).sum()
        who = (
            f"{ranked[0][0].text} leads" if level == 1 else f"{level:,} accounts share the lead on"
        )
        firsts.append(f"{who} {sides.phrase(pole)}")
    measure = choice.options[name]
    finding = f"{wording.listing(firsts)}, by {measure if name == 'pagerank' else measure.lower()}."
    basis = counted(len(rows), "account") + (_fixed_note(study) if name in CENTRALITIES else "")
    return Answer(account_table(study, listed, (name,)), Rankings(lists), finding, basis, (choice,))


@panel(
    "Leaderboard",
    "Click a heading to sort by it, and an account for its profile. The two counts follow the "
    "keyword and date filters. PageRank (damping 0.85), authority and hub each sum to 1 over the "
    "network's largest connected part; accounts outside it have none. RWC and hitting time say "
    "which side's leaders random walks from the account reach, and how soon, with the sign "
    "of the score.",
    wide=True,
)
def leaderboard(study: Study) -> Answer:
    titles, search = _measure_titles(study), Search("find", "Find an account")
    paging = Paging(study, "leaderboard", (*titles, "score", *CONTROVERSY), size=15)
    rows = everyone = selected_accounts(study)
    if wanted := account_key(study.selection.get(search.name)):
        found = pc.match_substring(study.data.keys, wanted)
        if "name" in study.data.attributes:
            names = study.data.attributes["name"]
            by_name = pc.match_substring(names.dictionary, wanted, ignore_case=True).take(
                names.indices
            )
            found = pc.or_(found, by_name.fill_null(False))
        rows = rows[found.to_numpy(zero_copy_only=False)[rows]]
    values = account_measure(study, paging.order[0])[rows]
    table = account_table(study, rows[paging.rows(values)])
    columns = [
        accounts.account_column(study),
        text_column("community", "Community", community_cell(study)),
        *(
            Column(k, title, wording.small if k in CENTRALITIES else number)
            for k, title in titles.items()
        ),
        Column("score", "Score", wording.signed),
        Column("rwc", "RWC", wording.signed, help="Whose leaders a walk from here reaches"),
        Column("hitting_time", "Hitting", wording.signed, help="Whose leaders it is closer to"),
    ]
    received = in_degree(study)[everyone]
    few = max(1, min(_MOST_REPOSTED, len(everyone) // 5))
    finding = ""
    if wanted:
        finding = f"{counted(len(rows), 'account')} found for “{study.selection.get(search.name)}”."
    elif received.any():
        share = percent(received[top(received, few)].sum() / received.sum())
        finding = (
            f"{counted(few, 'account')} of {len(everyone):,} drew {share} of the {tie_noun(study)}."
        )
    return Answer(
        table,
        grid(table, columns, paging, len(rows)),
        finding,
        counted(len(everyone), "account") + _fixed_note(study),
        (search,),
        lambda: account_table(study, rows[paging.ranked(values)]),
    )


@panel(
    "Reach beyond the community",
    "For the most reposted accounts: ties received from other communities, divided by those from "
    "their own. Near 0, an account speaks to its own circle; above 1, mostly to others. The sides' "
    "means are over the twenty most reposted. Tien et al. found 0.27 (Left) and 0.05 (Right).",
)
def community_reach(study: Study) -> Answer:
    rows, received = _received(study)
    membership, sides = study.get(community_stages.membership), sides_of(study)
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
        Column("ratio", "Ratio", wording.decimal),
    ]
    means = [
        f"{wording.decimal(np.nanmean(group))} on {sides.phrase(pole)}"
        for pole in POLES
        for group in [ratio[leading][accounts.side(study)[rows[leading]] == pole]]
        if not np.isnan(group).all()
    ]
    finding = (
        f"For the top accounts, the mean ratio of outside to inside is {wording.listing(means)}."
        if means
        else ""
    )
    basis = f"{counted(len(rows), 'account')} {tie_verb(study)}"
    drawing = grid(page, columns, paging, len(rows))
    return Answer(page, drawing, finding, basis, all_rows=lambda: table(paging.ranked(received)))


@panel(
    "Heard across the divide",
    "Accounts by the ties that they received from the other side, and the share of all their ties "
    "from either side that these make up.",
)
def crossover(study: Study) -> Answer:
    rows, _ = _received(study)
    side, by_side = accounts.side(study), accounts.received_by_side(study)
    rows = rows[side[rows] != 0]
    other = by_side[rows, 1 - side[rows]]
    sided = len(rows)
    rows, other = rows[other > 0], other[other > 0]
    verb = tie_verb(study)
    if not len(rows):
        raise Unavailable(f"No account in this selection was {verb} by the other side.")
    share = other / by_side[rows][:, ::2].sum(axis=1)

    def table(places: np.ndarray) -> pd.DataFrame:
        return account_table(study, rows[places], ("in_degree",)).assign(
            from_other_side=as_integers(other[places]), share=share[places]
        )

    paging = Paging(study, "crossover", size=10)
    page = table(paging.rows(other))
    columns = [
        accounts.account_column(study),
        Column("from_other_side", "From the other side"),
        Column("share", "Share", lambda value: Cell(percent(value), bar=value)),
    ]
    finding = (
        f"Of the accounts that anyone {verb}, {percent(len(rows) / sided)} reached the other side."
    )
    drawing = grid(page, columns, paging, len(rows))
    return Answer(
        page,
        drawing,
        finding,
        f"{len(rows):,} of {counted(sided, 'account')}",
        all_rows=lambda: table(paging.ranked(other)),
    )
