"""How much each side, and each leader, talks about each topic."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.palette import MEASURE, POLES, translucent
from polardash.charts.plots import Chart, Figure, axis, hover, plain
from polardash.charts.wording import counted, percent
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps.side_names import sides_of
from polardash.features.topics import topic_counts
from polardash.features.topics.engagement_stages import leader_engagement, post_messages
from polardash.features.topics.stages import text_topics
from polardash.methods.counting import marked

# A side must give a topic this many times the other's share before the finding names it.
_CLEAR_RATIO, _FEW_POSTS = 1.2, 30
_FEW_MESSAGES = 10


@panel(
    "Each side's topics",
    "The share of each side's posts and reposts that is on a topic. Posts that fit no topic count "
    "in the whole, so a side's shares may add up to less than 100%.",
)
def topic_sides(study: Study) -> Answer:
    numbers, sides = topic_counts.shown_topics(study), sides_of(study)
    whole = topic_counts.posts_by_side(topic_counts.every_topic(study))[:, ::2].sum(axis=0)
    if not whole.any():
        raise Unavailable("No account with a side wrote any of the selected posts.")
    posts = topic_counts.posts_by_side(study)[numbers, ::2]
    share, labels = (
        posts / np.where(whole, whole, np.nan),
        topic_counts.topic_labels(study, numbers),
    )
    table, traces = pd.DataFrame({"topic": numbers}), []
    for place, pole in enumerate(POLES):
        name = sides.name(pole)
        table[f"{name} posts"], table[f"{name} share"] = posts[:, place], share[:, place]
        notes = [
            f"{label}\n{name}: {percent(part)}, {counted(n, 'post')}"
            for label, part, n in zip(labels, share[:, place], posts[:, place], strict=True)
        ]
        bars = {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "y": list(range(len(numbers))),
            "x": share[:, place].tolist(),
            "marker": {"color": sides.color(pole)},
            "customdata": [
                study.selection.link("posts", topic=n, side=sides.tone(pole)) for n in numbers
            ],
        }
        traces += [bars | hover(notes)] if whole[place] else []
    layout = {
        "xaxis": axis("Share of the side's posts", tickformat="~%"),
        "yaxis": topic_counts.topic_axis(study, numbers, showgrid=False),
        "bargap": 0.3,
        "showlegend": True,
    }
    basis = " · ".join(
        f"{s}: {counted(n, 'post')}" for s, n in zip(sides.names, whole, strict=True) if n
    )
    chart = Chart(traces, layout, 100 + topic_counts.ROW_HEIGHT * len(numbers))
    return Answer(
        table, chart, _contrast(study, numbers, posts, share) if whole.all() else "", basis
    )


def _contrast(study: Study, numbers: np.ndarray, posts: np.ndarray, share: np.ndarray) -> str:
    parts = []
    for own, pole in enumerate(POLES):
        clear = (share[:, own] > _CLEAR_RATIO * share[:, 1 - own]) & (posts[:, own] >= _FEW_POSTS)
        if clear.any():
            number = numbers[np.where(clear, share[:, own] - share[:, 1 - own], 0).argmax()]
            parts.append(
                f"{sides_of(study).phrase(pole)} dwells more on "
                f"{topic_counts.quoted_name(study, number)}"
            )
    return wording.sentence("; ".join(parts) or "neither side clearly dwells more on a topic") + "."


@panel(
    "Each leader's topics",
    "The share of each leader's messages that is on a topic. A message counts once, if it or a "
    "repost of it is among the selected posts. Click a cell for the leader's posts on the topic.",
)
def topic_leaders(study: Study) -> Answer:
    leaders, messages = study.get(leader_engagement).leaders, study.get(post_messages)
    topics, numbers = study.get(text_topics), topic_counts.shown_topics(study)
    posted = topic_counts.every_topic(study).scope.of_posts(messages.of_post)
    selected = marked(posted, len(messages.author))
    written = np.array(
        [
            np.bincount(
                topics.of(messages.text[selected & (messages.author == leader)]),
                minlength=len(topics.names),
            )
            for leader in leaders
        ]
    )
    leaders, written = leaders[written.any(axis=1)], written[written.any(axis=1)]
    if not written[:, numbers].any():
        raise Unavailable("None of the selected posts on a topic is a leader's message.")
    names, share = (
        study.data.names(leaders),
        (written / written.sum(axis=1, keepdims=True))[:, numbers],
    )
    table = pd.DataFrame(
        {
            "account": np.repeat(names, len(numbers)),
            "topic": np.tile(numbers, len(names)),
            "messages": written[:, numbers].ravel(),
            "share": share.ravel(),
        }
    )
    trace = {
        "type": "heatmap",
        "z": share.T.tolist(),
        "zmin": 0,
        "zmax": 1.5 * share.max(),
        "colorscale": [[0, translucent(MEASURE, 0.03)], [1, MEASURE]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "customdata": [
            [study.selection.link("account", account=a, topic=n) for a in names] for n in numbers
        ],
        "hovertext": [
            [plain(f"{a}: {counted(n, 'message')}") for a, n in zip(names, row, strict=True)]
            for row in written[:, numbers].T
        ],
        "hoverinfo": "text",
    }
    row, column = np.nonzero(share.T)
    figures = {
        "type": "scatter",
        "mode": "text",
        "x": column.tolist(),
        "y": row.tolist(),
        "text": [percent(part) for part in share.T[row, column]],
        "textfont": {"size": 11},
        "hoverinfo": "skip",
    }
    columns: Figure = {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(name) for name in names],
    }
    columns |= {"ticklabeloverflow": "allow"}
    layout = {
        "xaxis": axis(
            "", side="top", tickangle=-45, showgrid=False, range=[-0.5, len(names) - 0.5], **columns
        ),
        "yaxis": topic_counts.topic_axis(study, numbers, showgrid=False),
        "margin": {"l": 8, "r": 44, "t": 28, "b": 8},
    }
    # A share of a handful of messages says little.
    rated = table[np.repeat(written.sum(axis=1) >= _FEW_MESSAGES, len(numbers))]
    finding = ""
    if rated.messages.any():
        best = rated.loc[rated.share.idxmax()]
        finding = (
            f"{best.account} keeps most to one topic, with {percent(best.share)} on "
            f"{topic_counts.quoted_name(study, best.topic)}."
        )
    chart = Chart([trace, figures], layout, 110 + topic_counts.ROW_HEIGHT * len(numbers))
    return Answer(table, chart, finding, counted(written.sum(), "message"))
