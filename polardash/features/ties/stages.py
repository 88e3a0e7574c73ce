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
    advice = "Add posts that say whom they repost or answer, or an edge list, on the Data page."
    if data.facts.receipt.get("missing_parents") and not len(data.ties("reply").post):
        advice = (
            "The parents of its replies are missing, so it is not known whom they answer. Add the "
            "posts and comments that they reply to on the Data page."
        )
    elif others:
        nouns = " and ".join(RELATIONS[name] for name in others)
        advice = f"It does have {nouns}: choose them under Method."
        advice += "" if "repost" in others else " Unlike reposts, they do not mean agreement."
    if len(data.texts) and set(others) <= {"mention"}:
        advice = f"The page Sides from text can place accounts without them. {advice}"
    return Unavailable(f"This data set has no {RELATIONS[relation]} between accounts. {advice}")


@stage("Ranking accounts")
def centralities(graph: Graph) -> Centrality:
    return centrality(graph.weights)
