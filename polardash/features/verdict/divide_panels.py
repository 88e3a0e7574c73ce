"""What is the divide, and what is the verdict within each of its parts?"""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell
from polardash.charts.wording import listing, percent, sentence
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import NothingToSay
from polardash.features.camps.camp_names import camps_of, in_words
from polardash.features.camps.camp_stages import account_camps
from polardash.features.verdict.causes import explains_from
from polardash.features.verdict.current import current_verdict
from polardash.features.verdict.methods.judgement import OPPOSED, POLARIZED
from polardash.features.verdict.sentences import (
    CHECKS,
    headline,
    part_language,
    separation,
    what_was_checked,
)
from polardash.features.verdict.stages import part_verdicts, whole_verdict

_SHOW = Choice("divide", "Show", {"parts": "Verdict in each part", "checks": "What parts them"})
_LACKING = {
    "language": "Not checked: too little text",
    "venue": "Not checked: no venues",
    "thread": "Not checked: no threads",
    "period": "Not checked: too few times",
    "subject": "Not checked: too little text",
}


@panel(
    "What the divide is",
    "Groups also keep apart when they write in different languages, post in different places or "
    "threads, are active at different times, or talk about different things. Each bar shows how "
    "far one of these keeps two camps apart, for the two that it parts most: 0% if they share it "
    "fully, and 100% if they share nothing. From 50%, or 70% for subject, it explains the divide, "
    "and each part gets a verdict of its own.",
    obeys_filter=False,
)
def what_divides(study: Study) -> Answer:
    causes = current_verdict(study).causes
    if current_verdict(study).verdict.reason in OPPOSED:
        raise NothingToSay("The two sides meet and argue, so nothing else keeps them apart.")
    if not len(causes.part):
        raise NothingToSay("No divide was found, so there is none to explain.")
    has_parts = bool(causes.cause) and not current_verdict(study).own
    if has_parts and _SHOW.of(study) == "parts":
        return _parts(study)
    rows = []
    for name, title in CHECKS.items():
        if name in causes.checked:
            apart = causes.checked[name]
            rows.append((title, apart, "Yes" if apart >= explains_from(name) else "No"))
        elif name in _LACKING:
            rows.append((title, np.nan, _LACKING[name]))
    table = pd.DataFrame(rows, columns=["check", "apart", "explains"])
    columns = [
        text_column("check", "Check", sentence),
        Column("apart", "Apart", lambda share: Cell(percent(share), bar=share)),
        text_column("explains", "Explains the divide"),
    ]
    finding = headline(study) if causes.cause else what_was_checked(causes)
    return Answer(table, grid(table, columns), finding, "", (_SHOW,) if has_parts else ())


def part_names(study: Study) -> list[str]:
    """Each part by its language if that is what parts them, and else by its camps."""
    causes, camps = study.get(whole_verdict).causes, np.array(camps_of(study).names[1:])
    parts = range(causes.part.max() + 1)
    languages = [part_language(causes, part) for part in parts]
    if causes.cause == "language" and all(languages) and len(set(languages)) == len(languages):
        return languages
    return [listing(camps[causes.part == part].tolist()) for part in parts]


def _parts(study: Study) -> Answer:
    """Each part is searched and tested on the ties among its own accounts."""
    verdicts, names = study.get(part_verdicts), part_names(study)
    part, sizes = study.get(whole_verdict).causes.part, np.bincount(study.get(account_camps).camp)
    table = pd.DataFrame(
        {
            "part": names,
            "accounts": np.bincount(part, sizes[1:]).astype(int),
            "verdict": [one.verdict for one in verdicts],
            "polarization": [one.polarization for one in verdicts],
            "camps": [one.camps for one in verdicts],
        }
    )
    links = {
        name: study.selection.link("controversy", camp=(np.flatnonzero(part == n) + 1).tolist())
        for n, name in enumerate(names)
    }
    columns = [
        text_column("part", "Part", lambda name: Cell(name, links[name])),
        Column("accounts", "Accounts"),
        text_column("verdict", "Verdict", sentence),
        Column("polarization", "Camp separation", separation),
    ]
    polarized = table.part[table.verdict == POLARIZED].tolist()
    finding = f"None of the {in_words(len(names))} parts is shown to be polarized on its own."
    if polarized:
        finding = f"Polarized on its own: {listing(polarized)}."
    return Answer(table, grid(table, columns), finding, "click a part to open it", (_SHOW,))
