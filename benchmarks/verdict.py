"""The camps, the verdict with and without a filter, and exact RWC against netseg's sampled one."""

import time
from importlib.util import find_spec

import numpy as np

from benchmarks.harness import Bench
from polardash.core.selection import Selection
from polardash.core.study import Study
from polardash.features.camps.network_stages import network_division, network_sides
from polardash.features.ties import stages as tie_stages
from polardash.features.verdict.panels import polarization
from polardash.methods.graph import adjacency, edge_ends
from polardash.methods.random_walk import HUBS, rwc
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace


def run(bench: Bench) -> None:
    bench.imported("verdict")
    bench.polardash("verdict", "analyze", "planted", "--core")
    if bench.size == "event":
        whole = bench.polardash("verdict", "export", "planted", "verdict")
        bench.report("export verdict, with every null", whole.seconds, f"{whole.megabytes:.0f} MB")

    study = open_study(Workspace(bench.folder / "verdict").entry("planted"))
    graph = study.get(tie_stages.graph)
    started = time.perf_counter()
    network_division.run(graph, 0, 0)
    bench.report("finding and testing the camps", time.perf_counter() - started)
    _report_filters(bench, study)
    if bench.size != "event":
        return

    ties, side = adjacency(graph.weights), study.get(network_sides).lean[graph.accounts] > 0
    started = time.perf_counter()
    exact = rwc(ties, side)
    seconds = time.perf_counter() - started
    bench.report("exact RWC", seconds, f"= {exact:.3f}")
    if find_spec("netseg"):
        import igraph
        import netseg

        ends = np.column_stack(edge_ends(ties))
        theirs = igraph.Graph(graph.nodes, ends[ends[:, 0] < ends[:, 1]])
        started = time.perf_counter()
        sampled = netseg.random_walk_controversy(
            side.astype(int).tolist(), theirs, k_top=2 * HUBS, balanced=True, verbose=False
        )
        slower = time.perf_counter() - started
        bench.report(
            "netseg's sampled RWC", slower, f"= {sampled:.3f}, {slower / seconds:.0f} times as long"
        )


def _report_filters(bench: Bench, study: Study) -> None:
    """The first answer computes what the filters then count."""
    for what, query in {
        "the whole verdict, with its checks": "",
        "verdict on one day": "from=2024-02-10&to=2024-02-10",
        "verdict on two months": "from=2024-01-20&to=2024-03-20",
        "verdict on a keyword": "q=today",
        "verdict on one camp": "camp=1",
    }.items():
        started = time.perf_counter()
        finding = polarization.answer(study.view(Selection.parse(query))).finding
        bench.report(what, time.perf_counter() - started, finding.partition(":")[0])
