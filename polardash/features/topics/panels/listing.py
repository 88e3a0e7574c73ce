"""Which topics there are, their posts, and how their number was chosen."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, PostList
from polardash.charts.palette import MEASURE
from polardash.charts.plots import Chart, axis, guide, hover
from polardash.charts.wording import counted, decimal, percent
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.settings import TOPIC_MODELS
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.posts.text_list import post_list
from polardash.features.topics import topic_counts
from polardash.features.topics.methods.model import FITTED_TEXTS, best_count
from polardash.features.topics.panels.bridging import bridging_table, points
from polardash.features.topics.signals import TOPIC
from polardash.features.topics.stages import text_topics

_EXAMPLES = 6


def topic_rows(study: Study) -> pd.DataFrame:
    """Each chosen topic, whether or not a selected post has it."""
    topics, whole = (
        study.get(text_topics),
        topic_counts.posts_by_side(topic_counts.every_topic(study)),
    )
    posts = topic_counts.posts_by_side(study).sum(axis=1)
    numbers = [n for n in TOPIC.chosen(study) or range(len(topics.names)) if n]
    table = pd.DataFrame(
        {
            "topic": np.array(numbers, int),
            "name": [topics.names[n] for n in numbers],
            "words": [", ".join(topics.words[n]) for n in numbers],
            "posts": posts[numbers],
        }
    )
    table = table.assign(share=table.posts / whole.sum(), coherence=topics.coherence[numbers])
    with suppress(Unavailable):
        return table.join(bridging_table(study), on="topic")
    return table.assign(bridging=np.nan)


@panel(
    "Topics",
    "Each distinct text takes the one topic that fits it best, or none, and reposts go with their "
    "original. Bridging is how many points more of a topic's reposts come from the other side than "
    "is usual for its authors. Click a topic for its posts. Under Topic in the filter bar you can "
    "filter every page, choose the model or the number of topics, or list your own keywords.",
    wide=True,
)
def topic_list(study: Study) -> Answer:
    table, settings = topic_rows(study), study.settings
    largest = table.set_index("topic").posts[topic_counts.shown_topics(study)].idxmax()
    columns = [
        text_column("topic", "Topic", lambda number: topic_counts.topic_cell(study, number)),
        text_column("words", "Words", lambda words: Cell(words, note=words)),
        Column("posts", "Posts"),
        Column("share", "Share", lambda s: Cell(percent(s), bar=s / table.share.max())),
    ]
    if table.bridging.notna().any():
        columns.append(Column("bridging", "Bridging", points, help="In percentage points"))
    name, share = topic_counts.quoted_name(study, largest), percent(table.share.max())
    finding = f"The largest of {counted(len(table), 'topic')} is {name}, with {share} of posts."
    if len(table) == 1:
        finding = f"The topic {name} has {share} of posts."
    whole = topic_counts.posts_by_side(topic_counts.every_topic(study)).sum(axis=1)
    method = "your keyword lists" if settings.topic_keywords else TOPIC_MODELS[settings.topic_model]
    basis = (
        f"shares of {counted(whole.sum(), 'post')}, of which {percent(whole[0] / whole.sum())} fit "
        f"no topic · by {method}"
    )
    if not np.isnan(stability := study.get(text_topics).stability):
        basis += (
            f" on a sample of {FITTED_TEXTS:,} texts; a second sample places "
            f"{percent(stability)} of texts alike"
        )
    return Answer(table, grid(table, columns), finding, basis)


@panel(
    "Example posts",
    "The most shared post of each topic, with the words of the topics' names marked. Filter to one "
    "topic to page through all its posts.",
    wide=True,
)
def topic_examples(study: Study) -> Answer:
    topics, numbers, data = study.get(text_topics), topic_counts.shown_topics(study), study.data
    copies, posts = accounts.selected_copies(study), study.scope.posts
    text = data.posts.text[posts]
    marked = ",".join(word for n in numbers for word in topics.words[n][:3])
    if len(numbers) == 1:
        on_topic = posts[np.append(topics.topic > 0, False)[text]]
        return replace(post_list(study, on_topic, "examples", marked, _EXAMPLES), finding="")
    total = copies[:, 0] + copies[:, 1] + copies[:, 2]
    most_shared = np.array([(total * (topics.topic == n)).argmax() for n in numbers])
    found = post_list(study, posts[np.isin(text, most_shared)], "each", marked, len(numbers))
    assert isinstance(found.drawing, PostList)
    topic_of = dict(zip(data.texts.take(most_shared).to_pylist(), numbers, strict=True))
    table = found.table.assign(topic=found.table.text.map(topic_of)).sort_values("topic")
    cards = [
        replace(card, reach=" · ".join(filter(None, [f"Topic {topics.label(number)}", card.reach])))
        for number, card in zip(
            table.topic, (found.drawing.posts[i] for i in table.index), strict=True
        )
    ]
    basis = counted(topic_counts.posts_by_side(study)[1:].sum(), "post")
    return Answer(table.reset_index(drop=True), PostList(cards), "", basis)


@panel(
    "How many topics",
    "Coherence (NPMI) is 1 if a topic's ten top words always occur together, and 0 if they do so "
    "by chance. Fit is how much of a text its topic explains, and diversity is the share of top "
    "words that are distinct. The fewest topics that come within a tenth of the highest product "
    "are used. Click a point to use that number instead.",
    obeys_filter=False,
)
def topic_coherence(study: Study) -> Answer:
    tried = study.get(text_topics).tried
    if not tried:
        raise Unavailable("These topics are your keyword lists, so their number is not chosen.")
    rows = [(count, *found) for count, found in tried.items()]
    table = pd.DataFrame(rows, columns=["topics", "coherence", "fit", "diversity"])
    table["merit"] = table.coherence * table.fit * table.diversity
    mean = tried[chosen := best_count(tried)][0]
    trace = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": table.topics.tolist(),
        "y": table.merit.tolist(),
        "marker": {"color": MEASURE, "size": 8},
        "customdata": [study.selection.link(topic_count=n, topic=None) for n in tried],
        **hover([f"{n} topics: coherence {decimal(c)}, fit {decimal(f)}" for n, c, f, _ in rows]),
    }
    layout = {
        "xaxis": axis("Number of topics", showgrid=False, tickvals=list(tried)),
        "yaxis": axis("Coherence × fit × diversity"),
        "shapes": [guide(chosen, label="Used")],
    }
    finding = f"{chosen} topics are enough, with a mean coherence of {decimal(mean)}."
    if study.settings.topic_count:
        finding = f"The {chosen} topics that you asked for have a coherence of {decimal(mean)}."
    basis = counted(len(study.data.texts), "distinct text")
    return Answer(table, Chart([trace], layout, 240), finding, basis)
