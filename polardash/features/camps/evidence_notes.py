"""What the sides rest on, in words."""

from polardash.charts.wording import SOURCES, counted, listing
from polardash.core.settings import RELATIONS
from polardash.core.study import Study
from polardash.features.camps.stages import Scores, scores
from polardash.features.debates.methods.pattern import ACROSS, SIGNED, WITHIN
from polardash.features.debates.stages import debate
from polardash.features.stance.placing import AXIS, OTHERS

_HOW_TIES_RUN = {ACROSS: " (which go mostly to opponents)", WITHIN: " (which keep to one side)"}


def evidence_sentence(study: Study) -> str:
    """Empty where there are no sides."""
    if (found := study.optional(scores)) is None:
        return ""
    names = [source.name for source in found.sources if source.weight]
    only_fills_in = found.text is not None and found.text.basis == OTHERS
    if only_fills_in:
        names.remove("text")
    elif found.uses_words and "text" not in names:
        names.append("text")
    said = f"Sides come from {listing([_source(study, found, name) for name in names])}."
    if found.text and only_fills_in:
        said += f" Their own words place {counted(found.text.placed.sum(), 'more author')}."
    if found.text and found.text.doubtful:
        said += " They are doubtful: words often misplace the examples themselves."
    return said


def rests_on_reposts(study: Study) -> bool:
    """The usual case, which needs no reminder."""
    found = study.optional(scores)
    network = found.source("network") if found else None
    plain = study.settings.relation == "repost" and study.data.opposes is None
    return bool(plain and network and network.weight)


def _source(study: Study, found: Scores, name: str) -> str:
    if name == "text" and found.text:
        start = f"on axis {study.settings.axis}" if found.text.basis == AXIS else "led by examples"
        return f"{SOURCES[name]}, {start}"
    if name != "network":
        return SOURCES[name]
    tested = study.optional(debate)
    kind = tested.pattern.kind if tested else ""
    if kind == SIGNED:
        return "positive and negative ties"
    if not len(study.data.ties(study.settings.relation).post):
        return SOURCES["follows"]
    return RELATIONS[study.settings.relation] + _HOW_TIES_RUN.get(kind, "")


def circular_words_note(study: Study) -> str:
    """For a subtitle, wherever the sides' wording is compared."""
    found = study.optional(scores)
    if found is None or not found.uses_words:
        return ""
    if found.text and found.text.basis == OTHERS:
        placed = counted(found.text.placed.sum(), "author")
        return f"{placed} owe their side to their words, which widens the contrast"
    return "the sides were found with these words, so this describes them and is no evidence"
