"""What the verdict says of a debate, and of replies that show none."""

import math

from polardash.charts.wording import percent
from polardash.core.study import Study
from polardash.features.debates.methods.pattern import PATTERN_FROM, SIGNED_FROM, Pattern
from polardash.features.verdict.current import current_verdict
from polardash.features.verdict.graph_notes import tie_name
from polardash.features.verdict.methods.judgement import REASONS
from polardash.features.verdict.reply_stages import reply_test

_START = "To get sides all the same, name a few accounts or hashtags on the page Sides from text."


def reply_scale(reason: str) -> tuple[dict[float, str], float]:
    """The marks on the gauge, and its threshold."""
    if reason == "signed":
        return {0.0: "0: chance", 1.0: "1: every tie fits"}, SIGNED_FROM
    return {0.0: "0: chance", 1.0: "1: all go to opponents"}, PATTERN_FROM


def reply_paragraphs(study: Study, has_sides: bool) -> list[str]:
    current, ties = current_verdict(study), tie_name(study)
    found, pattern = current.verdict, current.verdict.pattern
    if found.reason == "signed" and pattern:
        return [_signed(pattern)]
    said = [] if found.reason == "debate" else [REASONS[found.reason]]
    if pattern and not math.isnan(pattern.value):
        shares = f"{percent(pattern.crossing)} cross, against {percent(pattern.expected)} by chance"
        if not current.own and study.get(reply_test).given:
            said.append(f"The sides owe nothing to the {ties}. Of those between them, {shares}.")
        else:
            said.append(
                f"Any {ties} can be cut so that most cross, so the test counts only those that "
                f"were hidden while sides were found: {shares}."
            )
    if found.reason == "debate" and pattern and pattern.words_differ:
        said.append("Taken together, an account's words also foretell its side, beyond chance.")
    if not has_sides and len(study.data.texts):
        said.append(_START)
    return said


def _signed(pattern: Pattern) -> str:
    said = (
        f"Of the negative ties that were hidden while sides were found, "
        f"{percent(pattern.crossing)} cross, against {percent(pattern.expected)} by chance."
    )
    if math.isnan(pattern.friendly_crossing):
        return said
    return (
        f"{said} Of the positive ones, {percent(pattern.friendly_crossing)} cross, against "
        f"{percent(pattern.friendly_expected)}."
    )
