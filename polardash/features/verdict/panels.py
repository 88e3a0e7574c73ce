"""Is it polarized?"""

import math
from typing import Any

import pandas as pd

from polardash.charts.drawings import Gauge, Tile
from polardash.charts.wording import decimal, number, percent, sentence
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.features.verdict.graph_notes import graph_note, tie_name
from polardash.features.verdict.methods.judgement import POLARIZED_FROM, REASONS, Verdict
from polardash.features.verdict.stages import verdict

_SCALE = {0.0: "0: chance", POLARIZED_FROM: f"{POLARIZED_FROM}: polarized", 1.0: "1: none cross"}


def separation(value: float) -> str:
    """Never rounded up to the threshold that it missed."""
    return decimal(min(value, POLARIZED_FROM - 0.01) if value < POLARIZED_FROM else value)


def _headline(found: Verdict, ties: str) -> str:
    share = found.polarization if found.reason == "camps" else min(found.polarization, 0.49)
    fewer = f"{percent(share)} fewer ties cross"
    narrowly = found.low < POLARIZED_FROM <= found.high
    return {
        "camps": f"{'Narrowly polarized' if narrowly else 'Polarized'}: {fewer} between "
        "the camps than "
        "chance predicts.",
        "weak": f"{'Not quite' if narrowly else 'Not'} polarized: there is a divide, but "
        f"only {fewer} it "
        "than chance predicts.",
        "fragmented": "Not polarized, but fragmented: there are many communities and no camps.",
        "chance": "Not polarized: the network is no more divided than chance would make it.",
        "few_ties": f"Too little data: too few {ties} to test for camps.",
        "uncertain": f"Too little data: the {ties} hint at camps, but too few of them to be sure.",
    }[found.reason]


def verdict_fields(found: Verdict) -> dict[str, Any]:
    return {
        "verdict": found.verdict,
        "polarization": found.polarization,
        "low": found.low,
        "high": found.high,
        "reason": found.reason,
        "explanation": REASONS[found.reason],
        "tested_ties": found.evidence.tested,
        "crossing": found.evidence.crossing,
        "crossing_by_chance": found.evidence.expected,
    }


@panel(
    "The verdict",
    "Any sparse network can be cut so that few ties cross. So a tenth of the ties are hidden, two "
    "sides are found from the rest, and the hidden ties test them. Ties inside one close-knit "
    "circle are left out, because many separate circles are not two camps. Camp separation is the "
    "share of the crossings expected by chance that is missing: about 0 on a random network of "
    "any size. From 0.5 the verdict is polarized. The interval does not cover how the posts were "
    "collected.",
)
def polarization(study: Study) -> Answer:
    found, ties = study.get(verdict), tie_name(study)
    tested = found.evidence
    interval, paragraphs = "", []
    if math.isnan(found.polarization):
        paragraphs.append(REASONS[found.reason])
    else:
        interval = f"95% interval: {decimal(found.low)} to {decimal(found.high)}"
        paragraphs.append(
            "The test finds two sides of its own, and counts only the ties that leave an "
            f"account's close circle. Of {number(tested.tested)} such ties, which it had not "
            f"seen, {percent(tested.crossing)} cross sides. By chance, "
            f"{percent(tested.expected)} would."
        )
    if ties in ("replies", "quotes", "mentions"):
        paragraphs.append(f"{sentence(ties)} show who talks to whom, not who agrees with whom.")
    elif found.reason == "camps":
        paragraphs.append(
            "Separation is not yet disagreement: language or country parts audiences too. "
            "See who leads each side, and what they say."
        )
    measure = Tile(separation(found.polarization), "Camp separation", interval)
    drawing = Gauge(
        sentence(found.verdict),
        measure,
        found.polarization,
        found.low,
        found.high,
        _SCALE,
        paragraphs,
    )
    finding = _headline(found, ties)
    if study.scope.narrows_accounts:
        finding = f"Among the selected accounts alone, {finding[0].lower()}{finding[1:]}"
    return Answer(pd.DataFrame([verdict_fields(found)]), drawing, finding, graph_note(study))
