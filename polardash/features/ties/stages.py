"""Stages on the account graph."""

from polardash.core.dataset import Dataset
from polardash.core.settings import RELATIONS
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.methods.centrality import Centrality, centrality
from polardash.methods.graph import Graph, sizeable_components


@stage("Building the network")
def graph(data: Dataset, relation: str) -> Graph:
    ties = data.ties(relation)
    built = sizeable_components(ties.source, ties.target, ties.weight, data.facts.directed)
    if not built.nodes:
        raise no_ties(data, relation)
    return built


def no_ties(data: Dataset, relation: str) -> Unavailable:
    others = [name for name in RELATIONS if name != relation and len(data.ties(name).post)]
    advice = "Import posts with the columns kind and target_author, or an edge list."
    if others:
        advice = (
            f"It does have {' and '.join(RELATIONS[name] for name in others)}: choose them under "
            f"Method, or with --relation {others[0]}."
        )
        advice += "" if "repost" in others else " Unlike reposts, they do not mean agreement."
    return Unavailable(f"This data set has no {RELATIONS[relation]} between accounts. {advice}")


@stage("Ranking accounts")
def centralities(graph: Graph) -> Centrality:
    return centrality(graph.weights)
