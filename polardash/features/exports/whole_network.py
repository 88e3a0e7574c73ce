"""The whole network for networkx, with each account's results on its node."""

import networkx as nx
import numpy as np
import pandas as pd

from polardash.core.study import Study
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.communities.stages import community_names
from polardash.features.exports import tables
from polardash.features.network.stages import network_layout
from polardash.features.ties import stages as tie_stages

_CANVAS = 1000
# Graph files give these names a meaning of their own.
_RESERVED = ("id", "label", "x", "y", "r", "g", "b", "size", "color", "viz", "start", "end", "pid")


def networkx_graph(study: Study, positions: bool = False) -> nx.Graph:
    study = study.view(study.selection.unfiltered())
    graph = study.get(tie_stages.graph)
    names = study.data.names(graph.accounts)
    nodes = tables.account_rows(study).set_index("account").loc[names]
    nodes["community_name"] = np.array(study.get(community_names))[nodes.community.to_numpy(int)]
    if positions:
        nodes = nodes.rename(columns={name: f"given_{name}" for name in _RESERVED})
        nodes[["x", "y"]] = _CANVAS * study.get(network_layout).astype(float)
        nodes["size"] = 2 + 28 * np.sqrt(nodes.in_degree / max(nodes.in_degree.max(), 1))
        nodes["color"] = list(map(sides_of(study).color, accounts.side(study)[graph.accounts]))
    result = nx.DiGraph() if graph.directed else nx.Graph()
    # By the names shown, so that the order of pseudonyms says nothing of the real ones.
    result.add_nodes_from(
        (name, {key: value for key, value in row.items() if pd.notna(value)})
        for name, row in nodes.sort_index().to_dict("index").items()
    )
    edges = tables.edge_rows(study).sort_values(["source", "target"])
    result.add_weighted_edges_from(
        zip(edges.source, edges.target, edges.weight.astype(float).tolist(), strict=True)
    )
    return result
