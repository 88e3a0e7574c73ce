"""What each post shares with others: the post it reposts or answers, a link, or its text."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NO_TIME, NONE, REPLY, REPOST, Dataset
from polardash.features.coordination.methods.actions import (
    LINKS,
    REPLIES,
    REPOSTS,
    TEXTS,
    Actions,
    shared_actions,
    starts_of,
)
from polardash.features.text.methods.tokens import Terms

_SCHEME = r"(?i)^(?:https?://)?(?:www\.)?"
_TRACKING = r"(?i)([?&])(?:utm_\w+|fbclid|gclid|igshid)=[^&#]*"


@dataclass(frozen=True)
class Items:
    """Of one kind: some posts, in order, and the item of each."""

    kind: int
    post: np.ndarray
    item: np.ndarray


def reposted(data: Dataset) -> Items:
    """An original is known by its id, or else by its author and text."""
    posts = data.posts
    post = np.flatnonzero(posts.kind == REPOST).astype(np.int32)
    item = _referred_to(data, post)
    by_text = (item == NONE) & (posts.text[post] != NONE)
    key = posts.text[post[by_text]].astype(np.int64) << 32 | posts.target[post[by_text]] + 1
    item[by_text] = item.max(initial=NONE) + 1 + np.unique(key, return_inverse=True)[1]
    return Items(REPOSTS, post[item != NONE], item[item != NONE])


def answered(data: Dataset) -> Items:
    post = np.flatnonzero(data.posts.kind & REPLY).astype(np.int32)
    item = _referred_to(data, post)
    return Items(REPLIES, post[item != NONE], item[item != NONE])


def written(data: Dataset, text_copies: np.ndarray) -> Items:
    post = _own_posts(data)
    return Items(TEXTS, post, text_copies[data.posts.text[post]])


def linked(data: Dataset, terms: Terms) -> Items:
    post = _own_posts(data)
    links = terms.link_counts[data.posts.text[post]].tocoo()
    address = plain_addresses(terms.links).dictionary_encode().indices.to_numpy()
    return Items(LINKS, post[links.row], address[links.col])


def plain_addresses(links: pa.Array) -> pa.Array:
    """Without what differs between two links to one page.

    >>> plain_addresses(pa.array(["https://www.a.org/x/?utm_source=b", "a.org/x"])).to_pylist()
    ['a.org/x', 'a.org/x']
    """
    links = pc.replace_substring_regex(links, _SCHEME, "", max_replacements=1)
    links = pc.replace_substring_regex(links, _TRACKING, r"\1")
    return pc.utf8_rtrim(pc.replace_substring_regex(links, "([?&])&+", r"\1"), "/?&")


def timed_actions(data: Dataset, kinds: list[Items], earliest: bool = False) -> Actions:
    """All kinds as one table. A post is one coincidence, so only its most shared item counts."""
    posts = data.posts
    item = np.full(len(posts), NONE, np.int32)
    kind, shares = np.zeros(len(posts), np.int8), np.zeros(len(posts), np.int32)
    offset = 0
    for one in kinds:
        count = np.bincount(one.item).astype(np.int32)[one.item]
        best = _most_shared(one.post, count)
        best = best[count[best] > shares[one.post[best]]]
        post = one.post[best]
        item[post], kind[post], shares[post] = one.item[best] + offset, one.kind, count[best]
        offset += int(one.item.max(initial=0)) + 1
    post = np.flatnonzero((item != NONE) & (posts.time != NO_TIME)).astype(np.int32)
    author, time = posts.author[post], posts.time[post]
    return shared_actions(post, author, item[post], time, kind[post], data.account_count, earliest)


def untimed_actions(data: Dataset, items: Items) -> Actions:
    author, count = data.posts.author[items.post], len(items.post)
    time, kind = np.zeros(count, np.int64), np.full(count, items.kind, np.int8)
    return shared_actions(items.post, author, items.item, time, kind, data.account_count)


def _most_shared(post: np.ndarray, count: np.ndarray) -> np.ndarray:
    """One entry for each post."""
    first = starts_of(post)
    return first if len(first) == len(post) else np.lexsort((-count, post))[first]


def _own_posts(data: Dataset) -> np.ndarray:
    posts = data.posts
    return np.flatnonzero((posts.kind != REPOST) & (posts.text != NONE)).astype(np.int32)


def _referred_to(data: Dataset, post: np.ndarray) -> np.ndarray:
    """The post's row if it is here, since two may share an id, and else a number for the id."""
    item = data.parents[post].copy()
    absent = np.flatnonzero(item == NONE)
    code = data.target_ids.take(post[absent]).dictionary_encode().indices.fill_null(NONE).to_numpy()
    item[absent] = np.where(code == NONE, NONE, len(data.posts) + code)
    return item
