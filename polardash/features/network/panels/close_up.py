"""The network up close: communities, then one community's accounts, then one account's."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from polardash.charts import wording
from polardash.charts.arrangement import HEIGHT, WIDTH, arrange
from polardash.charts.drawings import Cell, Mark, Network
from polardash.charts.labels import under_circles
from polardash.charts.palette import POLES
from polardash.charts.wording import counted, number, percent
from polardash.core.grids import Column, Paging, grid, text_column, top
from polardash.core.memoize import per_post_filter, per_view
from polardash.core.panel import Answer, Search, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.communities import stages as community_stages
from polardash.features.communities.account_table import as_integers
from polardash.features.communities.inner_ties import within_community
from polardash.features.communities.panels.community_list import community_table, method_note
from polardash.features.communities.stages import majority_side
from polardash.features.influence.panels.profile import chosen_account
from polardash.features.ties.degrees import in_degree, out_degree, tie_noun, tie_verb
from polardash.features.ties.stages import graph
from polardash.methods.counting import distinct

_MOST_COMMUNITIES, _MOST_ACCOUNTS, _EDGES_PER_NODE = 40, 120, 3


@dataclass(frozen=True)
class _Level:
    """The nodes in view, the largest first. `nodes` has name, label, size, side and link."""

    nodes: pd.DataFrame
    weights: np.ndarray
    unit: str
    finding: str
    basis: str


@per_view
def _level(study: Study) -> _Level:
    study.get(graph)
    if study.selection.get("around"):
        return _neighbourhood(study, chosen_account(study, "around"))
    return _members(study) if study.selection.get("community") else _communities(study)


def _between(study: Study, group: np.ndarray, count: int) -> np.ndarray:
    """The weight between groups. An account in no group has the number `count`."""
    found = study.scope.ties
    group = group.astype(np.uint8)  # Small enough for the processor's cache.
    cell = group[found.source] * np.uint16(count + 1) + group[found.target]
    return np.bincount(cell, found.weight, (count + 1) ** 2).reshape(count + 1, -1)[:count, :count]


@per_post_filter
def _sent_from_communities(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """Per account in a community, the weight that it sends within it, and in all."""
    found, member = study.scope.ties, study.get(community_stages.membership) > 0
    within = np.bincount(found.source, found.weight * within_community(study), len(member))
    return within * member, out_degree(study) * member


def _communities(study: Study) -> _Level:
    table, membership = community_table(study), study.get(community_stages.membership)
    shown = table.nlargest(_MOST_COMMUNITIES, "accounts")
    place = np.full(membership.max() + 1, len(shown))
    place[shown.community] = np.arange(len(shown))
    group = np.where(study.scope.accounts, place[membership], len(shown))
    nodes = pd.DataFrame(
        {
            "name": [f"{row.community}. {row.name}" for row in shown.itertuples()],
            "label": [
                f"{row.community}. {wording.short_name(row.name)}" for row in shown.itertuples()
            ],
            "size": shown.accounts.to_numpy(),
            "side": majority_side(group, accounts.side(study))[: len(shown)],
            "link": [study.selection.link(community=number) for number in shown.community],
        }
    )
    within, sent = (weight @ study.scope.members for weight in _sent_from_communities(study))
    finding = (
        f"{percent(within / sent)} of {tie_noun(study)} stay within a community." if sent else ""
    )
    basis = f"the {len(shown)} largest of " if len(shown) < len(table) else ""
    basis += f"{counted(len(table), 'community', 'communities')} · {method_note(study)}"
    return _Level(nodes, _between(study, group, len(shown)), "Accounts", finding, basis)


def _members(study: Study) -> _Level:
    rows = selected_accounts(study)
    shown = _most_central(study, rows, _MOST_ACCOUNTS)
    leaders = study.data.names(shown[:2])
    finding = (
        f"{wording.listing(leaders)} {'are' if len(leaders) > 1 else 'is'} at the centre of these "
        f"{len(rows):,} accounts."
    )
    return _account_level(
        study,
        shown,
        finding,
        f"the {len(shown):,} best connected of {counted(len(rows), 'account')}",
    )


def _neighbourhood(study: Study, centre: int) -> _Level:
    found, sides = study.scope.ties, sides_of(study)
    name = study.data.names(np.array([centre]))[0]
    rows = distinct(
        np.r_[found.source[found.target == centre], found.target[found.source == centre]]
    )
    rows = rows[study.scope.members[rows]]
    if not len(rows):
        raise Unavailable(f"{name} has no ties under this filter. Widen or clear it.")
    side = accounts.side(study)[rows]
    shares = [
        f"{percent(np.mean(side == p))} on {sides.phrase(p)}" for p in POLES if (side == p).any()
    ]
    finding = (
        f"{name} is tied to "
        f"{counted(len(rows), 'account')}{': ' if shares else ''}{wording.listing(shares)}."
    )
    shown = np.r_[centre, _most_central(study, rows, _MOST_ACCOUNTS // 2)]
    return _account_level(
        study, shown, finding, f"{len(shown) - 1:,} of {counted(len(rows), 'neighbour')}"
    )


def _most_central(study: Study, rows: np.ndarray, count: int) -> np.ndarray:
    return rows[top(in_degree(study)[rows] + out_degree(study)[rows], count)]


def _account_level(study: Study, rows: np.ndarray, finding: str, basis: str) -> _Level:
    group = np.full(study.data.account_count, len(rows))
    group[rows] = np.arange(len(rows))
    names = study.data.names(rows)
    links = [study.selection.link(around=name, community=None) for name in names]
    if study.selection.get("around"):
        links[0] = study.selection.link("account", account=names[0])
    size = as_integers(in_degree(study)[rows])
    nodes = pd.DataFrame(
        {
            "name": names,
            "label": names,
            "size": size,
            "side": accounts.side(study)[rows],
            "link": links,
        }
    )
    return _Level(
        nodes,
        _between(study, group, len(rows)),
        f"Times {tie_verb(study)}",
        finding,
        basis,
    )


@panel(
    "Network",
    "Click a community to see its accounts, an account to see its neighbours, and the account in "
    "the middle (the largest) for its profile. Circles are sized by accounts, or by ties "
    "received; each one's strongest ties are drawn, and tied circles are pulled together. Drag to "
    "move, and hold Ctrl while you scroll to zoom.",
    wide=True,
)
def network_graph(study: Study) -> Answer:
    level, sides, selection = _level(study), sides_of(study), study.selection
    nodes, weights = level.nodes, level.weights.copy()
    np.fill_diagonal(weights, 0)
    largest = 36 if level.unit == "Accounts" else 22
    radius = 4 + (largest - 4) * np.sqrt(nodes["size"].to_numpy() / max(nodes["size"].max(), 1))
    if selection.get("around"):
        radius[0] = largest + 4
    x, y = arrange(weights, radius, nodes.side.to_numpy()).T
    labels = under_circles(nodes.label.tolist(), x, y, radius, 12, WIDTH)
    marks = [
        Mark(
            labels[i],
            x[i],
            y[i],
            2 * radius[i],
            sides.tone(row.side),
            row.link,
            f"{row.name}\n{level.unit}: {number(row.size)}",
        )
        for i, row in enumerate(nodes.itertuples())
    ]
    directed = study.data.facts.directed
    source, target = np.nonzero(_strongest(weights) if directed else np.triu(_strongest(weights)))
    strength = np.sqrt(weights[source, target] / (weights.max() or 1))
    legend = [
        Cell(
            sides.name(pole) or ("Mixed" if level.unit == "Accounts" else "No side"),
            tone=sides.tone(pole),
        )
        for pole in (*POLES, 0)
        if (nodes.side == pole).any()
    ]
    trail = []
    if level.unit != "Accounts":
        trail.append(Cell("← All communities", selection.link(community=None, around=None)))
    if selection.get("around"):
        trail.append(Cell(f"Profile of {nodes.name[0]}", nodes.link[0]))
    elif selection.get("community"):
        trail.append(Cell("Read their posts", selection.link("posts")))
    edges = list(zip(source.tolist(), target.tolist(), strength.round(3).tolist(), strict=True))
    drawing = Network(marks, edges, directed, legend, WIDTH, HEIGHT, trail)
    every = sparse.coo_array(level.weights if directed else np.triu(level.weights))
    names = nodes.name.to_numpy()
    table = pd.DataFrame(
        {
            "source": names[every.row],
            "target": names[every.col],
            "weight": as_integers(every.data),
        }
    )
    return Answer(
        table, drawing, level.finding, level.basis, (Search("around", "Centre on an account"),)
    )


@panel("In this view", "The circles of the network as a list, with the same links.", wide=True)
def network_nodes(study: Study) -> Answer:
    level, sides, paging = _level(study), sides_of(study), Paging(study, "nodes", size=10)
    nodes, size = level.nodes, level.nodes["size"].to_numpy()
    cells = {row.name: Cell(row.name, row.link, sides.tone(row.side)) for row in nodes.itertuples()}
    others = level.weights - np.diag(np.diag(level.weights))
    table = pd.DataFrame(
        {
            "name": nodes.name,
            "side": [sides.name(side) or None for side in nodes.side],
            "size": size,
            "received": as_integers(others.sum(axis=0)),
            "sent": as_integers(others.sum(axis=1)),
        }
    )
    columns = [
        text_column("name", "Name", cells.__getitem__),
        text_column("side", "Side"),
        Column(
            "size", level.unit, lambda value: Cell(number(value), bar=value / max(size.max(), 1))
        ),
        Column("received", "Ties from the others"),
        Column("sent", "Ties to the others"),
    ]
    return Answer(
        table, grid(table.iloc[paging.rows(size)], columns, paging, len(table)), "", level.basis
    )


def _strongest(weights: np.ndarray) -> np.ndarray:
    """The weights of each node's few strongest ties, in either direction."""
    both = weights + weights.T
    keep = np.zeros(weights.shape, bool)
    np.put_along_axis(
        keep, np.argsort(-both, axis=1, kind="stable")[:, :_EDGES_PER_NODE], True, axis=1
    )
    return np.where(keep | keep.T, weights, 0)
