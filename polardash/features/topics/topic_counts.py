"""The topics under the current filter, and how one is shown."""

import html
import re

import numpy as np

from polardash.charts.drawings import Cell
from polardash.charts.plots import Figure, axis, plain
from polardash.charts.wording import quoted, shortened
from polardash.core.memoize import per_dataset, per_selection, per_view
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.camps import accounts
from polardash.features.topics.stages import text_topics
from polardash.methods.counting import by_side

ROW_HEIGHT = 26
_LONGEST_TICK = 30
_UNREAD = re.compile(r"(?:\s|https?://\S+)+")


def every_topic(study: Study) -> Study:
    """The filter without its topics: what a chosen topic is a share of, or is compared with."""
    return study.without("topic")


@per_dataset
def _all_post_topics(study: Study) -> np.ndarray:
    return study.get(text_topics).of(study.data.posts.text)


@per_view
def post_topics(study: Study) -> np.ndarray:
    """The topic of each selected post."""
    return study.scope.of_posts(_all_post_topics(study))


@per_selection
def posts_by_side(study: Study) -> np.ndarray:
    """Per topic, from 0 for none: the posts by side −1, by no side, and by side +1."""
    count = len(study.get(text_topics).names)
    return by_side(post_topics(study), accounts.selected_sides(study), count).astype(np.int64)


def shown_topics(study: Study) -> np.ndarray:
    """The numbers of the topics that the selected posts have."""
    numbers = 1 + np.flatnonzero(posts_by_side(study)[1:].any(axis=1))
    if not len(numbers):
        raise Unavailable("None of the selected posts fits a topic.")
    return numbers


def topic_link(study: Study, number: int) -> str:
    return study.selection.link("posts", topic=number)


def topic_cell(study: Study, number: int) -> Cell:
    return Cell(study.get(text_topics).label(number), topic_link(study, number))


def topic_labels(study: Study, numbers: np.ndarray | list[int]) -> list[str]:
    return [study.get(text_topics).label(number) for number in numbers]


def short_labels(
    study: Study, numbers: np.ndarray | list[int], longest: int = _LONGEST_TICK
) -> list[str]:
    """Without the last words of a long name."""
    labels = []
    for label in topic_labels(study, numbers):
        while len(label) > longest and ", " in label:
            label = label.rpartition(", ")[0]
        labels.append(shortened(label, max(longest, _LONGEST_TICK)))
    return labels


def quoted_name(study: Study, number: int) -> str:
    return quoted([study.get(text_topics).names[number]])


def topic_axis(study: Study, numbers: np.ndarray, **more: object) -> Figure:
    """A row per topic, from the top down, at 0, 1, 2 and so on."""
    rows = {
        "tickvals": list(range(len(numbers))),
        "ticktext": [plain(label) for label in short_labels(study, numbers)],
        "range": [len(numbers) - 0.5, -0.5],
    }
    return axis("", **(rows | more))


def excerpt(text: str, letters: int) -> str:
    """The start of a post, on one line and without links."""
    return shortened(_UNREAD.sub(" ", html.unescape(text)).strip(), letters)
