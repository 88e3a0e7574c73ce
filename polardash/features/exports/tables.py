"""Whole tables and summaries, for the command line, the downloads and the Python API."""

import math
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from polardash.core.columns import all_signals
from polardash.core.dataset import NONE, QUOTE, REPLY, REPOST
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import assortativity, evidence, scores
from polardash.features.communities.account_table import account_table, as_integers
from polardash.features.communities.stages import communities
from polardash.features.ties import stages as tie_stages
from polardash.methods.graph import edge_ends

_NULLABLE = {pa.int64(): pd.Int64Dtype()}


def summary(study: Study) -> dict[str, Any]:
    """Of the whole data set, whatever the filter."""
    graph, found, mixed = (
        study.get(tie_stages.graph),
        study.get(communities),
        study.get(assortativity),
    )
    source = study.get(evidence)
    return without_nan(
        {
            "nodes": graph.nodes,
            "edges": graph.edges,
            "modularity": found.modularity,
            "communities": found.count,
            "assortativity": mixed.assortativity,
            "score_correlation": mixed.correlation,
            "scored_edges": mixed.pairs // (1 if graph.directed else 2),
            "evidence": source.name,
            "evidence_is_independent": source.name != "network",
            "sides": list(sides_of(study).names),
            **{
                name: getattr(study.settings, name)
                for name in ("relation", "method", "resolution", "seed")
            },
        }
    )


def account_rows(study: Study) -> pd.DataFrame:
    found = study.optional(scores)
    rows = study.scope.accounts
    if found and not study.scope.narrows_posts:
        rows = rows | (~np.isnan(found.score) & study.scope.members)
    rows = np.flatnonzero(rows)
    table = account_table(study, rows)
    origin = np.full(len(rows), "", object)
    for source in found.sources if found else []:
        table[f"{source.name}_score"] = source.values[rows]
        origin[source.covered[rows] & (source.weight > 0)] += f"+{source.name}"
    table["score_source"] = pd.Series(origin, dtype="str").str[1:].replace("", None)
    first = ["account", "side", "score", "score_source"]
    table = table[first + [name for name in table.columns if name not in first]]
    return _with_signals(study, table, rows, of_accounts=True)


def post_rows(study: Study) -> pd.DataFrame:
    data, rows = study.data, study.scope.posts
    posts = data.posts

    def column(values: pa.Array, places: np.ndarray) -> pd.Series:
        return pd.Series(values.take(pa.array(places, mask=places == NONE)), dtype="str")

    kind = posts.kind[rows]
    flags, kinds = (REPOST, REPLY, QUOTE), pa.array(["repost", "reply", "quote", "post"])
    target = np.where(posts.target[rows] == NONE, posts.quoted[rows], posts.target[rows])
    table = pd.DataFrame(
        {
            "id": column(data.post_ids, rows),
            "author": column(data.handles, posts.author[rows]),
            "time": pd.to_datetime(posts.time[rows].astype("datetime64[s]"), utc=True),
            "kind": column(kinds, np.select([kind & flag != 0 for flag in flags], range(3), 3)),
            "target_author": column(data.handles, target),
            "text": column(data.texts, posts.text[rows]),
        }
    )
    table = _with_signals(study, table, rows, of_accounts=False)
    return table if "thread" in table else table.assign(thread=None)


def _with_signals(
    study: Study, table: pd.DataFrame, rows: np.ndarray, of_accounts: bool
) -> pd.DataFrame:
    """A column per signal, empty if the data cannot give it. The user's own come last."""
    for signal in all_signals(study.data):
        if not signal.exported or (signal.level == "account") != of_accounts:
            continue
        name = signal.name
        if signal.stage is None:
            name = name.partition(".")[2]
            name = f"given_{name}" if name in table else name
        try:
            table[name] = signal.column(study, rows).to_pandas(types_mapper=_NULLABLE.get)
        except Unavailable:
            table[name] = None
    return table


def edge_rows(study: Study) -> pd.DataFrame:
    """The whole graph, whatever the filter."""
    graph = study.get(tie_stages.graph)
    source, target = edge_ends(graph.weights)
    once = np.flatnonzero(graph.directed | (source < target))
    names = {
        n: pd.Series(study.data.handles.take(graph.accounts[end[once]]), dtype="str")
        for n, end in (("source", source), ("target", target))
    }
    return pd.DataFrame({**names, "weight": as_integers(graph.weights.data[once])})


def without_nan(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, dict):
        return {key: without_nan(part) for key, part in value.items()}
    if isinstance(value, list):
        return [without_nan(part) for part in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
