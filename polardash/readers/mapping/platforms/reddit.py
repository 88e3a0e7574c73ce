"""Reddit's comments and submissions, as Pushshift and Arctic Shift dump them."""

import re
from typing import Any

from polardash.readers.mapping.platforms.rows import (
    AD,
    NOT_A_POST,
    Context,
    Fields,
    Format,
    Link,
    Rows,
    Scalar,
    seconds,
    word,
)
from polardash.readers.mapping.post_text import EDITOR_SPACE, expand_link, unescape

_COMMENT, _SUBMISSION = "t1_", "t3_"
_GONE = (None, "", "[deleted]", "[removed]")


class Thing(Fields):
    id: Scalar = None
    author: str | None = None
    created_utc: Scalar = None
    score: Scalar = None
    promoted: bool | None = None
    body: str | None = None
    parent_id: Scalar = None
    link_id: str | None = None
    subreddit: Any = None
    title: str | None = None
    selftext: str | None = None
    url: str | None = None
    is_self: bool | None = None
    crosspost_parent: str | None = None
    crosspost_parent_list: "list[Thing] | None" = None


def _read(thing: Thing, rows: Rows) -> str | None:
    if thing.id is None or (thing.body is None and thing.title is None):
        return NOT_A_POST
    if thing.promoted:
        return AD
    prefix = _COMMENT if thing.title is None else _SUBMISSION
    id = prefix + str(thing.id).removeprefix(prefix)
    author, time = thing.author or "[deleted]", seconds(thing.created_utc)
    context = Context(thing.link_id, word(thing.subreddit))
    if thing.crosspost_parent:
        original = (thing.crosspost_parent_list or [Thing()])[0]
        of = Link(original.author, thing.crosspost_parent)
        rows.repost(id, author, time, _text(original) or _text(thing), of, context)
    else:
        reply = Link(None, _parent(thing)) if prefix == _COMMENT else None
        rows.post(id, author, time, _text(thing), thing.score, reply, context=context)
    return None


def _parent(comment: Thing) -> str | None:
    """Some dumps give a parent's id as the number that its base-36 spelling stands for."""
    parent = comment.parent_id
    if not isinstance(parent, int):
        return str(parent) if parent else comment.link_id
    digits = ""
    while parent > 0:
        parent, digit = divmod(parent, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return comment.link_id if comment.link_id == _SUBMISSION + digits else _COMMENT + digits


def _text(thing: Thing) -> str:
    parts = (thing.title, thing.selftext, thing.body)
    text = "\n".join(part for part in parts if part is not None and part not in _GONE)
    is_link = not thing.is_self and (thing.url or "").startswith("http")
    text = re.sub(EDITOR_SPACE, "", text) if "x200B" in text else text
    return unescape(expand_link(text, None, thing.url if is_link else None))


def _recognises(record: dict[str, Any]) -> bool:
    is_comment = "body" in record and ("parent_id" in record or "link_id" in record)
    return "created_utc" in record and "id" in record and (is_comment or "title" in record)


FORMAT = Format("Reddit", Thing, _recognises, _read)
