"""Which topics there are, their posts, and how well they hold together."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, PostList
from polardash.charts.palette import MEASURE
from polardash.charts.plots import Chart, axis, guide, hover
from polardash.charts.wording import counted, decimal, percent
from polardash.core.dataset import NONE
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.selected import selected_posts
from polardash.core.settings import TOPIC_MODELS
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.posts.text_list import post_list
from polardash.features.topics import topic_counts
from polardash.features.topics.editing import actions
from polardash.features.topics.methods.model import FITTED_TEXTS, TOP_WORDS, best_count
from polardash.features.topics.panels.bridging import bridging_table
from polardash.features.topics.signals import TOPIC
from polardash.features.topics.stages import TERMS_IN_NAME, text_topics

_EXAMPLES = 6


def topic_rows(study: Study) -> pd.DataFrame:
    """Each chosen topic, whether or not a selected post has it."""
    topics = study.get(text_topics)
    whole = topic_counts.posts_by_side(topic_counts.every_topic(study))
    posts = topic_counts.posts_by_side(study).sum(axis=1)
    numbers = [n for n in TOPIC.chosen(study) or range(len(topics.names)) if n]
    typical = np.ma.masked_equal(topics.typical[numbers], NONE)
    table = pd.DataFrame(
        {
            "topic": np.array(numbers, int),
            "name": [topics.names[n] for n in numbers],
            "words": [", ".join(topics.words[n][:TOP_WORDS]) for n in numbers],
            "phrases": [", ".join(topics.terms[n]) for n in numbers],
            "posts": posts[numbers],
        }
    )
    table = table.assign(share=table.posts / whole.sum(), coherence=topics.coherence[numbers])
    if not study.mask:
        table["typical_post"] = study.data.texts.take(typical).to_pylist()
    with suppress(Unavailable):
        return table.join(bridging_table(study), on="topic")
    return table.assign(bridging=np.nan)


@panel(
    "Topics",
    "Each text takes the one topic that fits it best, or none, and reposts go with their original. "
    "A topic is named by the phrases that set it apart. Click one for its posts. Merging, dropping "
    "and renaming last through a new analysis. Under Topic in the filter bar you can choose the "
    "model or the number of topics, or list your own keywords.",
    wide=True,
)
def topic_list(study: Study) -> Answer:
    table, topics = topic_rows(study), study.get(text_topics)
    largest = table.set_index("topic").posts[topic_counts.shown_topics(study)].idxmax()

    def further_terms(number: int) -> Cell:
        listed = topics.words[number] if study.settings.topic_keywords else []
        return Cell(", ".join(listed or list(topics.terms[number])[TERMS_IN_NAME:]))

    def share_cell(share: float) -> Cell:
        return Cell(percent(share), bar=share / table.share.max(), value=share)

    # Under a filter, the post that is typical of the whole topic may be none of the selected.
    second = text_column("topic", "Further words", further_terms)
    if "typical_post" in table and topic_counts.every_topic(study).scope.is_everything:
        second = text_column("typical_post", "A typical post", _post_cell)
    columns = [
        text_column("topic", "Topic", lambda number: topic_counts.topic_cell(study, number)),
        second,
        Column("posts", "Posts"),
        Column("share", "Share", share_cell),
    ]
    name, share = topic_counts.quoted_name(study, largest), percent(table.share.max())
    finding = f"The largest of {counted(len(table), 'topic')} is {name}, with {share} of posts."
    if len(table) == 1:
        finding = f"The topic {name} has {share} of posts."
    return Answer(table, grid(table, columns), finding, _basis(study), actions=actions(study))


def _post_cell(text: str) -> Cell:
    return Cell(topic_counts.excerpt(text, 125), note=topic_counts.excerpt(text, 600))


def _basis(study: Study) -> str:
    topics, settings = study.get(text_topics), study.settings
    whole = topic_counts.posts_by_side(topic_counts.every_topic(study)).sum(axis=1)
    method = "your keyword lists" if settings.topic_keywords else TOPIC_MODELS[settings.topic_model]
    basis = (
        f"shares of {counted(whole.sum(), 'post')}, of which {percent(whole[0] / whole.sum())} fit "
        f"no topic · by {method if method.isupper() else method.lower()}"
    )
    if not np.isnan(topics.stability):
        basis += (
            f" on a sample of {FITTED_TEXTS:,} texts; a second sample places "
            f"{percent(topics.stability)} of texts alike"
        )
    if topics.edits:
        basis += f" · with {counted(topics.edits, 'change')} by hand"
    if topics.unmatched:
        basis += f", {topics.unmatched} of them about a topic that is not found now"
    return basis


@panel(
    "Example posts",
    "The most shared post of each topic, with the topics' main words marked. Filter to one topic "
    "to page through all its posts.",
    wide=True,
)
def topic_examples(study: Study) -> Answer:
    topics, numbers = study.get(text_topics), topic_counts.shown_topics(study)
    posts, topic = selected_posts(study), topic_counts.post_topics(study)

    def examples(number: int, name: str, size: int) -> Answer:
        marked = ",".join(topics.words[number][:TERMS_IN_NAME])
        return post_list(study, posts[topic == number], name, marked, size)

    if len(numbers) == 1:
        return replace(examples(numbers[0], "examples", _EXAMPLES), finding="")
    tables, cards = [], []
    for number in numbers:
        found = examples(number, "each", 1)
        assert isinstance(found.drawing, PostList)
        card, label = found.drawing.posts[0], f"Topic {topics.label(number)}"
        cards.append(replace(card, reach=" · ".join(filter(None, [label, card.reach]))))
        tables.append(found.table.assign(topic=number))
    basis = counted(int(np.count_nonzero(topic)), "post")
    return Answer(pd.concat(tables, ignore_index=True), PostList(cards), "", basis)


@panel(
    "How well the topics hold together",
    "Coherence (NPMI) is 1 if a topic's ten top words always occur together, 0 if they do so by "
    "chance, and below 0 if many never do: such a topic gathers several stories. NMF and LDA try "
    "several numbers of topics, and use the fewest whose coherence × fit × diversity is about the "
    "highest; click a point to use that number instead.",
    obeys_filter=False,
)
def topic_coherence(study: Study) -> Answer:
    topics = study.get(text_topics)
    if topics.tried:
        return _numbers_tried(study)
    numbers = np.flatnonzero(~np.isnan(topics.coherence))
    if not len(numbers):
        raise Unavailable("There is too little text to tell how well the topics hold together.")
    coherence, labels = topics.coherence[numbers], topic_counts.topic_labels(study, numbers)
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(numbers))),
        "x": coherence.tolist(),
        "marker": {"color": MEASURE},
        "customdata": [topic_counts.topic_link(study, n) for n in numbers.tolist()],
        **hover([f"{label}: {decimal(c)}" for label, c in zip(labels, coherence, strict=True)]),
    }
    layout = {
        "xaxis": axis("Coherence"),
        "yaxis": topic_counts.topic_axis(study, numbers, showgrid=False),
        "shapes": [guide(0)],
    }
    finding = (
        f"The top words occur together more than by chance in {np.sum(coherence > 0)} of "
        f"{counted(len(numbers), 'topic')}."
    )
    chart = Chart([bars], layout, 100 + topic_counts.ROW_HEIGHT * len(numbers))
    return Answer(pd.DataFrame({"topic": numbers, "coherence": coherence}), chart, finding, "")


def _numbers_tried(study: Study) -> Answer:
    tried = study.get(text_topics).tried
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
