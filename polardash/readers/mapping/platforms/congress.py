"""Tweets of Congress: one JSON array of posts per day."""

import re
from typing import Any

from polardash.readers.mapping.platforms.rows import (
    NOT_A_POST,
    Context,
    Fields,
    Format,
    Link,
    Rows,
    Scalar,
    identifier,
    seconds,
    word,
)
from polardash.readers.mapping.post_text import unescape, without_repost_prefix

_STATUS_LINK = re.compile(r"/(\w+)/status(?:es)?/(\d+)")
_NAME = re.compile(r"\w*", re.ASCII)


class Post(Fields):
    id: Scalar = None
    screen_name: str | None = None
    user_id: Scalar = None
    time: Scalar = None
    link: str | None = None
    text: str | None = None
    source: Any = None


def _read(post: Post, rows: Rows) -> str | None:
    if post.screen_name is None:
        return NOT_A_POST
    id, time = identifier(post.id), seconds(post.time)
    author = rows.account(post.user_id, post.screen_name)
    reposted, text = without_repost_prefix(unescape(post.text or "").strip())
    own_words, _, rest = text.partition(" QT @")
    context = Context(client=word(post.source))
    if reposted:
        # The link leads to the original, unless the author typed the "RT @" by hand.
        link = _STATUS_LINK.search(post.link or "")
        original = link[2] if link and link[1].lower() == reposted.lower() else None
        rows.repost(id, author, time, own_words, Link(reposted, original), context)
    else:
        quoted = (name := _NAME.match(rest)) and name[0]
        quote = Link(quoted, None) if quoted else None
        rows.post(id, author, time, own_words, quote=quote, context=context)
    return None


def _recognises(record: dict[str, Any]) -> bool:
    return {"screen_name", "time", "link", "text"} <= record.keys()


FORMAT = Format(
    "Tweets of Congress", Post, _recognises, _read, "America/New_York", has_replies=False
)
