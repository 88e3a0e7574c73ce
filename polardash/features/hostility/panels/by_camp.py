"""How each camp addresses its own members, and the others."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Grid, Heading, Tile, Tiles
from polardash.charts.intervals import Series, dot_rows, with_interval
from polardash.charts.wording import DASH, counted, percent
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.camp_counts import camp_noun
from polardash.features.camps.camp_names import camps_of
from polardash.features.hostility.gaps import LESS, MORE, camp_gaps, camp_shares, gap_sentence
from polardash.features.hostility.hostile_counts import (
    WAY,
    adjective,
    basis,
    exchanges,
    hostile_shares,
    measured,
    posts_link,
    written_posts,
)

_NO_CAMPS = "No camps were found, so how they address each other cannot be compared."
_TOO_FEW = "Too few accounts address both their own and another camp to compare the two."


@panel(
    "How the camps address each other",
    "Separate camps need not be opposed. This compares each camp's replies, quotes and mentions to "
    "other camps with those to its own. Lines are 95% intervals that treat an account's posts as "
    "one observation. A word list hears tone: it misses irony, and takes bad news for ill will. A "
    "toxicity model, or a column of your own, can be chosen in Settings on the Data page; the "
    "model reacts to words for groups of people, too. Click a dot to read its posts.",
    wide=True,
)
def hostility_gap(study: Study) -> Answer:
    study = measured(study)
    if not (finding := gap_sentence(study)):
        return _overall(study)
    gaps, found, camps = camp_gaps(study), camp_shares(study), camps_of(study)
    numbers = np.array([gap.camp.number for gap in gaps])
    names, colors = [gap.camp.name for gap in gaps], [gap.camp.color for gap in gaps]
    own = f"To its own {camp_noun(study)}"
    others = "To the other side" if camps.count == 2 else "To other camps"
    table, series = pd.DataFrame({"camp": names}), []
    for crossing, (key, name) in enumerate({"own": own, "others": others}.items()):
        rows = 2 * (numbers - 1) + crossing
        values = found.share[rows], found.low[rows], found.high[rows]
        table[[f"to_{key}", f"to_{key}_low", f"to_{key}_high"]] = np.column_stack(values)
        table[f"posts_to_{key}"] = found.items[rows]
        links = [posts_link(study, camp=int(camp), addressed=key) for camp in numbers]
        series.append(Series(name, *values, links, colors, hollow=not crossing))
    table["gap"] = table.to_others - table.to_own
    table[["gap_low", "gap_high", "result"]] = [(gap.low, gap.high, gap.result) for gap in gaps]
    chart = dot_rows(names, series, f"Share of posts that are {adjective(study)}")
    pairs = exchanges(study)
    counted_posts = basis(study, pairs.post[pairs.between_camps], "that address a camp")
    notable = any(gap.result in (MORE, LESS) for gap in gaps)
    return Answer(table, chart, finding, counted_posts, (WAY,), notable=notable)


def _overall(study: Study) -> Answer:
    """What can be said when camps cannot be compared."""
    posts, word = written_posts(study), adjective(study)
    found = hostile_shares(study, posts, np.zeros(len(posts), int), 1)
    share, low, high = found.share[0], found.low[0], found.high[0]
    if np.isnan(share):
        raise Unavailable("Too few accounts wrote these posts to measure their hostility.")
    table = pd.DataFrame({"share": [share], "low": low, "high": high, "posts": len(posts)})
    interval = f"95% interval: {percent(low)} to {percent(high)}"
    tiles = Tiles([Tile(percent(share), f"{word.capitalize()} posts", interval, posts_link(study))])
    has_camps = camps_of(study).count > 0
    finding = f"{percent(share)} of posts are {word}. {_TOO_FEW if has_camps else _NO_CAMPS}"
    controls = (WAY,) if has_camps else ()
    return Answer(table, tiles, finding, basis(study, posts), controls, notable=False)


@panel(
    "From camp to camp",
    "Each row is the camp that writes, and each column the camp that it addresses. A cell needs "
    "ten writing accounts. Click it to read its posts.",
    wide=True,
)
def hostility_matrix(study: Study) -> Answer:
    study = measured(study)
    pairs, camps, word = exchanges(study), camps_of(study), adjective(study)
    if not (count := camps.count):
        raise Unavailable(_NO_CAMPS)
    cell = np.where(
        pairs.between_camps, (pairs.source_camp - 1) * count + pairs.target_camp - 1, -1
    )
    found = hostile_shares(study, pairs.post, cell, count**2)
    if np.isnan(found.share).all():
        raise Unavailable(_TOO_FEW)
    names, largest = camps.names[1:], max(np.nanmax(found.share), 0.01)
    table = pd.DataFrame(
        {"from": np.repeat(names, count), "to": np.tile(names, count), "share": found.share}
        | {"low": found.low, "high": found.high, "posts": found.items}
    )

    def shown(source: int, target: int) -> Cell:
        one = table.iloc[source * count + target]
        if np.isnan(one.share):
            return Cell(DASH, note=f"Too few: {counted(one.posts, 'post')}")
        link = posts_link(study, camp=source + 1, addressed=target + 1)
        return Cell(with_interval(one.share, one.low, one.high), link, shade=one.share / largest)

    rows = [
        [Cell(name, tone=camps.tones[row + 1]), *(shown(row, column) for column in range(count))]
        for row, name in enumerate(names)
    ]
    grid = Grid([Heading("From"), *(Heading(f"To {name}", numeric=True) for name in names)], rows)
    least, most = (
        f"{percent(one.share)} ({one['from']} to {one['to']})"
        for _, one in table.loc[[table.share.idxmin(), table.share.idxmax()]].iterrows()
    )
    finding = f"The share of {word} posts runs from {least} to {most}."
    if table.share.count() == 1:
        finding = f"Only one share of {word} posts can be told: {most}."
    counted_posts = basis(study, pairs.post[pairs.between_camps], "that address a camp")
    return Answer(table, grid, finding, counted_posts, (WAY,))
