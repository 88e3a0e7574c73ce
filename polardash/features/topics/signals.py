"""Each post's topic."""

from dataclasses import replace

from polardash.core.signal import Category, Naming
from polardash.features.topics.stages import Topics, text_topics


def _renamed(topics: Topics, given: dict[int, str]) -> Topics:
    return replace(topics, names=[given.get(n, name) for n, name in enumerate(topics.names)])


TOPIC = Category(
    name="topic",
    title="Topic",
    level="text",
    stage=text_topics,
    identifying=False,
    values=lambda topics: topics.topic,
    labels=lambda study: study.get(text_topics).names,
    naming=Naming("Topics", text_topics, _renamed, words=lambda topics: topics.words),
    offered=lambda study: len(study.data.texts) > 0,
    prominent=True,
)
