"""Whether each camp is more hostile to the others than to itself, and that in a sentence."""

from dataclasses import dataclass

import numpy as np

from polardash.charts.wording import listing, percent, sentence
from polardash.core.memoize import per_view
from polardash.core.study import Study
from polardash.errors import PolardashError
from polardash.features.camps.camp_names import camps_of
from polardash.features.hostility.measuring import adjective, exchanges, hostile_shares, measured
from polardash.features.hostility.stages import LEXICON
from polardash.methods.shares import Shares

MORE, LESS, UNCLEAR, UNTESTED = "more to others", "less to others", "no clear gap", "too few"
# Of the smaller share. In large data even a trifle is beyond chance.
_SMALLEST_GAP = 0.1


@dataclass(frozen=True)
class CampGap:
    """A camp's share of hostile posts to itself and to others, and an interval for the gap."""

    camp: int
    own: float
    others: float
    low: float
    high: float

    @property
    def result(self) -> str:
        if np.isnan(self.low):
            return UNTESTED
        if abs(self.others - self.own) < _SMALLEST_GAP * min(self.own, self.others):
            return UNCLEAR
        return MORE if self.low > 0 else LESS if self.high < 0 else UNCLEAR


@per_view
def camp_shares(study: Study) -> Shares:
    """Two groups a camp: its posts to itself, and to others."""
    found = exchanges(study)
    group = np.where(found.between_camps, 2 * (found.source_camp - 1) + found.crossing, -1)
    return hostile_shares(study, found.post, group, 2 * max(camps_of(study).count, 1))


def camp_gaps(study: Study) -> list[CampGap]:
    """Of the camps that address any camp. The intervals hold for all of them at once."""
    found = camp_shares(study)
    pairs = found.share.reshape(-1, 2)
    tests = max(1, int(np.count_nonzero(~np.isnan(pairs.sum(axis=1)))))
    gaps = []
    for place in np.flatnonzero(found.items.reshape(-1, 2).any(axis=1)).tolist():
        _, low, high = found.gap(2 * place + 1, 2 * place, tests)
        gaps.append(CampGap(place + 1, pairs[place, 0], pairs[place, 1], low, high))
    return gaps


def gap_sentence(study: Study) -> str:
    """Empty if no camp could be tested."""
    gaps, camps, word = camp_gaps(study), camps_of(study), adjective(study)
    if study.settings.hostility == LEXICON:
        word += " in tone"
    others = "the other camp" if camps.count == 2 else "other camps"
    by_result = {
        result: [gap for gap in gaps if gap.result == result]
        for result in (MORE, LESS, UNCLEAR, UNTESTED)
    }
    if len(by_result[UNTESTED]) == len(gaps):
        return ""
    sentences = []
    for result, chosen in by_result.items():
        if not chosen:
            continue
        names = listing([camps.names[gap.camp] for gap in chosen])
        if result == UNTESTED:
            sentences.append(f"For {names}, there are too few exchanges to tell.")
            continue
        is_all = len(chosen) == camps.count
        figures = "; ".join(_figures(gap, camps.names, len(chosen) > 1) for gap in chosen)
        figures = f" ({figures})" if len(chosen) <= 2 else ""
        if result == UNCLEAR:
            who = "No camp's posts are" if is_all else f"Posts from {names} are not"
            claim = f"{who} clearly more often {word}"
        else:
            who = "Each camp's posts" if is_all else f"Posts from {names}"
            claim = f"{who} are {'more' if result == MORE else 'less'} often {word}"
        own = "its own" if is_all else "their own"
        sentences.append(sentence(f"{claim} when they address {others} than {own}{figures}."))
    return " ".join(sentences)


def _figures(gap: CampGap, names: list[str], named: bool) -> str:
    figures = f"{percent(gap.others)} against {percent(gap.own)}"
    return f"{names[gap.camp]}: {figures}" if named else figures


def verdict_line(study: Study) -> str:
    """For a conversation with camps: whether they are also opposed, or why that is not known."""
    study = measured(study)
    try:
        found = gap_sentence(study)
    except PolardashError:
        return "Whether the camps are hostile to each other could not be measured in these posts."
    return found or "The camps address each other too rarely to tell whether they are hostile."
