"""Stages behind the verdict: on the whole data set's camps, or on a selection's own."""

from dataclasses import dataclass, replace

import numpy as np

from polardash.core.dataset import Dataset, Ties
from polardash.core.privacy import fixed_terms
from polardash.core.scope import Scope
from polardash.core.settings import RELATIONS
from polardash.core.stage import stage
from polardash.errors import InputError, Unavailable
from polardash.features.camps.camp_stages import AccountCamps
from polardash.features.camps.label_stages import GivenLabels
from polardash.features.camps.methods.model import divide
from polardash.features.camps.methods.support import DIVIDED
from polardash.features.camps.network_stages import Division
from polardash.features.text.stages import Languages, Terms, WordKinds
from polardash.features.ties.stages import Graph, no_ties
from polardash.features.verdict.causes import Causes, Texts, find_causes
from polardash.features.verdict.methods.judgement import Verdict, judge, verdict_on
from polardash.features.verdict.methods.placed_ties import PlacedTies, place_ties
from polardash.methods.graph import sizeable_components

TIES = {**RELATIONS, "follow": "follows"}


@dataclass(frozen=True)
class Judged:
    """A verdict, with what else might explain its divide."""

    verdict: Verdict
    causes: Causes


@dataclass(frozen=True)
class OwnCamps:
    """A selection's own camps. `camp` is per account: from 1, the largest first, and 0 for none."""

    judged: Judged
    camp: np.ndarray


@stage("Placing each tie's accounts by their other ties")
def placed_ties(
    data: Dataset,
    relation: str,
    graph: Graph,
    account_camps: AccountCamps,
    given_labels: GivenLabels | None = None,
) -> PlacedTies:
    ties, camp = data.ties(relation), account_camps.camp - 1
    labelled = given_labels.group >= 0 if given_labels else np.zeros(len(camp), bool)
    return place_ties(graph, camp, account_camps.count, labelled, ties.source, ties.target)


@stage("Checking what divides the camps", text=fixed_terms)
def whole_verdict(
    data: Dataset,
    relation: str,
    network_division: Division,
    account_camps: AccountCamps | None = None,
    placed_ties: PlacedTies | None = None,
    terms: Terms | None = None,
    text_languages: Languages | None = None,
    word_kinds: WordKinds | None = None,
) -> Judged:
    """Camps that the network gave are tested on hidden ties. Others need only be counted."""
    found = verdict_on(network_division)
    if account_camps is None or placed_ties is None:
        return Judged(found, Causes())
    if account_camps.basis == "labels" or (account_camps.basis != "network" and found.camps):
        counted = placed_ties.verdict()
        found = found if counted.reason == "few_ties" and not found.camps else counted
    if found.reason not in DIVIDED:
        return Judged(found, Causes())
    posts, texts = np.arange(len(data.posts)), _texts(terms, text_languages, word_kinds)
    causes = find_causes(data, account_camps.camp - 1, posts, data.ties(relation), relation, texts)
    return Judged(_explained(replace(found, camps=account_camps.count), causes), causes)


def _explained(verdict: Verdict, causes: Causes) -> Verdict:
    """A divide that something else explains is not polarization."""
    if causes.cause and verdict.reason in DIVIDED:
        return replace(verdict, reason=causes.cause)
    return verdict


@stage("Building the selection's network")
def selected_graph(
    data: Dataset, scope: Scope, relation: str, option_ties: str, option_least: str
) -> Graph:
    """The ties among the selected accounts in the selected posts, or their follows."""
    ties = _selected_ties(data, scope, judged_ties(data, relation, option_ties))
    least = 2 if option_least == "2" else 0
    return sizeable_components(ties.source, ties.target, ties.weight, data.facts.directed, least)


@stage("Looking for the selection's own camps", text=fixed_terms)
def own_camps(
    data: Dataset,
    scope: Scope,
    selected_graph: Graph,
    relation: str,
    option_ties: str,
    camps: int,
    seed: int,
    terms: Terms | None = None,
    text_languages: Languages | None = None,
    word_kinds: WordKinds | None = None,
) -> OwnCamps:
    division = divide(selected_graph, camps if scope.is_everything else 0, seed)
    found, camp = verdict_on(division), np.zeros(data.account_count, np.int8)
    if not found.camps:
        return OwnCamps(Judged(found, Causes()), camp)
    order = np.argsort(-np.bincount(division.camp + 1)[1:], kind="stable")
    camp[selected_graph.accounts] = np.append(np.argsort(order) + 1, 0)[division.camp]
    relation = option_ties if option_ties in RELATIONS else relation
    ties, texts = (
        _selected_ties(data, scope, relation, True),
        _texts(terms, text_languages, word_kinds),
    )
    causes = find_causes(data, camp - 1, scope.posts, ties, relation, texts)
    return OwnCamps(Judged(_explained(found, causes), causes), camp)


@stage("Judging each part on its own", text=fixed_terms)
def part_verdicts(
    data: Dataset, relation: str, account_camps: AccountCamps, whole_verdict: Judged, seed: int
) -> list[Verdict]:
    """The verdict on the ties within each part that language, threads or the like keep apart."""
    if not whole_verdict.causes.cause:
        raise Unavailable("Nothing splits this conversation into parts that need a verdict each.")
    part = np.append(-1, whole_verdict.causes.part)[account_camps.camp]
    ties, verdicts = data.ties(relation), []
    for number in range(part.max() + 1):
        own = ties.where((part[ties.source] == number) & (part[ties.target] == number))
        graph = sizeable_components(own.source, own.target, own.weight, data.facts.directed)
        verdicts.append(judge(graph, seed))
    return verdicts


def judged_ties(data: Dataset, relation: str, asked: str) -> str:
    """A data set with nothing but follows is judged on those."""
    if asked and asked not in TIES:
        raise InputError(f"The ties must be one of {', '.join(TIES)}.")
    only_follows = not len(data.ties(relation).post) and len(data.follows[0])
    return asked or ("follow" if only_follows else relation)


def _selected_ties(data: Dataset, scope: Scope, relation: str, may_lack: bool = False) -> Ties:
    if relation == "follow":
        source, target = data.follows
        if not len(source):
            raise Unavailable("This needs to know who follows whom. Add follows on the Data page.")
        selected = scope.accounts if scope.narrows_posts else scope.members
        ties = Ties(np.zeros(len(source), int), source, target, np.ones(len(source)))
        return ties.where(selected[source] & scope.members[target])
    ties = data.ties(relation)
    if not (len(ties.post) or may_lack):
        raise no_ties(data, relation)
    members = scope.members
    return ties.where(scope.matching[ties.post] & members[ties.source] & members[ties.target])


def _texts(
    terms: Terms | None, languages: Languages | None, kinds: WordKinds | None
) -> Texts | None:
    return Texts(terms, languages, kinds) if terms and languages and kinds else None
