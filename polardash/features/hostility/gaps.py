"""Whether each camp is more hostile to the others than to itself, and that in a sentence."""

from dataclasses import dataclass

import numpy as np

from polardash.charts.wording import listing, percent
from polardash.core.memoize import per_view
from polardash.core.study import Study
from polardash.errors import PolardashError
from polardash.features.camps.camp_counts import Camp, camp_noun, shown_camps
from polardash.features.hostility.hostile_counts import exchanges, hostile_shares, measured
from polardash.features.hostility.stages import LEXICON
from polardash.methods.shares import Shares

MORE, LESS, UNCLEAR, UNTESTED = "more to others", "less to others", "no clear gap", "too few"
# Of the smaller share. In large data even a trifle is beyond chance.
_SMALLEST_GAP = 0.1
# Where a larger gap than this may exist, the sentence must not read as “none”.
_RULED_OUT = 0.08


@dataclass(frozen=True)
class CampGap:
    """A camp's share of hostile posts to itself and to others, and a 95% interval for the gap."""

    camp: Camp
    own: float
    others: float
    low: float
    high: float
    is_beyond_chance: bool

    @property
    def result(self) -> str:
        if np.isnan(self.low):
            return UNTESTED
        is_slight = abs(self.others - self.own) < _SMALLEST_GAP * min(self.own, self.others)
        if is_slight or not self.is_beyond_chance:
            return UNCLEAR
        return MORE if self.others > self.own else LESS


@per_view
def camp_shares(study: Study) -> Shares:
    """Two groups a camp: its posts to itself, and to others."""
    found = exchanges(study)
    group = np.where(found.between_camps, 2 * (found.source_camp - 1) + found.crossing, -1)
    return hostile_shares(study, found.post, group, 2 * max(len(shown_camps(study)), 1))


def camp_gaps(study: Study) -> list[CampGap]:
    """Of the camps that address any camp."""
    found = camp_shares(study)
    addressing = found.items[::2] + found.items[1::2]
    camps = [camp for camp in shown_camps(study) if addressing[camp.number - 1]]
    pairs = [(2 * camp.number - 1, 2 * camp.number - 2) for camp in camps]
    gaps = []
    for camp, (others, own), differ in zip(camps, pairs, found.differ(pairs), strict=True):
        _, low, high = found.gap(others, own)
        gaps.append(CampGap(camp, found.share[own], found.share[others], low, high, differ))
    return gaps


def gap_sentence(study: Study) -> str:
    """Empty if no camp could be tested."""
    gaps = camp_gaps(study)
    if all(gap.result == UNTESTED for gap in gaps):
        return ""
    results = MORE, LESS, UNCLEAR, UNTESTED
    by_result = ([gap for gap in gaps if gap.result == one] for one in results)
    first, *rest = filter(None, by_result)
    return " ".join([_claim(study, first), *(_further(alike) for alike in rest)])


def _claim(study: Study, gaps: list[CampGap]) -> str:
    """About camps with one result."""
    result, names = gaps[0].result, listing([gap.camp.phrase for gap in gaps])
    noun, count = camp_noun(study), len(shown_camps(study))
    word = "negative in tone" if study.settings.hostility == LEXICON else "hostile"
    if result == UNCLEAR and any(gap.high > _RULED_OUT for gap in gaps):
        claim, own = f"It is not certain whether posts from {names} are more", "their own"
    elif len(gaps) < count:
        how = {MORE: "more", LESS: "less", UNCLEAR: "not clearly more"}[result]
        claim, own = f"Posts from {names} are {how}", "their own"
    elif result == UNCLEAR:
        claim, own = f"No {noun}'s posts are clearly more", "its own"
    else:
        claim, own = f"Each {noun}'s posts are {'more' if result == MORE else 'less'}", "its own"
    others = f"the other {noun}" if count == 2 else f"other {noun}s"
    return f"{claim} often {word} when they address {others} than {own}{_figures(gaps)}."


def _further(gaps: list[CampGap]) -> str:
    result, names = gaps[0].result, listing([gap.camp.phrase for gap in gaps])
    if result == UNTESTED:
        return f"For {names}, there are too few exchanges to tell."
    said = "it is the reverse" if result == LESS else "a gap is not certain"
    return f"For {names}, {said}{_figures(gaps)}."


def _figures(gaps: list[CampGap]) -> str:
    figures = [f"{percent(gap.others)} against {percent(gap.own)}" for gap in gaps]
    if len(gaps) == 2:
        return f" ({gaps[0].camp.name}: {figures[0]}; {gaps[1].camp.name}: {figures[1]})"
    return f" ({figures[0]})" if len(gaps) == 1 else ""


def verdict_line(study: Study) -> str:
    """For a conversation with camps: whether they are also opposed, or why that is not known."""
    study, noun = measured(study), camp_noun(study)
    if not len(study.data.texts):
        return f"Without the posts' text, it cannot be told whether the {noun}s are also hostile."
    try:
        found = gap_sentence(study)
    except PolardashError:
        return f"Whether the {noun}s are hostile to each other could not be measured here."
    return found or f"The {noun}s address each other too rarely to tell whether they are hostile."
