"""Is it polarized?"""

import math
from typing import Any

import pandas as pd

from polardash.charts.drawings import Gauge, Tile
from polardash.charts.wording import counted, decimal, number, sentence
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.features.camps.methods.support import DIVIDED, POLARIZED_FROM
from polardash.features.camps.network_stages import network_division
from polardash.features.camps.stages import scores
from polardash.features.hostility.gaps import verdict_line
from polardash.features.verdict.current import (
    FIND,
    current_crossing,
    current_verdict,
    has_known_camps,
    has_known_debate,
)
from polardash.features.verdict.divide_panels import part_names
from polardash.features.verdict.graph_notes import graph_note, tie_name
from polardash.features.verdict.methods.judgement import OPPOSED, REASONS, REPLY_REASONS
from polardash.features.verdict.reply_sentences import reply_paragraphs, reply_scale
from polardash.features.verdict.sentences import headline, separation, what_was_checked
from polardash.features.verdict.stages import part_verdicts

_SCALE = {0.0: "0: chance", POLARIZED_FROM: f"{POLARIZED_FROM}: polarized", 1.0: "1: none cross"}
_STRICTER = (
    "Camp separation is stricter than the share that crosses: it places a tie's two accounts "
    "without that tie."
)
_OTHER_SIDES = "The sides on other pages were asked for, or rest on more than these ties."
_TEXT_IS_NO_TEST = (
    "The sides on other pages come from the accounts' words. Those show who stands where, but not "
    "how far apart: that takes reposts or replies."
)


def verdict_fields(study: Study) -> dict[str, Any]:
    current = current_verdict(study)
    found, crossing = current.verdict, current_crossing(study)
    return {
        "verdict": found.verdict,
        "polarization": found.polarization,
        "low": found.low,
        "high": found.high,
        "reason": found.reason,
        "explanation": REASONS[found.reason],
        "camps": found.camps,
        "tested_ties": found.evidence.tested,
        "crossing": crossing.share,
        "crossing_by_chance": crossing.by_chance,
        "checked": ", ".join(current.causes.checked),
    }


@panel(
    "The verdict",
    "For reposts, camp separation is the share of the crossings expected by chance that is "
    "missing: about 0 on a random network of any size, and 1 when no tie crosses. Any sparse "
    "network can be cut so that few ties cross, so it counts only ties that were hidden while "
    "their accounts were placed. From 0.5 the verdict is polarized, unless the groups are merely "
    "many small circles, or language, threads, time or subject keep them apart. A filter is judged "
    "on the camps of the whole data set, unless you let it find its own. The interval does not "
    "cover how the posts were collected. Replies and quotes are first tested the other way round. "
    "Opposition is 0 if hidden replies cross as often as chance predicts, and 1 if all do; it is a "
    "debate if that is clearly above 0.",
)
def polarization(study: Study) -> Answer:
    current = current_verdict(study)
    found = current.verdict
    measured = not math.isnan(found.polarization)
    interval = f"95% interval: {decimal(found.low)} to {decimal(found.high)}" if measured else ""
    measure = Tile(separation(found.polarization), "Camp separation", interval)
    scale, threshold = _SCALE, POLARIZED_FROM
    if found.reason in REPLY_REASONS:
        measure = Tile(decimal(found.polarization), "Opposition", interval)
        scale, threshold = reply_scale(found.reason)
    drawing = Gauge(
        sentence(found.verdict),
        measure,
        # The scale would put “polarized” beside a divide that is something else.
        math.nan if current.causes.cause else found.polarization,
        found.low,
        found.high,
        scale,
        list(filter(None, _paragraphs(study))),
        threshold,
    )
    filtered = not study.scope.is_everything and (has_known_camps(study) or has_known_debate(study))
    table = pd.DataFrame([verdict_fields(study)])
    return Answer(table, drawing, headline(study), _basis(study), (FIND,) if filtered else ())


def _paragraphs(study: Study) -> list[str]:
    current, ties, placing = current_verdict(study), tie_name(study), study.optional(scores)
    found, causes, whole = current.verdict, current.causes, study.scope.is_everything
    problem = placing.anchor_problem if placing else ""
    if found.reason in REPLY_REASONS:
        hostility = verdict_line(study) if found.reason in OPPOSED and not current.own else ""
        return [*reply_paragraphs(study, placing is not None), hostility, problem]
    said = []
    if causes.cause:
        said.append(f"{REASONS[found.reason]} That keeps them apart, whatever they think.")
        said.append(_within_parts(study) if whole and not current.own else "")
    elif found.reason in DIVIDED and (whole or current.own):
        said.append(what_was_checked(causes))
    elif found.reason in DIVIDED:
        said.append("These are the camps of the whole data set.")
    else:
        said.append(REASONS[found.reason])
    if found.reason in DIVIDED and not (causes.cause or current.own):
        said.append(verdict_line(study))
    if found.reason in DIVIDED:
        said.append(_STRICTER)
    division = study.optional(network_division) if whole and not current.own else None
    if division and division.pocket_accounts:
        said.append(
            f"{counted(division.pocket_accounts, 'account')} in a tight ring, or around just two "
            "or three others, are set aside."
        )
    if not found.camps and placing and whole and not current.own:
        said.append(_TEXT_IS_NO_TEST if placing.uses_words else _OTHER_SIDES)
    if ties in ("replies", "quotes", "mentions"):
        said.append(f"{sentence(ties)} show who talks to whom, not who agrees with whom.")
    return [*said, problem]


def _within_parts(study: Study) -> str:
    verdicts = [
        f"{name}: {found.verdict}"
        for name, found in zip(part_names(study), study.get(part_verdicts), strict=True)
    ]
    return f"Each on its own, {'; '.join(verdicts)}."


def _basis(study: Study) -> str:
    current = current_verdict(study)
    tested = current.verdict.evidence.tested
    notes = [graph_note(study)] if current.own else []
    if not current.own and (ties := current_crossing(study).ties):
        notes.append(f"{number(ties)} {tie_name(study)} between accounts with a camp")
    if tested:
        unit = "pair" if current.verdict.reason in REPLY_REASONS else "hidden tie"
        notes.append(f"tested on {counted(tested, unit)}")
    return " · ".join(notes)
