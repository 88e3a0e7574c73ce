"""Groups that publish the same texts, at whatever times. Like taste does not explain that."""

import numpy as np

from polardash.features.coordination.methods.actions import FOREVER, Actions
from polardash.features.coordination.methods.candidates import circles
from polardash.features.coordination.methods.chance import FALSE_DISCOVERIES, block_chance
from polardash.features.coordination.methods.companions import companions
from polardash.features.coordination.methods.finding import SAME_WORDS, Finding, evidence
from polardash.features.coordination.methods.members import gathered, moments


def groups_with_same_words(actions: Actions) -> list[Finding]:
    findings = []
    for seed in circles(actions, companions(actions)):
        members = gathered(actions, seed)
        if len(members) >= 2 and (found := _tested(actions, members)):
            findings.append(found)
    return sorted(findings, key=lambda found: found.false_rate)


def _tested(actions: Actions, members: np.ndarray) -> Finding | None:
    """Against dealing out all the texts anew, with each account's and each text's count kept."""
    shared = moments(actions, members, FOREVER)
    texts, rows = len(shared.start), shared.rows
    if texts < 2:
        return None
    post, item, kind = evidence(actions, rows, members)
    written = int(actions.activity[members].sum())
    expected = written * len(rows) / actions.total
    choices = (actions.repeater_count, len(members)), (len(actions.popularity), texts)
    p = float(block_chance(len(post), expected, *choices))
    if p > FALSE_DISCOVERIES:
        return None
    return Finding(SAME_WORDS, members, post, item, kind, len(post), written, expected, p)
