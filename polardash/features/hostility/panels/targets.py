"""Who receives the most hostility."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell
from polardash.charts.intervals import with_interval
from polardash.charts.wording import DASH, counted, number, percent
from polardash.core.grids import Column, Paging, grid, top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.accounts import account_column
from polardash.features.hostility.hostile_counts import (
    adjective,
    basis,
    exchanges,
    hostile_shares,
    measured,
    posts_link,
)
from polardash.features.hostility.stages import post_hostility

_LISTED = 200


@panel(
    "Who receives most",
    "The accounts that are replied to, quoted or mentioned in the most such posts. A post may name "
    "one account and be angry at another. The share, with its 95% interval, needs ten writing "
    "accounts. Click a number to read its posts.",
    wide=True,
)
def hostility_targets(study: Study) -> Answer:
    study = measured(study)
    data, pairs, word = study.data, exchanges(study), adjective(study)
    if not len(pairs.post):
        raise Unavailable("None of these posts replies to, quotes or mentions another account.")
    checks = study.get(post_hostility).checks(data, pairs.post)
    expected = np.where(checks.chance > 0, checks.answer, checks.predicted)
    received = np.bincount(pairs.target, expected, data.account_count)
    rows = top(received, min(_LISTED, int(np.count_nonzero(received >= 0.5))))
    if not len(rows):
        raise Unavailable(f"No {word} post here addresses an account.")
    place = np.full(data.account_count, -1)
    place[rows] = np.arange(len(rows))
    found = hostile_shares(study, pairs.post, place[pairs.target], len(rows))
    with np.errstate(invalid="ignore"):
        crossing, placed = (
            np.bincount(pairs.target, expected * mask, data.account_count)[rows]
            for mask in (pairs.between_camps & pairs.crossing, pairs.between_camps)
        )
        from_others = crossing / placed
    table = pd.DataFrame(
        {
            "account": data.names(rows),
            "hostile": np.where(np.isnan(found.share), received[rows], found.share * found.items),
            "posts": found.items,
            "share": found.share,
            "low": found.low,
            "high": found.high,
            "from_other_camps": from_others,
        }
    ).round({"hostile": 0})
    paging = Paging(study, "targets", ("hostile", "share", "posts"), size=8)
    values = table[paging.order[0]].to_numpy()
    shown = table.iloc[paging.rows(values)]

    def hostile(row: int) -> Cell:
        return Cell(number(table.hostile[row]), posts_link(study, account=table.account[row]))

    def share(row: int) -> str:
        values = found.share[row], found.low[row], found.high[row]
        return DASH if np.isnan(values[0]) else with_interval(*values)

    columns = [
        account_column(study),
        Column("hostile", f"{word.capitalize()} posts", hostile),
        Column("posts", "All posts to it"),
        Column("share", f"Share {word}", share),
    ]
    if pairs.between_camps.any():
        explained = f"Of the {word} posts by accounts that have a camp"
        columns.append(Column("from_other_camps", "From other camps", percent, help=explained))
    # These two cells draw on several columns, so they are given the row's number.
    drawing = grid(
        shown.assign(hostile=shown.index, share=shown.index), columns, paging, len(table)
    )
    first = table.loc[table.hostile.idxmax()]
    about = "" if checks.chance.all() else "about "
    leaders = int(np.count_nonzero(table.hostile == first.hostile))
    finding = (
        f"{first.account} receives the most {word} posts: {about}{number(first.hostile)} of the "
        f"{number(first.posts)} that address it."
    )
    if leaders > 1:
        finding = f"No account receives more than {about}{counted(first.hostile, f'{word} post')}."
    counted_posts = basis(study, pairs.post, "that address an account")
    return Answer(table.iloc[paging.ranked(values)], drawing, finding, counted_posts)
