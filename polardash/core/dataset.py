"""A conversation as polardash holds it, whatever file it came from."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# A post's kind is a set of flags, because one post can be both a reply and a quote.
POST, REPOST, REPLY, QUOTE = 0, 1, 2, 4
NONE = -1
NO_TIME = np.iinfo(np.int64).min
_LARGE_POSTS = 3_000_000
TABLES = (
    *("posts", "post_ids", "texts", "mentions", "accounts", "attributes", "follows", "domains"),
    *("post_columns", "parents", "mutual"),
    # Kept so that files can be added later: posts without an author, posts that are only referred
    # to, and the platform ids of handles.
    *("unsigned", "originals", "aliases"),
)


def account_key(name: str) -> str:
    """The one spelling under which an account is known."""
    plain = unicodedata.normalize("NFKC", name).strip().lstrip("@")
    return pc.utf8_lower(plain).as_py()


def rows_of(mask: np.ndarray) -> np.ndarray | slice:
    """Where a mask is true. One unbroken run, such as a range of dates, needs no copy to index."""
    start = int(mask.argmax()) if len(mask) else 0
    run = slice(start, start + int(np.count_nonzero(mask)))
    return run if mask[run].all() else np.flatnonzero(mask)


@dataclass(frozen=True)
class Posts:
    """One entry per post. Accounts and texts are row numbers, or NONE.

    `target` is who was reposted or replied to, and `time` is in seconds since 1970, UTC.
    A row of an edge list is a repost without text.
    """

    author: np.ndarray
    time: np.ndarray
    kind: np.ndarray
    target: np.ndarray
    quoted: np.ndarray
    text: np.ndarray
    weight: np.ndarray
    likes: np.ndarray

    def __len__(self) -> int:
        return len(self.author)


@dataclass(frozen=True)
class Ties:
    """Who addressed whom under one relation, and in which post."""

    post: np.ndarray
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray

    def where(self, keep: np.ndarray) -> "Ties":
        rows = rows_of(keep)
        return Ties(self.post[rows], self.source[rows], self.target[rows], self.weight[rows])

    def both_ways(self) -> "Ties":
        ends = np.r_[self.source, self.target], np.r_[self.target, self.source]
        return Ties(np.tile(self.post, 2), *ends, np.tile(self.weight, 2))

    def with_returned(self, posts: np.ndarray) -> "Ties":
        """These posts' ties go both ways. All stay in the order of the posts."""
        kept = np.flatnonzero(np.r_[np.ones(len(self.post), bool), np.isin(self.post, posts)])
        both = self.both_ways()
        rows = kept[np.argsort(both.post[kept], kind="stable")]
        return Ties(both.post[rows], both.source[rows], both.target[rows], both.weight[rows])


@dataclass(frozen=True)
class Facts:
    """What is known of a data set without opening its tables."""

    directed: bool = True
    timezone: str = "UTC"
    receipt: dict[str, Any] = field(default_factory=dict)
    title: str = ""
    about: str = ""


class Dataset:
    """The tables of one conversation, each read on first use.

    Accounts and texts are sorted by content, and posts by time (those without one first) and then
    by content, so the input's row order leaves no trace.
    """

    def __init__(self, table: Callable[[str], pa.Table], facts: Facts) -> None:
        self.table = table
        self.facts = facts
        self._ties: dict[str, Ties] = {}
        self._taking_part: dict[str, np.ndarray] = {}

    def _arrays(self, name: str) -> dict[str, np.ndarray]:
        table = self.table(name)
        return {column: table[column].to_numpy() for column in table.column_names}

    @cached_property
    def posts(self) -> Posts:
        return Posts(**self._arrays("posts"))

    @cached_property
    def post_ids(self) -> pa.Array:
        """As the files gave them, so two posts may share one. `parents` knows which is meant."""
        return self.table("post_ids")["id"].combine_chunks()

    @cached_property
    def target_ids(self) -> pa.Array:
        """The id of the post that each one replies to or reposts."""
        return self.table("post_ids")["target_id"].combine_chunks()

    @cached_property
    def coded_target_ids(self) -> pa.DictionaryArray:
        return self.target_ids.dictionary_encode()

    @cached_property
    def parents(self) -> np.ndarray:
        """The row of the post that each one replies to or reposts, or NONE if it is not here."""
        return self.table("parents")["row"].to_numpy()

    @cached_property
    def post_columns(self) -> dict[str, pa.Array]:
        """What else the posts came with: each column a dictionary of texts, or numbers."""
        table = self.table("post_columns")
        return {name: table[name].combine_chunks() for name in table.column_names}

    @cached_property
    def texts(self) -> pa.Array:
        """The distinct texts. A repost shares its original's."""
        texts = self.table("texts")["text"].combine_chunks()
        if self.is_large:  # Arrow would keep the room of the parts.
            pa.default_memory_pool().release_unused()
        return texts

    @cached_property
    def handles(self) -> pa.Array:
        """Each account's name in its commonest spelling."""
        return self.table("accounts")["handle"].combine_chunks()

    @cached_property
    def keys(self) -> pa.Array:
        return pc.utf8_lower(self.handles)

    @property
    def is_large(self) -> bool:
        """Whether to spare memory before time."""
        return bool(self.facts.receipt.get("posts", 0) > _LARGE_POSTS)

    @property
    def account_count(self) -> int:
        return len(self.handles)

    @cached_property
    def attributes(self) -> dict[str, pa.DictionaryArray]:
        """The accounts table's further columns, with a row for every account."""
        table = self.table("attributes")
        return {n: table[n].combine_chunks().dictionary_encode() for n in table.column_names}

    @cached_property
    def follows(self) -> tuple[np.ndarray, np.ndarray]:
        columns = self._arrays("follows")
        return columns["follower"], columns["followed"]

    @cached_property
    def domains(self) -> pa.Table:
        return self.table("domains")

    @cached_property
    def authors(self) -> np.ndarray:
        """A mask of the accounts that posted."""
        return np.bincount(self.posts.author, minlength=self.account_count) > 0

    @cached_property
    def time_span(self) -> tuple[int, int] | None:
        known = self.posts.time[self.posts.time != NO_TIME]
        return (int(known.min()), int(known.max())) if len(known) else None

    def local(self, seconds: int) -> datetime:
        """A time in the data set's own zone, in which its days begin and end."""
        return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=int(seconds))).astimezone(
            ZoneInfo(self.facts.timezone)
        )

    def names(self, accounts: np.ndarray) -> list[str]:
        return self.handles.take(np.asarray(accounts, dtype=np.int64)).to_pylist()

    def find(self, name: str) -> int | None:
        """The row of the account with this name, in any letter case, with or without @."""
        key = account_key(name)
        row = bisect_left(self.keys, key, key=lambda scalar: scalar.as_py())
        return row if row < len(self.keys) and self.keys[row].as_py() == key else None

    def ties(self, relation: str) -> Ties:
        """The ties of one relation, without those from an account to itself.

        A repost is an endorsement, so an edge list's negative rows are none.
        """
        if relation not in self._ties:
            ties = self.ties_of_any_sign(relation)
            if relation == "repost" and self.opposes is not None:
                ties = ties.where(~self.opposes[ties.post])
            self._ties[relation] = ties
        return self._ties[relation]

    def ties_of_any_sign(self, relation: str) -> Ties:
        post, target = self._addressed(relation)
        ties = Ties(post, self.posts.author[post], target, self.posts.weight[post])
        ties = ties.where((target != NONE) & (target != ties.source))
        if self.facts.receipt.get("mutual"):
            return ties.with_returned(self.table("mutual")["post"].to_numpy())
        return ties

    @cached_property
    def opposes(self) -> np.ndarray | None:
        """A mask of the posts with a negative sign, if there are any."""
        columns = self.table("post_columns")
        if "sign" not in columns.column_names:
            return None
        negative = columns["sign"].fill_null(0).to_numpy() < 0
        return negative if negative.any() else None

    def taking_part(self, relation: str) -> np.ndarray:
        """A mask of the accounts that posted, or that received a tie."""
        if relation not in self._taking_part:
            targets = np.bincount(self.ties(relation).target, minlength=self.account_count)
            self._taking_part[relation] = self.authors | (targets > 0)
        return self._taking_part[relation]

    def _addressed(self, relation: str) -> tuple[np.ndarray, np.ndarray]:
        posts = self.posts
        if relation != "mention":
            flag = {"repost": REPOST, "reply": REPLY, "quote": QUOTE}[relation]
            post = np.flatnonzero(posts.kind & flag)
            return post, (posts.quoted if flag == QUOTE else posts.target)[post]
        # A repost's text is someone else's, and so are the mentions in it.
        own = np.flatnonzero(posts.kind != REPOST)
        pairs = pa.table({"post": own, "text": posts.text[own]}).join(
            self.table("mentions"), "text", join_type="inner"
        )
        pairs = pairs.sort_by([("post", "ascending"), ("account", "ascending")])
        return pairs["post"].to_numpy(), pairs["account"].to_numpy()
