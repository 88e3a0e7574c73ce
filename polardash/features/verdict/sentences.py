"""The verdict in words."""

import numpy as np

from polardash.charts.wording import decimal, listing, percent
from polardash.core.study import Study
from polardash.features.camps import tie_counts
from polardash.features.camps.camp_names import camps_of, in_words
from polardash.features.camps.methods.support import POLARIZED_FROM
from polardash.features.text.stop_words import name_of
from polardash.features.verdict.causes import Causes
from polardash.features.verdict.current import current_crossing, current_verdict
from polardash.features.verdict.graph_notes import tie_name

# By reason. `headline` fills in the braces.
_HEADLINES = {
    "camps": "{Polarized}: {crossing} of {ties} cross between {camps}, against {chance} by chance.",
    "weak": "{Not} polarized: there are {camps}, but the divide is shallow, and {crossing} of "
    "{ties} cross it.",
    "fragmented": "Not polarized, but fragmented: there are many communities and no camps.",
    "chance": "Not polarized: the network is no more divided than chance would make it.",
    "mixed": "Not polarized: {crossing} of {ties} cross between {camps}, against {chance} by "
    "chance.",
    "one_camp": "Not polarized here: only one camp takes part ({leader} makes {most} of {ties}).",
    "language": "Not polarized: these are {parts} language communities{languages}.",
    "venue": "Not polarized: these are {parts} groups that post in different places.",
    "thread": "Not polarized: these are {parts} groups that take part in different threads.",
    "period": "Not polarized: these are {parts} groups that are active at different times.",
    "subject": "Not polarized: these are {parts} conversations on different subjects.",
    "label": "Not polarized: these are {parts} groups that differ by {column}.",
    "debate": "Polarized: two sides argue with each other, and {crossing} of {ties} go to an "
    "opponent.",
    "signed": "Polarized: negative ties run between two sides, and positive ties within them.",
    "random_replies": "Not polarized: {ties} cross no divide more often than chance predicts.",
    "follows_threads": "Not polarized in who answers whom: {ties} merely follow threads.",
    "few_replies": "Too little data: too few {ties} to test for a debate.",
    "few_ties": "Too little data: too few {ties} to test for camps.",
    "uncertain": "Too little data: the {ties} hint at a divide, but are too few to say how deep.",
}
CHECKS = {
    "language": "language",
    "venue": "venue",
    "thread": "thread",
    "period": "period",
    "subject": "subject",
    "label": "place",
}


def separation(value: float) -> str:
    """Never rounded up to the threshold that it missed."""
    return decimal(min(value, POLARIZED_FROM - 0.01) if value < POLARIZED_FROM else value)


def headline(study: Study) -> str:
    current, crossing = current_verdict(study), current_crossing(study)
    found, causes = current.verdict, current.causes
    narrowly = found.low < POLARIZED_FROM <= found.high
    leader, most = _busiest_camp(study, crossing) if found.reason == "one_camp" else ("", "")
    languages = [part_language(causes, part) for part in np.unique(causes.part)]
    said = _HEADLINES[found.reason].format(
        Polarized="Narrowly polarized" if narrowly else "Polarized",
        Not="Not quite" if narrowly else "Not",
        ties=tie_name(study),
        camps=f"{in_words(found.camps)} camps{' of its own' if current.own else ''}",
        crossing=percent(crossing.share),
        chance=percent(crossing.by_chance),
        leader=leader,
        most=most,
        parts=in_words(len(set(causes.part))),
        languages=f" ({listing(list(dict.fromkeys(languages)))})" if all(languages) else "",
        column=causes.column,
    )
    if current.own and study.scope.narrows_accounts:
        return f"Among the selected accounts alone, {said[0].lower()}{said[1:]}"
    return said


def part_language(causes: Causes, part: int) -> str:
    """The language of the part's largest camp."""
    code = causes.language[np.argmax(causes.part == part)] if causes.language else ""
    return name_of(code) if code else ""


def what_was_checked(causes: Causes) -> str:
    """For a divide that nothing explains."""
    passed = [CHECKS[name] for name in CHECKS if name in causes.checked]
    said = []
    if causes.column:
        said.append(f"The camps match the accounts' {causes.column}.")
    if len(set(causes.part)) > 1:
        said.append("A small part stands apart for another reason than opinion.")
    elif passed:
        either = passed[0] if len(passed) == 1 else f"{', '.join(passed[:-1])} or {passed[-1]}"
        said.append(f"The divide is not one of {either}.")
    if "subject" not in causes.checked:
        said.append(
            "Content could not be checked, for lack of text: groups that differ in language or "
            "subject would look the same as opposed camps."
        )
    return " ".join(said)


def _busiest_camp(study: Study, crossing: tie_counts.Crossing) -> tuple[str, str]:
    sent = crossing.flows.sum(axis=1)
    return camps_of(study).names[sent.argmax() + 1], percent(sent.max() / sent.sum())
