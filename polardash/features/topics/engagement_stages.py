"""Stages on messages: each text as one author posted it, with all its reposts."""

from dataclasses import dataclass

import numpy as np

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.core.stage import stage
from polardash.errors import Unavailable
from polardash.features.topics.methods import engagement_centrality
from polardash.features.topics.stages import Topics

DEFAULT_LEADERS = 5


@dataclass(frozen=True)
class Messages:
    """`of_post` is each post's message, or NONE. The other two have an entry per message."""

    of_post: np.ndarray
    author: np.ndarray
    text: np.ndarray


@dataclass(frozen=True)
class Engagement:
    """Raymond's graph. Per message: its leader (a place in `leaders`), text, topic and centrality.

    `total` is from the whole graph and `own` from its leader's part. Each distinct repost joins
    `reposted` (a message) to `reposter`. `tests` has Kruskal–Wallis for the total, then per leader.
    """

    leaders: np.ndarray
    leader: np.ndarray
    text: np.ndarray
    topic: np.ndarray
    total: np.ndarray
    own: np.ndarray
    reposted: np.ndarray
    reposter: np.ndarray
    tests: list[tuple[float, int, float]]


@stage("Gathering each message's reposts")
def post_messages(data: Dataset) -> Messages:
    posts = data.posts
    author = np.where(posts.kind == REPOST, posts.target, posts.author).astype(np.int64)
    known = (author != NONE) & (posts.text != NONE)
    if not known[data.ties("repost").post].any():
        raise Unavailable(
            "This needs reposts that have a text. Import posts with the columns kind, "
            "target_author and text."
        )
    of_post = np.full(len(posts), NONE, np.int32)
    pairs, of_post[known] = np.unique(
        (author * len(data.texts) + posts.text)[known], return_inverse=True
    )
    return Messages(of_post, *(part.astype(np.int32) for part in np.divmod(pairs, len(data.texts))))


@stage("Building the engagement graph")
def leader_engagement(
    data: Dataset, text_topics: Topics, post_messages: Messages, leaders: tuple[str, ...]
) -> Engagement:
    ties = data.ties("repost")
    ties = ties.where(post_messages.of_post[ties.post] != NONE)
    chosen = _leaders(
        data, post_messages, leaders, np.bincount(ties.target, minlength=data.account_count)
    )
    place = np.full(data.account_count, NONE)
    place[chosen] = np.arange(len(chosen))
    messages = np.flatnonzero(place[post_messages.author] != NONE)
    author, text = post_messages.author[messages], post_messages.text[messages]
    ties = ties.where(place[ties.target] != NONE)
    reposts = np.c_[np.searchsorted(messages, post_messages.of_post[ties.post]), ties.source]
    reposted, reposter = np.unique(reposts, axis=0).T

    matrix, topic = (
        engagement_centrality.engagement_matrix(author, reposted, reposter),
        text_topics.of(text),
    )
    total, own = engagement_centrality.message_centrality(matrix), np.zeros(len(messages))
    tests = [engagement_centrality.kruskal_wallis(total[topic > 0], topic[topic > 0])]
    for account in chosen:
        mine = author == account
        own[mine] = engagement_centrality.message_centrality(matrix[mine])
        tests.append(
            engagement_centrality.kruskal_wallis(own[mine & (topic > 0)], topic[mine & (topic > 0)])
        )
    return Engagement(chosen, place[author], text, topic, total, own, reposted, reposter, tests)


def _leaders(
    data: Dataset, messages: Messages, names: tuple[str, ...], received: np.ndarray
) -> np.ndarray:
    """The most reposted first."""
    if not names:
        most = np.argsort(-received, kind="stable")[:DEFAULT_LEADERS]
        return most[received[most] > 0]
    rows = set()
    for name in names:
        if (row := data.find(name)) is None or row not in messages.author:
            raise Unavailable(f"“{name}” wrote no post in this data set, so cannot be a leader.")
        rows.add(row)
    return np.array(sorted(rows, key=lambda row: (-received[row], row)))
