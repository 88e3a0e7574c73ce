"""The core of Raymond's engagement graph."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Mark, Network
from polardash.charts.palette import POLES
from polardash.charts.wording import counted, decimal, percent
from polardash.core.grids import top
from polardash.core.panel import Answer, Search, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.camps.side_names import sides_of
from polardash.features.topics import topic_counts
from polardash.features.topics.engagement_stages import Engagement, leader_engagement
from polardash.features.topics.stages import text_topics
from polardash.methods.counting import distinct

LEADERS = Search("leaders", "Leaders: name, name")
_MESSAGES, _REPOSTERS = 35, 60
_WIDTH, _HEIGHT = 1000, 400


@panel(
    "Engagement graph",
    "Leaders (top) are joined to their messages (middle, numbered by topic), and messages to the "
    "accounts that reposted them (bottom). Each leader's most central messages are drawn, sized "
    "by centrality in the whole graph, with their most active reposters. The leaders are the five "
    "most reposted accounts, unless you name others. Centrality tends to gather on one leader, "
    "whose topics then pass for everyone's.",
    wide=True,
    obeys_filter=False,
)
def engagement_graph(study: Study) -> Answer:
    try:
        found = study.get(leader_engagement)
    except Unavailable as reason:
        if not study.settings.leaders:
            raise
        # The box stays, so that a misspelt name can be put right.
        empty = Network([], [], False, [], _WIDTH, 1)
        return Answer(pd.DataFrame(columns=["account"]), empty, str(reason), "", (LEADERS,))
    squares = np.bincount(found.leader, found.total**2)
    table = pd.DataFrame(
        {
            "account": study.data.names(found.leaders),
            "messages": np.bincount(found.leader),
            "reposts": np.bincount(found.leader[found.reposted], minlength=len(squares)),
            "share_of_centrality": squares / squares.sum(),
        }
    )
    first = table.loc[squares.argmax()]
    finding = (
        f"{first.account}'s messages hold {percent(first.share_of_centrality)} of the centrality."
    )
    basis = (
        f"{counted(len(table), 'leader')}, {counted(len(found.text), 'message')} and "
        f"{counted(len(distinct(found.reposter)), 'reposter')} · shares are of "
        "squared centrality"
    )
    return Answer(table, _drawing(study, found, table), finding, basis, (LEADERS,))


def _drawing(study: Study, found: Engagement, table: pd.DataFrame) -> Network:
    by_side = np.argsort(accounts.side(study)[found.leaders], kind="stable")
    own = [np.flatnonzero(found.leader == place) for place in by_side]
    shown = np.concatenate([rows[top(found.own[rows], _MESSAGES // len(table))] for rows in own])
    message_x = _spread(len(shown))
    place = np.full(len(found.text), -1)
    place[shown] = np.arange(len(shown))
    drawn = place[found.reposted] >= 0
    message, reposter = place[found.reposted[drawn]], found.reposter[drawn]
    reposters = _most_active(found.leader[shown][message], reposter, len(table))
    joined = [message[reposter == account] for account in reposters]
    order = np.argsort([message_x[messages].mean() for messages in joined], kind="stable")

    def account_mark(row: int, x: float, y: float, size: float, label: str, note: str) -> Mark:
        cell = accounts.account_cell(study, row)
        return Mark(label, float(x), y, size, cell.tone, cell.link, f"{cell.text}: {note}")

    nodes = [
        account_mark(
            found.leaders[row.Index],
            message_x[found.leader[shown] == row.Index].mean(),
            30,
            30,
            f"{row.account} · {percent(row.share_of_centrality)}",
            f"{counted(row.messages, 'message')}, {counted(row.reposts, 'repost')}",
        )
        for row in table.itertuples()
    ]
    topics, texts = study.get(text_topics), study.data.texts.take(found.text[shown]).to_pylist()
    for row, x, text in zip(shown, message_x, texts, strict=True):
        number, size = int(found.topic[row]), 7 + 17 * np.sqrt(found.total[row] / found.total.max())
        note = f"{topics.label(number)} · centrality {decimal(found.total[row], 3)} · {text[:120]}"
        link = topic_counts.topic_link(study, number)
        nodes.append(Mark(str(number or "–"), float(x), 170, float(size), "measure", link, note))
    edges = [(int(leader), len(table) + n, 0.3) for n, leader in enumerate(found.leader[shown])]
    for index, x in zip(order, _spread(len(order)), strict=True):
        edges += [(len(nodes), len(table) + int(n), 0.2) for n in joined[index]]
        note = f"reposted {len(joined[index])} of these messages"
        nodes.append(account_mark(reposters[index], x, _HEIGHT - 20, 9, "", note))
    sides = sides_of(study)
    legend = [Cell(sides.name(pole), tone=sides.tone(pole)) for pole in POLES]
    legend.append(Cell("Message", tone="measure"))
    return Network(nodes, edges, False, legend, _WIDTH, _HEIGHT)


def _most_active(leader: np.ndarray, reposter: np.ndarray, leaders: int) -> np.ndarray:
    """Of each leader's reposters, those with most of the drawn reposts."""
    reposts, chosen = np.bincount(reposter), []
    for place in range(leaders):
        audience = distinct(reposter[leader == place])
        chosen.append(audience[top(reposts[audience], _REPOSTERS // leaders)])
    return np.unique(np.concatenate(chosen))


def _spread(count: int) -> np.ndarray:
    return (20 + (_WIDTH - 40) * (np.arange(count) + 0.5) / max(count, 1)).round(1)
