"""Stages that judge whether the selection is polarized."""

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.scope import Scope
from polardash.core.settings import RELATIONS
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.ties.stages import no_ties
from polardash.features.verdict.methods.judgement import Verdict, judge
from polardash.methods.graph import Graph, largest_component
from polardash.parallel import spread

TIES = {**RELATIONS, "follow": "follows"}


@stage("Building the selection's network")
def selected_graph(
    data: Dataset, scope: Scope, relation: str, option_ties: str, option_least: str
) -> Graph:
    """The ties that the selected accounts made in the selected posts, or their follows."""
    relation = option_ties or relation
    if relation not in TIES:
        raise InputError(f"The ties must be one of {', '.join(TIES)}.")
    if relation == "follow":
        source, target = data.follows
        if not len(source):
            raise Unavailable("This needs to know who follows whom. Import with --follows FILE.")
        selected = scope.accounts if scope.narrows_posts else scope.members
        keep, weight = selected[source], np.ones(len(source))
    else:
        ties = data.ties(relation)
        if not len(ties.post):
            raise no_ties(data, relation)
        source, target, weight = ties.source, ties.target, ties.weight
        keep = scope.matching[ties.post] & scope.members[source]
        if not data.facts.directed:
            keep |= scope.matching[ties.post] & scope.members[target]
    least = 2 if option_least == "2" else 0
    return largest_component(source[keep], target[keep], weight[keep], data.facts.directed, least)


@stage("Testing for camps", text=fixed_terms)
def verdict(selected_graph: Graph, seed: int) -> Verdict:
    return judge(selected_graph, seed, mapper=spread)
