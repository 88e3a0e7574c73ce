"""Which network was judged, in words."""

from polardash.charts.wording import counted, percent
from polardash.core.study import Study
from polardash.features.verdict.current import LEAST, ties_of
from polardash.features.verdict.stages import TIES, selected_graph


def tie_name(study: Study) -> str:
    return TIES[ties_of(study)]


def graph_note(study: Study) -> str:
    graph = study.get(selected_graph)
    note = (
        f"{counted(graph.nodes, 'connected account')} · {counted(graph.edges, 'tie')} from "
        f"{tie_name(study)}"
    )
    if LEAST.of(study) == "2":
        note += (
            " · two or more per tie, which keeps "
            f"{percent(graph.nodes / max(study.scope.accounts.sum(), graph.nodes, 1))} of accounts"
        )
    return note
