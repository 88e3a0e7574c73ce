"""The verdict of a view: on the known camps where there are any, and else on its own."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import Ties
from polardash.core.memoize import per_view
from polardash.core.panel import Choice
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import tie_counts
from polardash.features.camps.camp_counts import camp_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.camps.methods.support import DIVIDED
from polardash.features.debates.stages import exchanges
from polardash.features.verdict.causes import Causes
from polardash.features.verdict.methods.judgement import OPPOSED, Verdict
from polardash.features.verdict.reply_stages import reply_test, reply_verdict, selected_debate
from polardash.features.verdict.stages import (
    judged_ties,
    own_camps,
    placed_ties,
    selected_graph,
    whole_verdict,
)
from polardash.methods.graph import edge_ends

FIND = Choice("find", "Camps", {"known": "Known camps", "own": "Find its own camps"})
LEAST = Choice("least", "Ties that count", {"1": "Every tie", "2": "Two or more"})


@dataclass(frozen=True)
class Current:
    """`camp` is per account, from 1. With `own` camps, they are not those of the other pages."""

    verdict: Verdict
    causes: Causes
    camp: np.ndarray
    own: bool


def ties_of(study: Study) -> str:
    return judged_ties(study.data, study.settings.relation, study.selection.get("ties"))


def has_known_camps(study: Study) -> bool:
    """Whether a filter can be judged on the whole data set's camps."""
    if ties_of(study) != study.settings.relation or LEAST.of(study) != "1":
        return False
    if study.optional(reply_test):
        return False
    whole = study.optional(whole_verdict)
    return bool(whole and whole.verdict.camps and whole.verdict.reason in (*DIVIDED, "mixed"))


@per_view
def current_verdict(study: Study) -> Current:
    usual_ties = ties_of(study) == study.settings.relation and LEAST.of(study) == "1"
    if ties_of(study) == study.settings.relation and (on_replies := _on_replies(study)):
        return on_replies
    if study.scope.is_everything and usual_ties:
        whole, camps = study.get(whole_verdict), study.optional(account_camps)
        camp = camps.camp if camps else np.zeros(study.data.account_count, np.int8)
        return Current(whole.verdict, whole.causes, camp, False)
    if FIND.of(study) == "own" or not has_known_camps(study):
        own = study.get(own_camps)
        return Current(own.judged.verdict, own.judged.causes, own.camp, True)
    causes = study.get(whole_verdict).causes
    counted = study.get(placed_ties).verdict(
        _selected(study, study.data.ties(study.settings.relation))
    )
    return Current(counted, causes, study.get(account_camps).camp, False)


def has_known_debate(study: Study) -> bool:
    """Whether a filter can be judged on the sides of the whole data set's debate."""
    test = study.optional(reply_test)
    return bool(test and test.verdict.reason in OPPOSED)


def _on_replies(study: Study) -> Current | None:
    """None where the ties are judged as reposts are."""
    if (test := study.optional(reply_test)) is None:
        return None
    if study.scope.is_everything:
        return Current(test.verdict, Causes(), camp_of(study), False)
    if FIND.of(study) != "own" and has_known_debate(study):
        ties = study.get(exchanges).ties
        ties = ties.where(_selected(study, ties))
        return Current(test.on(ties.source, ties.target), Causes(), camp_of(study), False)
    own = study.get(selected_debate)
    if own.ties_agree and not own.sides:
        return None
    lean = own.sides.lean if own.sides else np.full(study.data.account_count, np.nan)
    camp = np.select([lean < 0, lean > 0], [1, 2], 0)
    return Current(reply_verdict(own.pattern), Causes(), camp, True)


def verdict_if_any(study: Study) -> Verdict | None:
    """None where there is no network to judge."""
    try:
        return current_verdict(study).verdict
    except Unavailable:
        return None


def current_crossing(study: Study) -> tie_counts.Crossing:
    """The crossing between the verdict's camps: for known ones, the figure of every page."""
    current = current_verdict(study)
    if not current.own:
        return tie_counts.crossing(study)
    graph = study.get(selected_graph)
    source, target = (current.camp[graph.accounts[end]] for end in edge_ends(graph.weights))
    weight = graph.weights.data if graph.directed else graph.weights.data / 2
    return tie_counts.Crossing(tie_counts.flows(source, target, weight, current.camp.max()))


def _selected(study: Study, ties: Ties) -> np.ndarray:
    """A mask of the ties that the selected accounts made in the selected posts."""
    scope = study.scope
    chosen = scope.matching[ties.post]
    if scope.narrows_accounts:
        made = scope.members[ties.source]
        chosen &= made if study.data.facts.directed else made | scope.members[ties.target]
    return chosen
