"""The words that set groups apart."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Rankings
from polardash.charts.labels import label_trace
from polardash.charts.palette import COLORS, NEUTRAL, translucent
from polardash.charts.plots import Chart, axis, guide, hover
from polardash.charts.wording import counted, decimal, number
from polardash.core.grids import Column, Paging, grid, text_column, top
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import NothingToSay, Unavailable
from polardash.features.words.groups import Group
from polardash.features.words.sentences import (
    ANY_WORD,
    contrast_finding,
    for_word,
    posts_per_group,
    word_cell,
    word_link,
)
from polardash.features.words.term_counts import (
    Tally,
    as_tien_did,
    noun_of,
    tally_of,
    term_table,
)

_PLOTTED_WORDS, _LABELLED_WORDS, _LISTED_WORDS = 700, 80, 10
_NO_GROUPS = (
    "A contrast needs two groups with posts. On the Words page, compare communities, or a "
    "filter's posts with the rest."
)


def _compared(study: Study) -> Tally:
    if not (tally := tally_of(study)).compares:
        raise Unavailable(_NO_GROUPS)
    return tally


@panel(
    "What sets them apart",
    "The words and phrases that each group most clearly uses more than the others. Copies of a "
    "text count once, no single account can carry a word, and at most one in a hundred is "
    "expected to be chance.",
    wide=True,
)
def distinctive_words(study: Study) -> Answer:
    if not (tally := tally_of(study)).compares:
        raise NothingToSay(_NO_GROUPS)
    chosen = [(row, group, tally.distinctive(row, _LISTED_WORDS)) for row, group in tally.shown]
    listed, z = np.concatenate([places for *_, places in chosen]), tally.contrast.strength
    largest = z[:, listed].max(initial=1)
    lists = []
    for row, group, places in chosen:
        bars = [
            Cell(counted(uses, "use"), bar=value / largest, bar_tone=group.tone, value=value)
            for uses, value in zip(tally.uses[row, places], z[row, places], strict=True)
        ]
        words = [word_cell(study, word, group) for word in tally.spelled(places)]
        if words:
            lists.append((Cell(group.name, tone=group.tone), list(zip(words, bars, strict=True))))
    basis = f"{posts_per_group(study, tally.groups)} · bars show how distinctive"
    table, finding = term_table(tally, listed), contrast_finding(study)
    return Answer(table, Rankings(lists), finding, basis, notable=tally.differs)


@panel(
    "Every word, by use and leaning",
    "Each dot is one of the commonest or most distinctive words: the further right, the more it "
    "is used; the further from the middle line, the more surely it is one group's own. Grey words "
    "are within chance, allowing for how many were tested. Click one for its posts.",
    wide=True,
)
def word_contrast(study: Study) -> Answer:
    tally = _compared(study)
    found, total = tally.contrast, tally.uses.sum(axis=0)
    controls: tuple[Choice, ...]
    below: Group | None
    if len(tally.groups) == 2:
        controls, own = (), 1
        below, holds_below = tally.groups[0], found.holds[0]
    else:
        whose = Choice("whose", "Group", {str(row + 1): g.name for row, g in tally.shown}, False)
        controls, own = (whose,), int(whose.of(study)) - 1
        below, holds_below = None, np.zeros(len(total), bool)
    above, z = tally.groups[own], found.z[own]
    labelled = top(np.abs(z), _LABELLED_WORDS)
    places = np.r_[labelled, np.setdiff1d(top(total, _PLOTTED_WORDS), labelled)]
    words, x, y = tally.spelled(places), np.log10(total[places]), z[places]
    link, mine = word_link(study, ANY_WORD), tally.uses[own, places]
    others = below.name if below else "The others"
    kinds = [
        (above, found.holds[own]),
        (below, holds_below),
        (None, ~(found.holds[own] | holds_below)),
    ]
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": f"More by {group.phrase}" if group else "No clear leaning",
            "x": x[here].round(3).tolist(),
            "y": y[here].round(2).tolist(),
            "marker": {
                "size": 7,
                "color": translucent(COLORS[group.tone] if group else NEUTRAL, 0.55),
            },
            "customdata": [for_word(link, words[i]) for i in here],
            **hover(
                [
                    f"{words[i]} (z = {decimal(y[i], 1)})\n{above.name}: {mine[i]:,} uses\n"
                    f"{others}: {total[places[i]] - mine[i]:,} uses"
                    for i in here.tolist()
                ]
            ),
        }
        for group, mask in kinds
        if len(here := np.flatnonzero(mask[places]))
    ]
    first = slice(0, len(labelled))
    scale = (900 / (np.ptp(x) + 0.2), 350 / (np.ptp(y) + 0.1))
    traces.append(label_trace(words[first], x[first], y[first], scale, most=40))
    ticks = [step * 10**power for power in range(9) for step in (1, 3)]
    layout = {
        "xaxis": axis(
            "Uses (log scale)",
            tickvals=np.log10(ticks).tolist(),
            ticktext=[f"{t:,}" for t in ticks],
            showgrid=False,
        ),
        "yaxis": axis(f"← {others}   ·   z-score   ·   {above.name} →"),
        "shapes": [guide(0, "y")],
    }
    finding = ""
    if clear := int(np.sum(found.holds[own] | holds_below)):
        whom = "one of the two" if below else above.phrase
        finding = f"{number(clear)} of {len(z):,} {noun_of(study)} lean to {whom} beyond chance."
    basis = posts_per_group(study, tally.groups)
    return Answer(term_table(tally, places), Chart(traces, layout, 480), finding, basis, controls)


@panel(
    "Word counts",
    "Single words in all posts, reposts included, as Tien et al. counted them. χ² is Gentzkow and "
    "Shapiro's measure of how unevenly two groups use a word; one viral post can raise it, but "
    "not z. A dot marks the words that lean to a group beyond chance.",
    wide=True,
)
def word_table(study: Study) -> Answer:
    study = as_tien_did(study)
    tally = tally_of(study)
    sortable = {group.name: tally.uses[row] for row, group in tally.shown}
    columns = [Column(name, name) for name in sortable]
    if tally.compares:
        two = len(tally.groups) == len(tally.shown) == 2
        sortable = {"z": tally.contrast.z[1] if two else tally.contrast.z.max(axis=0)} | sortable
        columns.append(Column("z", "z", lambda value: decimal(value, 1, signed=True)))
        if two:
            sortable = {"chi_square": tally.chi_square} | sortable
            columns.insert(
                -1, Column("chi_square", "χ²", lambda v: decimal(v, 0 if v >= 100 else 1))
            )
    paging = Paging(study, "words", list(sortable), size=10)
    values = sortable[paging.order[0]]
    page = term_table(tally, paging.rows(values))
    tones = {group.name: group.tone for group in tally.groups}
    leaning = dict(
        zip(
            page.word,
            page.get("distinctive_of", pd.Series("", page.index)).fillna(""),
            strict=True,
        )
    )

    def cell(word: str) -> Cell:
        return Cell(word, word_link(study, word), tones.get(leaning[word], ""), leaning[word])

    drawing = grid(page, [text_column("word", "Word", cell), *columns], paging, len(values))
    basis = posts_per_group(study, tally.groups)
    return Answer(
        page, drawing, "", basis, all_rows=lambda: term_table(tally, paging.ranked(values))
    )
