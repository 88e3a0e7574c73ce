"""Bluesky: the events of Jetstream and Tap, and the posts and feeds that the AppView serves.

Any client can write any record, so what lies deep in one is looked at before it is trusted.
"""

import re
from functools import lru_cache
from typing import Any

import msgspec

from polardash.readers.mapping.platforms.rows import (
    NOT_A_POST,
    Context,
    Fields,
    Format,
    Link,
    Rows,
    Scalar,
    UnreadableTime,
    seconds,
    word,
)
from polardash.readers.mapping.times import BLUESKY_LAUNCH

_POST, _REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"
_OTHER_RECORDS = {"app.bsky.feed.like": "like", "app.bsky.graph.follow": "follow"}
_NO_HANDLE = "handle.invalid"


class Record(Fields, rename="camel"):
    text: Any = None
    created_at: Any = None
    subject: Any = None
    reply: Any = None
    embed: Any = None
    facets: Any = None
    langs: Any = None


class Actor(Fields):
    did: str | None = None
    handle: str | None = None


class Change(Actor):
    collection: str | None = None
    rkey: str | None = None
    operation: str | None = None
    action: str | None = None
    time: Scalar = None
    record: Record | None = None


class Event(Fields):
    """Jetstream's first wire has a `commit`, its second a `payload`, and Tap's a `record`."""

    did: str | None = None
    time_us: Scalar = None
    commit: Change | None = None
    payload: Change | None = None
    record: Change | None = None
    identity: Actor | None = None


class Reason(Fields, rename="camel"):
    by: Actor | None = None
    uri: str | None = None
    indexed_at: Scalar = None


class View(Fields, rename="camel"):
    """A post, or the feed item or thread around one."""

    uri: str | None = None
    author: Actor | None = None
    record: Record | None = None
    indexed_at: Scalar = None
    like_count: Scalar = None
    embed: Any = None
    post: "View | None" = None
    reason: Reason | None = None
    reply: Any = None
    thread: "View | None" = None
    parent: "View | None" = None
    replies: "list[View] | None" = None


def _read_event(event: Event, rows: Rows) -> str | None:
    change = event.commit or event.payload or event.record
    if change is None or change.collection is None:
        _account(event.identity or change, rows)
        return NOT_A_POST
    operation, record = change.operation or change.action, change.record
    if operation == "delete":
        return "deletion"
    if change.collection not in (_POST, _REPOST) or record is None:
        return _OTHER_RECORDS.get(change.collection, NOT_A_POST)
    if operation == "update":
        return "edit"
    did = event.did or change.did
    uri, time = f"at://{did}/{change.collection}/{change.rkey}", event.time_us or change.time
    if change.collection == _POST:
        _add_post(uri, did, record, time, None, rows)
    else:
        of = _link(_at(record.subject, "uri")) or Link(None, None)
        rows.repost(uri, did, _time(record.created_at, time), None, of)
    return None


def _read_view(item: View, rows: Rows) -> str | None:
    if item.thread:
        return _read_view(item.thread, rows)
    for relative in filter(None, [item.parent, *(item.replies or ())]):
        if reason := _read_view(relative, rows):
            rows.refused.append(reason)
    post = item.post or item
    if not (post.uri and post.record):
        return NOT_A_POST
    author = _account(post.author, rows)
    if item.reason and (by := item.reason.by):
        # Older feeds do not give a repost's own address.
        id, time = item.reason.uri or f"{by.did}/{post.uri}", seconds(item.reason.indexed_at)
        of, context = Link(author, post.uri), _context(post.record)
        rows.repost(id, _account(by, rows), time, _text(post.record), of, context)
        return None
    quoted = _at(post.embed, "record")
    for other in (_at(item.reply, "parent"), quoted, _at(quoted, "record")):
        did, handle = _at(other, "author", "did"), _at(other, "author", "handle")
        if isinstance(did, str) and isinstance(handle, str):
            _account(Actor(did, handle), rows)
    _add_post(post.uri, author, post.record, post.indexed_at, post.like_count, rows)
    return None


def _read_dump(item: dict[str, Any], rows: Rows) -> str | None:
    """A view as the Python client spells it, which is how 4CAT stores it."""
    parent = _link(_at(item, "record", "reply", "parent", "uri"))
    handle = _at(item, "4CAT_metadata", "reply_to")
    # Where the look-up failed, 4CAT has the error's words in place of the handle.
    if parent and isinstance(handle, str) and " " not in handle:
        _account(Actor(parent.author, handle), rows)
    return _read_view(msgspec.convert(_with_camel_keys(item), View), rows)


def _with_camel_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {_camel(key): _with_camel_keys(part) for key, part in value.items()}
    return list(map(_with_camel_keys, value)) if isinstance(value, list) else value


@lru_cache(maxsize=1000)
def _camel(key: str) -> str:
    return re.sub(r"_([a-z])", lambda letter: letter[1].upper(), key)


def _add_post(
    uri: str, author: str | None, record: Record, seen: Scalar, likes: Scalar, rows: Rows
) -> None:
    reply = _link(_at(record.reply, "parent", "uri"), any_record=True) if record.reply else None
    quote = None
    if record.embed and (embedded := _at(record.embed, "record")):
        quote = _link(_at(embedded, "uri") or _at(embedded, "record", "uri"))
    time = _time(record.created_at, seen)
    rows.post(uri, author, time, _text(record, rows), likes, reply, quote, _context(record))


def _context(record: Record) -> Context:
    language = record.langs[0] if isinstance(record.langs, list) and record.langs else None
    return Context(word(_at(record.reply, "root", "uri")), None, word(language))


def _account(actor: Actor | None, rows: Rows) -> str | None:
    if actor is None:
        return None
    return rows.account(actor.did, None if actor.handle == _NO_HANDLE else actor.handle)


def _link(uri: Any, any_record: bool = False) -> Link | None:
    """The post at an address. Lists and feeds can be embedded too, and are no posts."""
    parts = uri.split("/") if isinstance(uri, str) else ()
    return Link(parts[2], uri) if len(parts) == 5 and (any_record or parts[3] == _POST) else None


def _time(claimed: Any, seen: Scalar) -> int | None:
    """The client's own time, unless it is impossible: then when the network saw the post."""
    time, latest = _possible(claimed), _possible(seen)
    return time if time and time <= (latest or time) else latest


def _possible(written: Any) -> int | None:
    try:
        time = seconds(written)
    except (UnreadableTime, TypeError):
        return None
    return time if time and time >= BLUESKY_LAUNCH else None


def _text(record: Record, rows: Rows | None = None) -> str:
    text = record.text if isinstance(record.text, str) else ""
    if record.facets and isinstance(record.facets, list):
        text = _with_facets(text, record.facets, rows)
    if record.embed:
        card = _at(record.embed, "external", "uri") or _at(record.embed, "media", "external", "uri")
        if isinstance(card, str) and card not in text:
            text = f"{text} {card}"
    return text


def _with_facets(text: str, facets: list[Any], rows: Rows | None) -> str:
    """The text shows links cut short. Facets give their addresses, and their places in bytes."""
    content, links = text.encode(), []
    for facet in facets:
        try:
            start, end = int(facet["index"]["byteStart"]), int(facet["index"]["byteEnd"])
            for feature in facet["features"]:
                if "uri" in feature:
                    links.append((start, end, feature["uri"].encode()))
                elif rows and "did" in feature and content[start : start + 1] == b"@":
                    _note_mention(feature["did"], content[start + 1 : end].decode(), rows)
        except (KeyError, TypeError, ValueError, AttributeError):
            continue
    for start, end, address in sorted(links, reverse=True):
        # Words that merely carry a link stay.
        shown = content[start:end]
        kept = b"" if b"." in shown and b" " not in shown else shown + b" "
        gap = b" " if content[end : end + 1].strip() else b""
        content = content[:start] + kept + address + gap + content[end:]
    return content.decode(errors="ignore") if links else text


def _note_mention(did: str, handle: str, rows: Rows) -> None:
    """Streams name accounts by DID only, so a mention is the one place to learn a handle."""
    if did.startswith("did:") and "." in handle.strip(".") and handle.split() == [handle]:
        _account(Actor(did, handle.strip(".")), rows)


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        if type(value) is not dict:
            return None
        value = value.get(key)
    return value


def _is_event(record: dict[str, Any]) -> bool:
    return any(_at(record, part, "collection") for part in ("commit", "payload", "record"))


def _is_view(record: dict[str, Any]) -> bool:
    post = _at(record, "thread", "post") or record.get("post") or record
    return bool(_at(post, "author", "did") and _at(post, "record"))


def _is_dump(record: dict[str, Any]) -> bool:
    return _is_view(record) and bool(_at(record.get("post") or record, "indexed_at"))


EVENTS = Format("Bluesky stream", Event, _is_event, _read_event)
DUMPS = Format("Bluesky AppView, from 4CAT or atproto", dict, _is_dump, _read_dump)
VIEWS = Format("Bluesky AppView", View, _is_view, _read_view)
