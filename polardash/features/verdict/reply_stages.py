"""The verdict where ties are replies or quotes, or have a sign."""

from dataclasses import dataclass, replace

import numpy as np

from polardash.core.dataset import Dataset
from polardash.core.privacy import fixed_terms
from polardash.core.scope import Scope
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.camps.label_stages import GivenLabels
from polardash.features.camps.methods.separation import Separation
from polardash.features.camps.stages import Scores
from polardash.features.debates.methods import pattern as patterns
from polardash.features.debates.methods.hidden import Hidden
from polardash.features.debates.stages import (
    Debate,
    Exchanges,
    Threads,
    judge_exchanges,
    on_known_sides,
)
from polardash.features.text.stages import Terms
from polardash.features.verdict.methods.judgement import Verdict

_REASONS = {
    patterns.ACROSS: "debate",
    patterns.SIGNED: "signed",
    patterns.THREADS: "follows_threads",
    patterns.NO_PATTERN: "random_replies",
    patterns.UNTESTED: "few_replies",
}


@dataclass(frozen=True)
class ReplyTest:
    """`hidden` are the pairs behind the verdict. Sides that were `given` needed none hidden."""

    verdict: Verdict
    hidden: Hidden
    given: bool = False

    def on(self, source: np.ndarray, target: np.ndarray) -> Verdict:
        """A debate's verdict on some of its ties."""
        assert self.verdict.pattern is not None
        found = patterns.in_part(self.verdict.pattern, self.hidden.among(source, target))
        return reply_verdict(found, camps=2)


def reply_verdict(found: patterns.Pattern, camps: int = 0) -> Verdict:
    # That replies keep to threads measures nothing that a verdict is about.
    shown = None if found.kind == patterns.THREADS else found
    evidence = Separation(tested=found.tested)
    return Verdict(_REASONS[found.kind], evidence, 2 if found.opposed else camps, shown)


@stage("Judging the replies", text=fixed_terms)
def reply_test(
    debate: Debate,
    exchanges: Exchanges,
    data: Dataset,
    threads: Threads,
    seed: int,
    scores: Scores | None = None,
    given_labels: GivenLabels | None = None,
) -> ReplyTest:
    """Unavailable where the ties are to be judged as reposts are."""
    used = [source.name for source in scores.sources if source.weight] if scores else []
    if scores and not exchanges.signed and ("labels" in used or "network" not in used):
        labelled = "labels" in used and given_labels
        side = np.nan_to_num(labelled.values) if labelled else scores.side
        found, hidden = on_known_sides(exchanges, data, threads, side, seed)
        if found.opposed:
            return ReplyTest(reply_verdict(found), hidden, given=True)
        if labelled and found.tested >= patterns.FEWEST_PAIRS:
            raise Unavailable("The ties are counted on the labelled camps.")
    if debate.ties_agree and not debate.pattern.opposed:
        raise Unavailable("These ties keep to their own side.")
    return ReplyTest(reply_verdict(debate.pattern), debate.hidden)


@stage("Testing the selection for a debate", text=fixed_terms)
def selected_debate(
    exchanges: Exchanges,
    data: Dataset,
    scope: Scope,
    threads: Threads,
    seed: int,
    terms: Terms | None = None,
) -> Debate:
    ties, members = exchanges.ties, scope.members
    keep = scope.matching[ties.post] & members[ties.source] & members[ties.target]
    selected = replace(exchanges, ties=ties.where(keep), sign=exchanges.sign[keep])
    return judge_exchanges(selected, data, threads, terms, seed)
