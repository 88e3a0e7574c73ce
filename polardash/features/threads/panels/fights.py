"""Which threads are fought over, and by whom."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell
from polardash.charts.palette import COLORS
from polardash.charts.plots import Chart, axis, hover, plain
from polardash.charts.wording import counted, number, percent
from polardash.core.grids import Column, Paging, grid, text_column, top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.accounts import account_column
from polardash.features.camps.camp_counts import camp_of
from polardash.features.camps.camp_names import camps_of
from polardash.features.camps.camp_stages import account_camps
from polardash.features.threads.counts import (
    ThreadCounts,
    crossing_replies,
    exchange_link,
    most_fought,
    thread_counts,
    thread_title,
)

_BARS = 10


def _table(study: Study, counts: ThreadCounts, rows: np.ndarray) -> pd.DataFrame:
    camps = camps_of(study)
    columns = {
        "thread": counts.thread[rows] + 1,
        "title": [thread_title(study, thread) for thread in counts.thread[rows]],
        "posts": counts.posts[rows].sum(axis=1),
        "accounts": counts.accounts[rows],
    }
    if camps.count:
        columns |= {f"posts: {camps.names[n]}": counts.posts[rows, n] for n in _numbers(counts)}
        columns |= {"crossing": counts.crossing[rows], "fought over": counts.fought_over[rows]}
    return pd.DataFrame(columns)


def _numbers(counts: ThreadCounts) -> range:
    return range(1, counts.posts.shape[1])


def _finding(study: Study, counts: ThreadCounts) -> str:
    threads, fought = len(counts.thread), int(counts.fought_over.sum())
    if not camps_of(study).count:
        return (
            f"The busiest of {counted(threads, 'thread')} has "
            f"{counted(counts.posts.sum(axis=1).max(), 'post')}. Without sides, it cannot be told "
            "which are fought over."
        )
    if not fought:
        return f"In none of {counted(threads, 'thread')} do the sides answer each other much."
    fiercest = (
        f"In the fiercest, the sides answer each other {number(counts.crossing.max())} times."
    )
    if fought == threads > 1:
        return f"All {number(threads)} threads are fought over. {fiercest}"
    return (
        f"{number(fought)} of {counted(threads, 'thread')} {'is' if fought == 1 else 'are'} fought "
        f"over. {fiercest}"
    )


@panel(
    "The threads most fought over",
    "A thread is fought over if at least three of its replies, and a quarter of those between "
    "accounts with a side, go to another side. Threads are ranked by the number of such replies, "
    "and each bar counts a thread's posts by the side of their authors. Click one to read it.",
    wide=True,
)
def contested_threads(study: Study) -> Answer:
    counts, camps = thread_counts(study), camps_of(study)
    rows = top(most_fought(counts), _BARS)
    links = [exchange_link(study, thread) for thread in counts.thread[rows]]
    names = [camps.names[0] or ("No side" if camps.count else "Posts"), *camps.names[1:]]
    titles = [thread_title(study, thread) for thread in counts.thread[rows]]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": names[n],
            "x": counts.posts[rows, n].tolist(),
            "y": list(range(len(rows))),
            "width": 0.36,
            "marker": {"color": COLORS[camps.tones[n] if camps.count else "measure"]},
            "customdata": links,
            **hover([f"{names[n]}: {counted(posts, 'post')}" for posts in counts.posts[rows, n]]),
        }
        for n in (*_numbers(counts), 0)
        if counts.posts[rows, n].any()
    ]

    def chart(letters: int) -> Chart:
        labels = [
            {"text": plain(thread_title(study, thread, letters)), "x": 0, "y": place - 0.21}
            | {"xanchor": "left", "yanchor": "bottom", "showarrow": False, "borderpad": 0}
            for place, thread in enumerate(counts.thread[rows])
        ]
        layout = {
            "barmode": "stack",
            "showlegend": bool(camps.count),
            "xaxis": axis("Posts"),
            "yaxis": axis(visible=False, range=[len(titles) - 0.5, -0.8]),
            "annotations": labels,
        }
        return Chart(traces, layout, 90 + 46 * len(rows))

    wide = chart(110)
    drawing = Chart(wide.traces, wide.layout, wide.height, on_a_phone=chart(46))
    basis = f"{counted(counts.posts.sum(), 'post')} in {counted(len(counts.thread), 'thread')}"
    return Answer(
        _table(study, counts, rows),
        drawing,
        _finding(study, counts),
        basis,
        notable=bool(counts.fought_over.any()),
    )


@panel(
    "All threads",
    "Each thread under its name or its first words. Replies across are those from an account of "
    "one side to an account of another.",
    wide=True,
)
def thread_list(study: Study) -> Answer:
    counts, sided = thread_counts(study), bool(camps_of(study).count)
    keys = {"crossing": most_fought(counts)} if sided else {}
    keys |= {"posts": counts.posts.sum(axis=1), "accounts": counts.accounts}
    paging = Paging(study, "threads", list(keys))
    values = keys[paging.order[0]]
    table = _table(study, counts, paging.rows(values))
    columns = [
        text_column(
            "thread",
            "Thread",
            lambda n: Cell(thread_title(study, n - 1), exchange_link(study, n - 1)),
        ),
        Column("posts", "Posts"),
        Column("accounts", "Accounts"),
        *([Column("crossing", "Replies across")] if sided else []),
    ]
    return Answer(
        table,
        grid(table, columns, paging, len(values)),
        f"The median thread has {counted(int(np.median(keys['posts'])), 'post')}.",
        counted(len(values), "thread"),
        all_rows=lambda: _table(study, counts, paging.ranked(values)),
    )


@panel(
    "Who takes on whom",
    "The pairs of accounts on different sides that reply to each other most. The number of replies "
    "opens their exchange.",
    wide=True,
)
def opponents(study: Study) -> Answer:
    ties, camp = crossing_replies(study), camp_of(study)
    study.get(account_camps)
    if not len(ties.post):
        raise Unavailable("No selected reply goes from one side to another.")
    forward = camp[ties.source] < camp[ties.target]
    first = np.where(forward, ties.source, ties.target).astype(np.int64)
    key = first * len(camp) + np.where(forward, ties.target, ties.source)
    pairs, pair, replies = np.unique(key, return_inverse=True, return_counts=True)
    sent, paging = np.bincount(pair, forward).astype(int), Paging(study, "opponents", size=8)

    def table(rows: np.ndarray) -> pd.DataFrame:
        one, other = map(study.data.names, np.divmod(pairs[rows], len(camp)))
        counts = {"replies": replies[rows], "sent": sent[rows], "received": (replies - sent)[rows]}
        return pd.DataFrame({"account": one, "opponent": other} | counts)

    shown = table(paging.rows(replies))
    name = account_column(study).show
    columns = [
        text_column("account", "Account", name),
        text_column("opponent", "Opponent", name),
        Column(
            "pair",
            "Replies",
            lambda row: Cell(number(row[2]), exchange_link(study, pair=row[:2])),
        ),
        Column("sent", "By the account"),
        Column("received", "By the opponent"),
    ]
    linked = shown.assign(pair=list(zip(shown.account, shown.opponent, shown.replies, strict=True)))
    busiest = min(10, len(pairs))
    share = np.sort(replies)[-busiest:].sum() / replies.sum()
    finding = f"{counted(len(pairs), 'pair')} of accounts meet across the sides."
    if len(pairs) > busiest:
        finding += f" The ten busiest write {percent(share)} of the replies that cross."
    return Answer(
        shown,
        grid(linked, columns, paging, len(pairs)),
        finding,
        counted(len(ties.post), "reply across the sides", "replies across the sides"),
        all_rows=lambda: table(paging.ranked(replies)),
    )
