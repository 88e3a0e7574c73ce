"""What the JSON formats share: the rows that they fill, and their ids and times."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

from polardash.core.dataset import POST, QUOTE, REPLY, REPOST
from polardash.readers import cells
from polardash.readers.collection import ORIGINALS, Collection, raw_posts
from polardash.readers.table import UTC_SECONDS, as_dictionary

NOT_A_POST, AD = "not a post", "ad"
Scalar = str | int | float | None
_BATCH_ROWS = 5_000
_NAMES = "January February March April May June July August September October November December"
_MONTHS = {name[:3]: f"{number:02}" for number, name in enumerate(_NAMES.split(), 1)}
_EXACT_FLOATS = 2**53
_LATEST_SECONDS = 10**10


class Fields(msgspec.Struct, gc=False):
    """The fields of a record that are read. Any may be absent or null."""


class Link(NamedTuple):
    """The post that another reposts, replies to or quotes. Either part may be unknown."""

    author: str | None
    id: str | None


class Context(NamedTuple):
    """The few further fields that are kept of a platform's post."""

    thread: str | None = None
    venue: str | None = None
    language: str | None = None
    client: str | None = None


NO_CONTEXT = Context()


class UnreadableTime(Exception):
    pass


@dataclass(frozen=True)
class Format:
    """`read` adds a record's posts to the rows, or gives the reason why it has none."""

    name: str
    record: type
    recognises: Callable[[dict[str, Any]], bool]
    read: Callable[[Any, "Rows"], str | None]
    timezone: str = "UTC"
    has_replies: bool = True
    # Other tools use the same names for author and text, and their own for the ties.
    is_imitated: bool = False


class Rows:
    """Gathers posts, and hands them to the collection in batches."""

    def __init__(self, into: Collection, has_replies: bool) -> None:
        self.into, self.has_replies = into, has_replies
        self.count = 0
        self.refused: list[str] = []
        self._posts: list[tuple[Any, ...]] = []
        self._originals: list[tuple[str | None, ...]] = []
        self._aliases: set[tuple[str, str]] = set()

    def account(self, id: Scalar, handle: str | None) -> str | None:
        """An account's name: its handle, or else its id, which another row may explain."""
        id = identifier(id)
        if id and handle:
            self._aliases.add((id, handle))
        return handle or id

    def post(
        self,
        id: str | None,
        author: str | None,
        time: int | None,
        text: str | None,
        likes: Scalar = None,
        reply: Link | None = None,
        quote: Link | None = None,
        context: Context = NO_CONTEXT,
    ) -> None:
        # Once all posts are known, a parent gives way to the root of its chain.
        thread = context.thread or (reply.id if reply else id if self.has_replies else None)
        kind = (REPLY if reply else POST) | (QUOTE if quote else POST)
        likes = (
            int(likes) if type(likes) is str and likes.isdecimal() and len(likes) < 16 else likes
        )
        likes = likes if isinstance(likes, int | float) and 0 <= likes < _EXACT_FLOATS else None
        links = (reply or (None, None)) + (quote or (None, None))
        self._add((id, author, time, kind, *links, text, likes, thread, *context[1:]))

    def repost(
        self,
        id: str | None,
        author: str | None,
        time: int | None,
        text: str | None,
        of: Link,
        context: Context = NO_CONTEXT,
    ) -> None:
        self._add((id, author, time, REPOST, *of, None, None, text, None, None, *context[1:]))

    def original(self, id: str | None, author: str | None, text: str | None) -> None:
        if id:
            self._originals.append((id, author, text or None))

    def _add(self, row: tuple[Any, ...]) -> None:
        if not row[1]:
            self.refused.append("no author")
            return
        self.count += 1
        self._posts.append(row)
        if len(self._posts) == _BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        if self._posts:
            self.into.posts.append(_posts_table(self._posts))
        if self._originals:
            id, author, text = map(_texts, zip(*self._originals, strict=True))
            columns = [id, cells.account_name(author), cells.text(text)]
            self.into.originals.append(pa.table(columns, schema=ORIGINALS))
        if self._aliases:
            id, handle = map(_texts, zip(*self._aliases, strict=True))
            self.into.add_aliases(id, cells.account_name(handle))
        self._posts, self._originals, self._aliases = [], [], set()


def word(value: Any) -> str | None:
    """A field that ought to be text. Anything else there must not cost the post."""
    return value if type(value) is str else None


def identifier(value: Scalar) -> str | None:
    """An id as text. One that was stored as a long float has lost its last digits."""
    if type(value) is str:
        return value or None
    if value is None or (isinstance(value, float) and abs(value) >= _EXACT_FLOATS):
        return None
    return str(int(value))


def seconds(value: Scalar) -> int | None:
    """Seconds since 1970, from ISO 8601, Twitter's own spelling, or a count in any unit."""
    if not value:
        return None
    try:
        if type(value) is str:
            if value[-1] == "Z":
                return int(datetime.fromisoformat(value).timestamp())
            if value[:3].isalpha():
                _, month, day, clock, offset, year = value.split()
                value = f"{year}-{_MONTHS[month]}-{day}T{clock}{offset}"
            if value[4:5] == "-":
                moment = datetime.fromisoformat(value)
                return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
        count = int(float(value))
    except (ValueError, KeyError, OverflowError):
        raise UnreadableTime from None
    while not -_LATEST_SECONDS < count < _LATEST_SECONDS:
        count //= 1000
    return count


def _texts(values: tuple[str | None, ...]) -> pa.Array:
    return pa.array(values, cells.TEXT)


def _posts_table(rows: list[tuple[Any, ...]]) -> pa.Table:
    id, author, time, kind, target, target_id, quoted, quoted_id, text, likes, *context = zip(
        *rows, strict=True
    )
    return raw_posts(
        len(rows),
        dict(zip(Context._fields, map(_texts, context), strict=True)),
        id=_texts(id),
        author=cells.account_name(_texts(author)),
        time=pa.array(time, pa.int64()).cast(UTC_SECONDS),
        kind=pa.array(kind, pa.int8()),
        target=cells.account_name(_texts(target)),
        target_id=_texts(target_id),
        quoted=cells.account_name(_texts(quoted)),
        quoted_id=_texts(quoted_id),
        text=as_dictionary(cells.text(_texts(text))),
        likes=pa.array(likes, pa.float64()),
    )
