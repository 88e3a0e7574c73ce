"""What did a group push, and in which words?"""

import re
from collections import Counter

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Post, PostList
from polardash.charts.wording import counted, number, percent, sentence, shortened
from polardash.core.dataset import NONE
from polardash.core.dates import spell
from polardash.core.grids import Column, Paging, grid, text_column
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.accounts import account_cell
from polardash.features.coordination import evidence, wording
from polardash.features.coordination.chosen_groups import Chosen, chosen_group, group_link
from polardash.features.coordination.methods.actions import LINKS, REPLIES, REPOSTS, RING, TEXTS

_DEEDS = {
    REPOSTS: "reposted this post",
    LINKS: "shared this link",
    REPLIES: "replied to one post",
    TEXTS: "published this wording",
    RING: "reposted this member",
}
_MOST_CHOICES, _LONGEST_SHOWN = 30, 600


@panel(
    "The posts, side by side",
    "The members' posts in one shared action, in order of time. Where they wrote them, the words "
    "that most have in common are highlighted. One app behind all of a group's posts often points "
    "to a scheduling tool, a feed or a share button.",
    wide=True,
    keeps_everyone=True,
)
def group_posts(study: Study) -> Answer:
    group = chosen_group(study)
    if study.mask:
        raise Unavailable(
            "Accounts are pseudonymous, so posts are left out: their words would find them."
        )
    every, actions = group.study, evidence.actions_of(group.study, group.shared)
    choice = _action_choice(study, group, actions)
    action = actions[actions.action == int(choice.of(study))].iloc[0]
    posts = group.shared.post[group.shared.action == action.action].to_numpy()
    paging = Paging(study, "shared", size=6)
    rows = posts[paging.rows(-np.arange(len(posts)))]
    page = _post_table(every, rows)
    common = _common_words(page.text) if action.kind in (TEXTS, LINKS, REPLIES) else set()
    cards = [
        Post(
            account_cell(every, author),
            "" if pd.isna(row["time"]) else spell(row["time"].to_pydatetime()),
            _highlighted(shortened(row["text"], _LONGEST_SHOWN), common)
            if row["text"]
            else ["(No text in the data)"],
            f"Sent with {row['app']}" if pd.notna(row.get("app")) else "",
        )
        for author, row in zip(every.data.posts.author[rows], page.to_dict("records"), strict=True)
    ]
    timeless = np.isnan(action.seconds) or action.kind == RING
    within = "" if timeless else f" within {wording.duration(action.seconds)}"
    finding = f"{counted(action.members, 'member')} {_DEEDS[int(action.kind)]}{within}."
    if (app := evidence.main_app(every, group.number)) and app.share > 0.5:
        finding += (
            f" {percent(app.share)} of the group's shared posts were sent with {app.name}, against "
            f"{percent(app.elsewhere)} of posts outside any group."
        )
    drawing = PostList(cards, paging.pager(len(posts)))
    return Answer(page, drawing, finding, group.basis, (choice,), lambda: _post_table(every, posts))


def _action_choice(study: Study, group: Chosen, actions: pd.DataFrame) -> Choice:
    asked = actions.action.astype(str) == study.selection.get("action")
    listed = actions[(np.arange(len(actions)) < _MOST_CHOICES) | asked]
    labels = {
        str(row.action): shortened(evidence.action_label(group.study, row.kind, row.post), 44)
        for row in listed.itertuples()
    }
    return Choice("action", "Shared action", labels, strict=False)


def _post_table(study: Study, rows: np.ndarray) -> pd.DataFrame:
    data = study.data
    texts = data.texts.take(np.ma.masked_equal(data.posts.text[rows], NONE)).fill_null("")
    columns = {
        "account": data.names(data.posts.author[rows]),
        "time": evidence.moments(study, rows),
        "text": texts.to_pylist(),
    }
    if evidence.CLIENT in data.post_columns:
        columns["app"] = data.post_columns[evidence.CLIENT].take(rows).to_pylist()
    return pd.DataFrame(columns)


def _common_words(texts: pd.Series) -> set[str]:
    uses = Counter(word for text in texts for word in set(text.casefold().split()))
    return {word for word, count in uses.items() if count >= 2 and 2 * count > len(texts)}


def _highlighted(text: str, common: set[str]) -> list[str]:
    """Plain and highlighted stretches in turn, starting with a plain one."""
    parts = [""]
    for piece in re.findall(r"\S+\s*", text):
        if (piece.strip().casefold() in common) == (len(parts) % 2 == 1):
            parts.append("")
        parts[-1] += piece
    return parts


@panel(
    "All that it pushed",
    "Each row is one post, link or text that two or more members acted on together.",
    wide=True,
    keeps_everyone=True,
)
def group_actions(study: Study) -> Answer:
    group = chosen_group(study)
    every, actions = group.study, evidence.actions_of(group.study, group.shared)
    paging = Paging(study, "actions", size=10)

    def table(rows: pd.DataFrame) -> pd.DataFrame:
        columns = {
            "action": rows.action.to_numpy(),
            "what": [evidence.action_label(every, r.kind, r.post) for r in rows.itertuples()],
            "evidence": rows.kind.map(wording.KINDS).to_numpy(),
            "members": rows.members.to_numpy(),
            "seconds": rows.seconds.to_numpy(),
            "time": evidence.moments(every, rows.post.to_numpy()),
        }
        return pd.DataFrame(columns)

    page = table(actions.iloc[paging.rows(actions.members.to_numpy())])
    what = dict(zip(page.action, page.what, strict=True))
    columns = [
        text_column(
            "action",
            "What",
            lambda n: Cell(what[n], group_link(study, group.number, "group_posts", action=n)),
        ),
        text_column("evidence", "Evidence", sentence),
        text_column("time", "Day", lambda moment: spell(moment.date())),
        Column("members", "Members"),
        Column("seconds", "Within", wording.duration),
    ]
    finding = (
        f"{group.name} acted together {counted(len(actions), 'time')}, typically with "
        f"{number(round(actions.members.median()))} of its {number(len(group.members))} members."
    )
    drawing = grid(page, columns, paging, len(actions))
    return Answer(page, drawing, finding, group.basis, (group.choice,), lambda: table(actions))
