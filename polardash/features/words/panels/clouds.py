"""About what: each side's words and hashtags."""

import numpy as np
import pandas as pd

from polardash.charts import cloud, wording
from polardash.charts.drawings import Cell, Clouds, Mark, Rankings, Tile, Tiles
from polardash.charts.palette import POLES
from polardash.charts.wording import counted, number, percent
from polardash.core.grids import ranking, top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.side_names import sides_of
from polardash.features.words.term_counts import (
    CASE,
    KIND,
    SIZE,
    contrast_finding,
    count_terms,
    posts_per_side,
    side_counts,
    tally_of,
    term_table,
    word_cell,
    word_link,
)

_CLOUD_WORDS, _LISTED_HASHTAGS = 60, 12


@panel(
    "Each side's words",
    "Larger words are more distinctive of the side, or are used more often, reposts included. Stop "
    "words, numbers and links are left out. Click a word for the posts behind it, or type a "
    "keyword in the filter bar to see the words that go with it.",
    wide=True,
)
def word_clouds(study: Study) -> Answer:
    tally, sides, by_contrast = tally_of(study), sides_of(study), SIZE.of(study) == "contrast"
    two_sided = bool(len(tally.words) and tally.uses.sum(axis=1).all())
    clouds, shown = [], [np.zeros(0, int)]
    for pole, uses in zip(POLES, tally.uses, strict=True):
        weights = tally.contrast[1] * pole if by_contrast and two_sided else uses
        places = top(weights, _CLOUD_WORDS)
        if not len(places := places[weights[places] > 0]):
            continue
        words, tone = tally.spelled(places), sides.tone(pole)
        marks = [
            Mark(
                words[i],
                x,
                y,
                size,
                tone,
                word_link(study, words[i]),
                f"{words[i]}: {counted(uses[places[i]], 'use')}",
                width,
            )
            for i, x, y, size, width in cloud.place(words, weights[places])
        ]
        clouds.append((Cell(sides.name(pole), tone=tone), marks))
        shown.append(places)
    if two_sided:
        finding = contrast_finding(study)
    elif clouds:
        finding = (
            f"These posts say {wording.quoted([mark.label for mark in clouds[0][1][:3]])} most."
        )
    else:
        finding = f"The selected posts by accounts with a side have no {KIND.of(study)}."
    return Answer(
        term_table(tally, sides, pd.unique(np.concatenate(shown))),
        Clouds(clouds, cloud.WIDTH, cloud.HEIGHT),
        finding,
        posts_per_side(study),
        (KIND, SIZE, CASE),
        lambda: term_table(tally, sides, top(tally.uses.sum(axis=0), len(tally.words))),
    )


@panel("Each side's hashtags", "The most used hashtags, reposts included. Click one for its posts.")
def top_hashtags(study: Study) -> Answer:
    tagged = study.view(study.selection.change({KIND.name: "hashtags"}))
    tally, sides = count_terms(side_counts(study), tagged), sides_of(study)
    if not len(tally.words):
        raise Unavailable("The selected posts by accounts with a side have no hashtags.")
    chosen = {
        pole: top(uses, min(_LISTED_HASHTAGS, int(np.count_nonzero(uses))))
        for pole, uses in zip(POLES, tally.uses, strict=True)
    }
    lists = [
        ranking(
            sides,
            pole,
            [word_cell(study, tag) for tag in tally.spelled(places)],
            uses[places],
            tally.uses.max(),
            number,
        )
        for (pole, places), uses in zip(chosen.items(), tally.uses, strict=True)
        if len(places)
    ]
    table = term_table(tally, sides, pd.unique(np.concatenate(list(chosen.values()))))
    return Answer(table, Rankings(lists), "", posts_per_side(study))


@panel(
    "Share of unique text",
    "A side's distinct texts as a share of its posts. A low share means that it mostly passes on "
    "what others wrote. Tien et al. found 38% on the Left and 24% on the Right.",
    wide=True,
)
def unique_text(study: Study) -> Answer:
    counts, sides = side_counts(study), sides_of(study)
    table = pd.DataFrame(
        {"side": sides.names, "posts": counts.posts, "distinct_texts": counts.distinct_texts}
    )
    table = table[table.posts > 0].assign(share=lambda rows: rows.distinct_texts / rows.posts)
    if table.empty:
        raise Unavailable("No account with a side wrote any of the selected posts.")
    pole = dict(zip(sides.names, POLES, strict=True))
    tiles = [
        Tile(
            percent(row.share),
            row.side,
            f"{counted(row.distinct_texts, 'text')} in {counted(row.posts, 'post')}",
            tone=sides.tone(pole[row.side]),
        )
        for row in table.itertuples()
    ]
    shares = [
        f"{percent(row.share)} of posts on {sides.phrase(pole[row.side])}"
        for row in table.itertuples()
    ]
    return Answer(table, Tiles(tiles), f"Distinct texts make up {wording.listing(shares)}.", "")
