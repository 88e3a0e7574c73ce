"""The main axes of difference in the accounts' words, to pick sides from."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Grid, Heading
from polardash.charts.wording import counted, percent
from polardash.core.grids import top
from polardash.core.panel import Answer, panel
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.errors import NothingToSay
from polardash.features.camps.evidence_notes import rests_on_reposts
from polardash.features.stance.stages import PLENTY_OF_WORDS, TextAxes, text_axes
from polardash.features.text.stages import terms, word_kinds
from polardash.features.text.word_kinds import MENTION, STOP

_WORDS, _ACCOUNTS = 9, 3
_MANY_POSTS = 200_000


def _end(study: Study, axes: TextAxes, axis: int, end: int) -> dict[str, object]:
    score = axes.splits.scores[:, axes.offered[axis]] * (2 * end - 1)
    words = axes.words[axis, end]
    words = words[words >= 0]
    words = words[~np.isin(study.get(word_kinds).kind[words], (STOP, MENTION))]
    shown = [word for word in study.get(terms).words.take(words).to_pylist() if word != HIDDEN]
    # The accounts that a reader is likeliest to know: the most prolific of those far out.
    far_out = score >= np.quantile(score[score > 0], 0.7)
    typical = top(np.where(far_out, axes.sizes, np.nan), min(_ACCOUNTS, int(far_out.sum())))
    return {
        "axis": axis + 1,
        "end": "AB"[end],
        "share": np.mean(score > 0),
        "words": ", ".join(shown[:_WORDS]),
        "accounts": ", ".join(study.data.names(axes.accounts[typical])),
    }


@panel(
    "The main axes of difference",
    "Each axis parts the accounts in two by the words, hashtags and mentions that they use, the "
    "cleanest parting first. An axis may be one of opinion, but as often it is one of subject, "
    "language or style: only its words and accounts can tell you. Using an axis makes its two ends "
    "the sides on every page.",
    wide=True,
    obeys_filter=False,
)
def axes_of_difference(study: Study) -> Answer:
    asked = study.settings.sides_from == "text" or study.settings.axis
    if len(study.data.posts) > _MANY_POSTS and not asked and rests_on_reposts(study):
        raise NothingToSay(
            "Reposts give the sides of this large data set. To see the axes all the same, choose "
            "“Text alone” under Method."
        )
    axes = study.get(text_axes)
    ends = [_end(study, axes, axis, end) for axis in range(len(axes.offered)) for end in (0, 1)]
    table, rows = pd.DataFrame(ends), []
    for axis, end, share, words, accounts in table.itertuples(index=False):
        chosen = axis == study.settings.axis
        link = study.selection.link(axis=0 if chosen else axis)
        choose = Cell("Stop using" if chosen else f"Use axis {axis}", link)
        first = choose if end == "A" else Cell("")
        rows.append([first, Cell(percent(share)), Cell(words), Cell(accounts)])
    headings = [Heading(text) for text in ("Axis", "Accounts", "Their words", "Such as")]
    finding = "Pick an axis whose two ends disagree, not one that parts subjects or styles."
    if np.median(axes.sizes) < PLENTY_OF_WORDS / 3:
        finding = (
            "Most accounts here wrote only a post or two, so the axes tend to part subjects, not "
            "opinions. Hashtags that only one side uses make a better start."
        )
    basis = f"{counted(len(axes.accounts), 'account')} that wrote a sentence or more"
    return Answer(table, Grid(headings, rows, wraps=True), finding, basis)
