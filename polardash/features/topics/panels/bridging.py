"""Which topics the other side reposts."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.palette import MEASURE, NEUTRAL, translucent
from polardash.charts.plots import Chart, axis, guide, hover
from polardash.charts.wording import counted, decimal, percent
from polardash.core.dataset import NONE, rows_of
from polardash.core.memoize import per_dataset, per_post_filter, per_selection
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.topics import topic_counts
from polardash.features.topics.engagement_stages import post_messages
from polardash.features.topics.methods.cross_reposting import bridging
from polardash.features.topics.signals import TOPIC
from polardash.features.topics.stages import text_topics
from polardash.methods.counting import occurrences

_NAMED = 2


@per_dataset
def _messages_by_crossing(study: Study) -> np.ndarray:
    """Per post: twice the message that it reposts, plus 1 across sides. NONE without two sides."""
    side, ties = accounts.side(study), study.data.ties("repost")
    message = study.get(post_messages).of_post[ties.post]
    agreement = side[ties.source] * side[ties.target]
    cell = np.full(len(study.data.posts), NONE, np.int32)
    cell[ties.post] = np.where(
        (message != NONE) & (agreement != 0), 2 * message + (agreement < 0), NONE
    )
    return cell


@per_post_filter
def _reposts_per_message(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """All of them, and those that cross."""
    cells = _messages_by_crossing(study)[rows_of(study.scope.matching)]
    found = occurrences(cells, 2 * len(study.get(post_messages).author))
    return found[::2] + found[1::2], found[1::2]


def bridging_table(study: Study) -> pd.DataFrame:
    """By topic number. An account filter chooses the authors, whoever reposts them."""
    return _bridging_table(topic_counts.every_topic(study))


@per_selection
def _bridging_table(study: Study) -> pd.DataFrame:
    topics, messages = study.get(text_topics), study.get(post_messages)
    reposts, crossing = _reposts_per_message(study)
    rows = np.flatnonzero((reposts > 0) & study.scope.members[messages.author])
    if not len(rows):
        raise Unavailable("No repost of the selected posts is between two accounts with a side.")
    topic = topics.of(messages.text[rows])
    found = bridging(messages.author[rows], topic, reposts[rows], crossing[rows], len(topics.names))
    return pd.DataFrame(
        {
            "bridging": found.share(found.crossing - found.expected),
            "reposts": found.reposts.astype(np.int64),
            "crossing": found.share(found.crossing),
            "null_crossing": found.share(found.expected),
            "null_sd": found.share(np.sqrt(found.variance)),
            "z": found.z,
        }
    ).rename_axis("topic")


def points(share: float) -> str:
    return decimal(100 * share, 1, signed=True)


@panel(
    "Bridging and bonding topics",
    "A dot is the share of a topic's reposts that came from the side opposite to the author's, "
    "less the share expected if topics were shuffled among each author's own messages. So a topic "
    "gets no credit for being written by accounts that the other side reposts anyway. Grey bars "
    "span what shuffling gives, wide enough that chance puts any dot outside only one time in "
    "twenty. An account filter chooses the authors, whoever reposts them.",
)
def topic_bridging(study: Study) -> Answer:
    every = bridging_table(study)[1:].query("reposts > 0")
    chosen = every[every.index.isin(TOPIC.chosen(study) or every.index)]
    if chosen.empty:
        raise Unavailable("No message on these topics was reposted between accounts with a side.")
    table = chosen.sort_values("bridging", ascending=False, kind="stable").reset_index()
    numbers, limit = table.topic.to_numpy(), NormalDist().inv_cdf(1 - 0.025 / len(every))
    table.insert(1, "name", [study.get(text_topics).names[n] for n in numbers])
    table["beyond_chance"] = table.z.abs() > limit
    reach, rows = 100 * limit * table.null_sd, list(range(len(table)))
    chance = {
        "type": "bar",
        "orientation": "h",
        "y": rows,
        "base": (-reach).tolist(),
        "x": (2 * reach).tolist(),
        "width": 0.5,
        "marker": {"color": translucent(NEUTRAL, 0.3)},
        "hoverinfo": "skip",
    }
    notes = [
        f"{label}\n{percent(row.crossing)} of {counted(row.reposts, 'repost')} cross sides\n"
        f"{percent(row.null_crossing)} expected (z = {decimal(row.z, 1)})"
        for label, row in zip(
            topic_counts.topic_labels(study, numbers), table.itertuples(), strict=True
        )
    ]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "y": rows,
        "x": (100 * table.bridging).tolist(),
        "marker": {
            "color": MEASURE,
            "size": 10,
            "symbol": np.where(table.beyond_chance, "circle", "circle-open").tolist(),
        },
        "customdata": [topic_counts.topic_link(study, n) for n in numbers],
        "cliponaxis": False,
        **hover(notes),
    }
    layout = {
        "xaxis": axis("← Bonding   ·   points   ·   Bridging →"),
        "yaxis": topic_counts.topic_axis(study, numbers),
        "shapes": [guide(0)],
        "showlegend": False,
    }
    chart = Chart([chance, dots], layout, 100 + topic_counts.ROW_HEIGHT * len(table))
    basis = f"{counted(table.reposts.sum(), 'repost')} · hollow dots are within chance"
    return Answer(table, chart, _finding(study, table), basis)


def _finding(study: Study, table: pd.DataFrame) -> str:
    clear = table[table.beyond_chance]
    for rows, word in ((clear[clear.z > 0], "more"), (clear[clear.z < 0][::-1], "less")):
        if len(rows := rows[:_NAMED]):
            names = wording.listing([topic_counts.quoted_name(study, n) for n in rows.topic])
            return f"The other side reposts {names} {word} than the same authors' other topics."
    return "No topic here crosses sides more, or less, than chance would have it."
