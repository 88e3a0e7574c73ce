"""The coordinated accounts as a table, and their network for Gephi."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from polardash.charts.palette import COLORS
from polardash.charts.wording import listing
from polardash.core.study import Study
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.coordination import evidence, wording
from polardash.features.coordination.stages import coordination, group_standing

if TYPE_CHECKING:
    import networkx as nx

_COUNTED = ("reposts", "links", "replies", "texts", "ring_reposts")
_SPACING, _GOLDEN_ANGLE = 20, math.pi * (3 - math.sqrt(5))


def coordinated_rows(study: Study) -> pd.DataFrame:
    """The members that the filter selects, by group."""
    study = study.whole
    group = study.get(coordination).groups.group
    rows = np.flatnonzero((group > 0) & study.scope.authors)
    return member_rows(study, rows[np.argsort(group[rows], kind="stable")])


def member_rows(study: Study, members: np.ndarray) -> pd.DataFrame:
    groups, standing = study.get(coordination).groups, study.get(group_standing)
    data, shared = study.data, evidence.shared_posts(study)
    number: list[int] = groups.group[members].tolist()
    counts = pd.crosstab(shared.account, shared.kind)
    counts = counts.reindex(index=members, columns=list(wording.KINDS), fill_value=0).to_numpy()
    kinds = shared.groupby("group").kind.unique()
    reasons = {n: groups.reasons[n - 1][0] for n in set(number)}
    why = {n: wording.why(reason, kinds[n]) for n, reason in reasons.items()}
    return pd.DataFrame(
        {
            "account": pd.array(data.names(members), dtype="str"),
            "group": groups.group[members],
            "evidence": [
                listing([wording.KINDS[k] for k in n.nonzero()[0].tolist()]) for n in counts
            ],
            "shared_posts": counts.sum(axis=1),
            **dict(zip(_COUNTED, counts.T, strict=True)),
            "posts": np.bincount(data.posts.author, minlength=data.account_count)[members],
            "false_discovery_rate": [reasons[n].false_rate for n in number],
            "why": [why[n] for n in number],
            "explained": standing.explained[number],
            "note": [standing.notes[n] for n in number],
        }
    )


def named_ties(study: Study, ties: pd.DataFrame) -> pd.DataFrame:
    """The ends are in the order of the names shown, which says nothing of the real ones."""
    ends = [
        np.array(study.data.names(ties[end].to_numpy()), object) for end in ("source", "target")
    ]
    named = ties.assign(source=np.minimum(*ends), target=np.maximum(*ends))
    return named.sort_values(["source", "target"], ignore_index=True)


def coordination_network(study: Study) -> "nx.Graph":
    """Every group as a disc of its members, tied by how often two acted together."""
    import networkx as nx

    study = study.whole.view(study.whole.selection.unfiltered())
    members = np.flatnonzero(study.get(coordination).groups.group)
    camps, names = study.optional(account_camps), camps_of(study)
    camp = camps.camp[members] if camps else np.zeros(len(members), int)
    nodes = member_rows(study, members).assign(
        camp=[names.names[n] for n in camp], color=[COLORS[names.tones[n]] for n in camp]
    )
    nodes = nodes.sort_values(["group", "account"]).set_index("account")
    rank, count = nodes.groupby("group").cumcount(), nodes.groupby("group").size()
    width = 2 * _SPACING * (np.sqrt(count) + 2)
    centre = nodes.group.map(width.cumsum() - width / 2)
    nodes["x"] = centre + _SPACING * np.sqrt(rank + 0.5) * np.cos(rank * _GOLDEN_ANGLE)
    nodes["y"] = _SPACING * np.sqrt(rank + 0.5) * np.sin(rank * _GOLDEN_ANGLE)
    nodes["size"] = 3 + 7 * np.sqrt(nodes.shared_posts / nodes.shared_posts.max())
    graph = nx.Graph()
    graph.add_nodes_from(
        (name, {key: value for key, value in row.items() if pd.notna(value)})
        for name, row in nodes.to_dict("index").items()
    )
    ties = named_ties(study, evidence.ties_within(study, evidence.shared_posts(study)))
    graph.add_weighted_edges_from(
        zip(ties.source, ties.target, map(float, ties.weight), strict=True)
    )
    return graph
