"""The network up close: communities, then one community's accounts, then one account's."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from polardash.charts import wording
from polardash.charts.arrangement import HEIGHT, WIDTH, arrange
from polardash.charts.drawings import Cell, Mark, Network, Tile, Tiles
from polardash.charts.labels import under_circles
from polardash.charts.wording import counted, number, percent
from polardash.core.grids import Column, Paging, grid, text_column, top
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, Search, panel
from polardash.core.selected import selected_accounts
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.camp_counts import (
    SHARED,
    camp_noun,
    camp_of,
    camps_and_rest,
    shown_camps,
    standing,
)
from polardash.features.communities import stages as community_stages
from polardash.features.communities.account_table import as_integers
from polardash.features.communities.inner_ties import sent_by_community
from polardash.features.communities.summary import (
    community_key,
    community_table,
    method_note,
    size_measure,
)
from polardash.features.influence.finding_accounts import best_matches
from polardash.features.ties.degrees import in_degree, out_degree, tie_noun, tie_verb
from polardash.features.ties.stages import graph
from polardash.methods.counting import distinct

_MOST_COMMUNITIES, _MOST_ACCOUNTS, _EDGES_PER_NODE, _MATCHES = 40, 120, 3, 4
_SEARCH = Search("around", "Centre on an account")


@dataclass(frozen=True)
class _Level:
    """The nodes in view, the largest first.

    `nodes` has name, label, size, link, camp (its name), tone, and side (where to draw it).
    """

    nodes: pd.DataFrame
    weights: np.ndarray
    unit: str
    finding: str
    basis: str
    of_communities: bool = False


class _NoCentre(Unavailable):
    """What was typed leads nowhere, so the box must stay."""


@per_view
def _level(study: Study) -> _Level:
    study.get(graph)
    if typed := study.selection.get(_SEARCH.name):
        if not len(found := best_matches(study, typed, 1)):
            raise _NoCentre(f"No account matches “{typed}”. Try a part of its name.")
        return _neighbourhood(study, found[0])
    return _members(study) if study.selection.get("community") else _communities(study)


def _between(study: Study, group: np.ndarray, count: int) -> np.ndarray:
    """The weight between groups. An account in no group has the number `count`."""
    found = study.scope.ties
    group = group.astype(np.uint8)  # Small enough for the processor's cache.
    cell = group[found.source] * np.uint16(count + 1) + group[found.target]
    return np.bincount(cell, found.weight, (count + 1) ** 2).reshape(count + 1, -1)[:count, :count]


def _communities(study: Study) -> _Level:
    table, membership = community_table(study), study.get(community_stages.membership)
    shown, measure = table[:_MOST_COMMUNITIES], size_measure(study)
    keys = [community_key(study, row.community, row.camp) for row in shown.itertuples()]
    place = np.full(membership.max() + 1, len(shown))
    place[shown.community] = np.arange(len(shown))
    group = np.where(study.scope.accounts, place[membership], len(shown))
    nodes = pd.DataFrame(
        {
            "name": [f"{row.community}. {row.name}" for row in shown.itertuples()],
            "label": [
                f"{row.community}. {wording.short_name(row.name)}" for row in shown.itertuples()
            ],
            "size": shown[measure].to_numpy(),
            "camp": [key.text for key in keys],
            "tone": [key.tone for key in keys],
            "side": np.sign(np.bincount(group, accounts.side(study))[: len(shown)]),
            "link": [study.selection.link(community=number) for number in shown.community],
        }
    )
    within, sent = (weight[1:].sum() for weight in sent_by_community(study))
    finding = (
        f"{percent(within / sent)} of {tie_noun(study)} stay within a community." if sent else ""
    )
    basis = f"the {len(shown)} largest of " if len(shown) < len(table) else ""
    basis += f"{counted(len(table), 'community', 'communities')} · {method_note(study)}"
    weights = _between(study, group, len(shown))
    return _Level(nodes, weights, measure.capitalize(), finding, basis, of_communities=True)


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
    found = study.scope.ties
    name = study.data.names(np.array([centre]))[0]
    rows = distinct(
        np.r_[found.source[found.target == centre], found.target[found.source == centre]]
    )
    rows = rows[study.scope.members[rows]]
    if not len(rows):
        raise _NoCentre(f"{name} has no {tie_noun(study)} here, made or received.")
    camp = camp_of(study)[rows]
    shares = [
        f"{percent(np.mean(camp == one.number))} {one.place}"
        for one in shown_camps(study)
        if (camp == one.number).any()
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
    size, camps = as_integers(in_degree(study)[rows]), [standing(study, row) for row in rows]
    nodes = pd.DataFrame(
        {
            "name": names,
            "label": names,
            "size": size,
            "camp": [camp.name if shown_camps(study) else "" for camp in camps],
            "tone": [camp.tone for camp in camps],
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
    "the middle (the largest) for its profile. Circles are sized by accounts (under a filter, by "
    "posts) or by ties received; each one's strongest ties are drawn, and tied circles are pulled "
    "together. Drag to move, and hold Ctrl while you scroll to zoom.",
    wide=True,
)
def network_graph(study: Study) -> Answer:
    try:
        level, selection = _level(study), study.selection
    except _NoCentre as reason:
        back = Tile("←", "All communities", link=study.selection.link(around=None, community=None))
        empty = pd.DataFrame(columns=["source", "target", "weight"])
        return Answer(empty, Tiles([back]), str(reason), "", (_SEARCH,))
    nodes, weights = level.nodes, level.weights.copy()
    np.fill_diagonal(weights, 0)
    largest = 36 if level.of_communities else 22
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
            row.tone,
            row.link,
            f"{row.name}\n{level.unit}: {number(row.size)}",
        )
        for i, row in enumerate(nodes.itertuples())
    ]
    directed = study.data.facts.directed
    source, target = np.nonzero(_strongest(weights) if directed else np.triu(_strongest(weights)))
    strength = np.sqrt(weights[source, target] / (weights.max() or 1))
    tones = [camp.tone for camp in (*camps_and_rest(study), SHARED)]
    keys = nodes[nodes.camp != ""].drop_duplicates("camp")
    legend = [Cell(row.camp, tone=row.tone) for row in keys.itertuples()]
    legend.sort(key=lambda entry: tones.index(entry.tone))
    edges = list(zip(source.tolist(), target.tolist(), strength.round(3).tolist(), strict=True))
    drawing = Network(
        marks,
        edges,
        directed,
        legend,
        WIDTH,
        HEIGHT,
        _trail(study, level),
        float(nodes["size"].max()),
    )
    every = sparse.coo_array(level.weights if directed else np.triu(level.weights))
    names = nodes.name.to_numpy()
    table = pd.DataFrame(
        {
            "source": names[every.row],
            "target": names[every.col],
            "weight": as_integers(every.data),
        }
    )
    return Answer(table, drawing, level.finding, level.basis, (_SEARCH,))


def _trail(study: Study, level: _Level) -> list[Cell]:
    """The way back, onward, and to the other accounts that match what was typed."""
    if level.of_communities:
        return []
    link, typed = study.selection.link, study.selection.get(_SEARCH.name)
    trail = [Cell("← All communities", link(community=None, around=None))]
    if typed:
        trail.append(Cell(f"Profile of {level.nodes.name[0]}", level.nodes.link[0]))
        others = study.data.names(best_matches(study, typed, _MATCHES)[1:])
        trail += [Cell(f"Or {name}", link(around=name)) for name in others]
    elif len(study.data.texts) and not study.mask:
        trail.append(Cell("Read their posts", link("posts")))
    return trail


@panel("In this view", "The circles of the network as a list, with the same links.", wide=True)
def network_nodes(study: Study) -> Answer:
    level, paging = _level(study), Paging(study, "nodes", size=10)
    nodes, size = level.nodes, level.nodes["size"].to_numpy()
    cells = {row.name: Cell(row.name, row.link, row.tone) for row in nodes.itertuples()}
    others = level.weights - np.diag(np.diag(level.weights))
    table = pd.DataFrame(
        {
            "name": nodes.name,
            "side": [name or None for name in nodes.camp],
            "size": size,
            "received": as_integers(others.sum(axis=0)),
            "sent": as_integers(others.sum(axis=1)),
        }
    )
    columns = [
        text_column("name", "Name", cells.__getitem__),
        Column(
            "size",
            level.unit,
            lambda value: Cell(number(value), bar=value / max(size.max(), 1), value=value),
        ),
        Column("received", "Ties from the others", minor=True),
        Column("sent", "Ties to the others", minor=True),
    ]
    if shown_camps(study):
        columns.insert(1, text_column("side", camp_noun(study).capitalize(), minor=True))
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
