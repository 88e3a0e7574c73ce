"""Who is in a group, and who acts with whom?"""

import numpy as np

from polardash.charts.arrangement import HEIGHT, WIDTH, arrange
from polardash.charts.drawings import Cell, Mark, Network
from polardash.charts.labels import under_circles
from polardash.charts.wording import counted, number, percent, sentence
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.features.camps.accounts import account_cell, account_column
from polardash.features.coordination import evidence
from polardash.features.coordination.chosen_groups import chosen_group
from polardash.features.coordination.exports import member_rows, named_ties

_MOST_NODES, _TIES_PER_NODE = 60, 4


@panel(
    "Its network",
    "A circle is a member, larger the more shared actions it took part in. A line joins two that "
    "acted together, thicker the more often. Only each member's strongest lines are drawn.",
    wide=True,
    keeps_everyone=True,
)
def group_network(study: Study) -> Answer:
    group = chosen_group(study)
    every = group.study
    ties = evidence.ties_within(every, group.shared)
    taking_part = group.shared.account.value_counts()
    shown = taking_part.iloc[:_MOST_NODES]
    place = {account: n for n, account in enumerate(shown.index)}
    drawn = ties[ties.source.isin(place) & ties.target.isin(place)]
    weights = np.zeros((len(shown), len(shown)))
    weights[drawn.source.map(place), drawn.target.map(place)] = drawn.weight
    weights += weights.T
    rank = np.argsort(np.argsort(-weights, axis=1, kind="stable"), axis=1)
    weights = np.triu(weights * (np.minimum(rank, rank.T) < _TIES_PER_NODE))
    radius = 6 + 10 * np.sqrt(shown.to_numpy() / shown.max())
    x, y = arrange(weights, radius, np.zeros(len(shown))).T
    cells = [account_cell(every, account) for account in shown.index]
    labels = under_circles([cell.text for cell in cells], x, y, radius, 12, WIDTH)
    nodes = [
        Mark(
            *(labels[n], float(x[n]), float(y[n]), float(2 * radius[n]), cell.tone, cell.link),
            f"{cell.text}: {counted(shown.iloc[n], 'shared post')}",
        )
        for n, cell in enumerate(cells)
    ]
    edges = [
        (int(a), int(b), float(weights[a, b] / weights.max())) for a, b in np.argwhere(weights)
    ]
    legend = list({cell.tone: Cell(cell.note, tone=cell.tone) for cell in cells}.values())
    finding = "No two members acted together under this filter."
    if len(ties):
        finding = (
            f"The closest two members of {group.name} acted together "
            f"{counted(ties.weight.max(), 'time')}."
        )
    basis = group.basis
    if len(shown) < len(taking_part):
        basis += f"; the {len(shown)} most active are shown"
    drawing = Network(nodes, edges, False, legend, WIDTH, HEIGHT)
    return Answer(named_ties(every, ties), drawing, finding, basis, (group.choice,))


@panel(
    "Its members",
    "Each member was judged on its own: it joins the group's shared actions far more often than "
    "outsiders who are as active.",
    wide=True,
    keeps_everyone=True,
)
def group_members(study: Study) -> Answer:
    group = chosen_group(study)
    table = member_rows(group.study, group.members)
    paging = Paging(study, "members", ("shared_posts", "posts"))
    page = table.iloc[paging.rows(table[paging.order[0]].to_numpy())]
    columns = [
        account_column(group.study),
        text_column("evidence", "Evidence", sentence),
        Column("shared_posts", "Shared posts"),
        Column("posts", "All posts"),
    ]
    finding = (
        f"{percent(table.shared_posts.sum() / table.posts.sum())} of the "
        f"{number(table.posts.sum())} posts by {group.name} are part of its shared actions."
    )
    drawing = grid(page, columns, paging, len(table))
    return Answer(page, drawing, finding, group.basis, (group.choice,), lambda: table)
