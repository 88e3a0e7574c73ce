"""Why chance does not explain a group, and what could not be tested, in a reader's words."""

from collections.abc import Iterable

from polardash.charts.wording import counted, listing, number, percent
from polardash.features.coordination.methods.actions import LINKS, REPLIES, REPOSTS, RING, TEXTS
from polardash.features.coordination.methods.finding import CLOSED_RING, IN_STEP, SAME_WORDS
from polardash.features.coordination.methods.groups import Reason
from polardash.features.coordination.stages import Coordination

KINDS = {
    REPOSTS: "same reposts",
    LINKS: "same links",
    REPLIES: "same replies",
    TEXTS: "same wording",
    RING: "reposting each other",
}
_TESTS = {
    REPOSTS: "reposts in step",
    LINKS: "links in step",
    REPLIES: "replies in step",
    TEXTS: "copied wording",
    RING: "rings",
}
_THINGS = {REPOSTS: "post", LINKS: "link", REPLIES: "post", TEXTS: "text"}
_UNITS = ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


def duration(seconds: float) -> str:
    """Rounded up, so that “within” stays true.

    >>> [duration(seconds) for seconds in (0, 91, 609, 9000)]
    ['1 second', '91 seconds', '11 minutes', '3 hours']
    """
    length, unit = next((one for one in _UNITS if seconds >= 2 * one[0]), _UNITS[-1])
    return counted(max(-(-seconds // length), 1), unit)


def why(reason: Reason, kinds: Iterable[int]) -> str:
    """One sentence, on a group's own figures."""
    seen, trials = number(reason.observed), number(reason.trials)
    chance = "less than 1" if reason.expected < 1 else f"about {reason.expected:,.0f}"
    if reason.test == IN_STEP:
        things = " or ".join(dict.fromkeys(_THINGS[kind] for kind in kinds if kind != RING))
        return (
            f"In {seen} of {trials} cases, a member that acted on the same {things or 'post'} as "
            f"others did so within {duration(reason.window)} of one of them; at the usual "
            f"pace, chance would give {chance}."
        )
    if reason.test == SAME_WORDS:
        return (
            f"{seen} of the members' {trials} texts match another member's, in the same or nearly "
            "the same words; for texts so common and accounts so active, chance would give "
            f"{chance}."
        )
    if reason.test == CLOSED_RING:
        return (
            f"{percent(reason.observed / reason.trials)} of the accounts that a member reposts are "
            "other members; for accounts so active, chance would give "
            f"{percent(reason.expected / reason.trials)}."
        )
    return (
        f"{seen} of the members' {trials} actions came within {duration(reason.window)} of another "
        "member's. This is your fixed rule: it does not test whether chance explains that."
    )


def tested(found: Coordination) -> str:
    return listing([_TESTS[kind] for kind in found.tested])


def untested(found: Coordination, evidence: str) -> str:
    """A sentence on the kinds that the data could not show. Empty if there are none."""
    lacking = [kind for kind in _TESTS if kind not in found.tested]
    if evidence != "all" or found.window or not lacking:
        return ""
    reason = "the data lacks what that takes" if found.has_clock else "the data has no times of day"
    if not found.has_clock and {TEXTS, RING} & {*lacking}:
        reason += ", and lacks " + ("texts" if TEXTS in lacking else "who reposted whom")
    return f"Not tested: {listing([_TESTS[kind] for kind in lacking])}, as {reason}."
