"""The words that set the sides apart."""

from urllib.parse import quote_plus

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Rankings
from polardash.charts.labels import label_trace
from polardash.charts.palette import NEUTRAL, POLES, translucent
from polardash.charts.plots import Chart, axis, guide, hover
from polardash.charts.wording import decimal, number
from polardash.core.grids import Column, Paging, grid, ranking, text_column, top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.features.camps.side_names import sides_of
from polardash.features.words.term_counts import (
    KIND,
    SIGNIFICANT_Z,
    contrast_finding,
    distinctive,
    filled_tally,
    posts_per_side,
    term_table,
    word_cell,
    word_link,
)

_PLOTTED_WORDS, _LABELLED_WORDS, _LISTED_WORDS = 700, 80, 10


@panel(
    "What sets the sides apart",
    "The words that each side uses most beyond the other, by the z-score of their log-odds ratio. "
    "Each distinct text counts once, so one viral post cannot make a word distinctive.",
    wide=True,
)
def distinctive_words(study: Study) -> Answer:
    tally, sides = filled_tally(study), sides_of(study)
    chosen = {pole: distinctive(study, pole, _LISTED_WORDS) for pole in POLES}
    listed, z = np.concatenate(list(chosen.values())), np.abs(tally.contrast[1])
    lists = [
        ranking(
            sides,
            pole,
            [word_cell(study, word) for word in tally.spelled(places)],
            z[places],
            z.max(),
            "z = {:.1f}".format,
        )
        for pole, places in chosen.items()
    ]
    return Answer(
        term_table(tally, sides, listed),
        Rankings(lists),
        contrast_finding(study),
        posts_per_side(study),
    )


@panel(
    "Contrast plot",
    "Each dot is one of the commonest or most distinctive words: the further right, the more it "
    "is used; the further from the middle line, the more surely it belongs to one side (the "
    "z-score of the log-odds ratio, after Monroe et al., counting each distinct text once). Grey "
    "words are within chance. Click one for its posts.",
    wide=True,
)
def word_contrast(study: Study) -> Answer:
    tally, sides = filled_tally(study), sides_of(study)
    z, total = tally.contrast[1], tally.distinct_uses.sum(axis=0)
    places = pd.unique(np.r_[top(np.abs(z), _LABELLED_WORDS), top(total, _PLOTTED_WORDS)])
    words, x, y = tally.spelled(places), np.log10(total[places]), z[places]
    lean = np.where(np.abs(y) < SIGNIFICANT_Z, 0, np.sign(y))
    link = word_link(study, "\0")
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": f"More by {sides.phrase(pole)}" if pole else "No clear side",
            "x": x[here].round(3).tolist(),
            "y": y[here].round(2).tolist(),
            "marker": {
                "size": 7,
                "color": translucent(sides.color(pole) if pole else NEUTRAL, 0.55),
            },
            "customdata": [link.replace("%00", quote_plus(words[i])) for i in here],
            **hover(
                [
                    f"{words[i]} (z = {decimal(y[i], 1)})\n{sides.names[0]}: {a:,} "
                    f"uses\n{sides.names[1]}: {b:,} uses"
                    for i, a, b in zip(
                        here.tolist(), *tally.uses[:, places[here]].tolist(), strict=True
                    )
                ]
            ),
        }
        for pole in (*POLES, 0)
        for here in [np.flatnonzero(lean == pole)]
    ]
    first = slice(0, _LABELLED_WORDS)
    scale = (900 / (np.ptp(x) + 0.2), 350 / (np.ptp(y) + 0.1))
    traces.append(label_trace(words[first], x[first], y[first], scale, most=40))
    ticks = [step * 10**power for power in range(9) for step in (1, 3)]
    layout = {
        "xaxis": axis(
            "Uses in distinct texts (log scale)",
            tickvals=np.log10(ticks).tolist(),
            ticktext=[f"{t:,}" for t in ticks],
            showgrid=False,
        ),
        "yaxis": axis(sides.axis("z-score")),
        "shapes": [guide(0, "y")],
    }
    clear = int(np.count_nonzero(np.abs(z) >= SIGNIFICANT_Z))
    finding = f"{number(clear)} of {len(z):,} {KIND.of(study)} lean to one side with z beyond ±2."
    return Answer(
        term_table(tally, sides, places), Chart(traces, layout, 480), finding, posts_per_side(study)
    )


@panel(
    "Words by chi-square",
    "Gentzkow and Shapiro's measure of how unevenly the sides use a word, on all uses, reposts "
    "included. The dot shows the side that uses it at the higher rate.",
)
def word_table(study: Study) -> Answer:
    tally, sides = filled_tally(study), sides_of(study)
    z = tally.contrast[1]
    sortable = {"chi_square": tally.chi_square, "z": z} | dict(
        zip(sides.names, tally.uses, strict=True)
    )
    paging = Paging(study, "words", list(sortable), size=10)
    values = sortable[paging.order[0]]
    places = paging.rows(values)
    page = term_table(tally, sides, places)
    rate = tally.uses[:, places] / tally.uses.sum(axis=1, keepdims=True)
    leaning = dict(zip(page.word, rate[1] - rate[0], strict=True))
    columns = [
        text_column(
            "word",
            "Word",
            lambda w: Cell(w, word_link(study, w), sides.tone(leaning[w]), sides.name(leaning[w])),
        ),
        *(Column(name, name) for name in sides.names),
        Column("chi_square", "χ²", lambda value: decimal(value, 0 if value >= 100 else 1)),
        Column("z", "z", lambda value: decimal(value, 1, signed=True)),
    ]
    drawing = grid(page, columns, paging, len(values))
    return Answer(
        page,
        drawing,
        "",
        posts_per_side(study),
        all_rows=lambda: term_table(tally, sides, paging.ranked(values)),
    )
