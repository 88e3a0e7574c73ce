"""X as its web app loads it: Zeeschuimer's captures, and 4CAT's copies of them."""

from typing import Any

import msgspec

from polardash.readers.mapping.platforms import twitter_v1 as v1
from polardash.readers.mapping.platforms.rows import (
    AD,
    NOT_A_POST,
    Fields,
    Format,
    Link,
    Rows,
    Scalar,
    identifier,
    seconds,
)
from polardash.readers.mapping.post_text import without_repost_prefix

_PLATFORMS = (None, "twitter.com", "x.com")


class User(Fields):
    """The handle moved from `legacy` to `core` in 2025."""

    rest_id: Scalar = None
    core: v1.User | None = None
    legacy: v1.User | None = None


class UserResults(Fields):
    result: User | None = None


class Core(Fields):
    user_results: UserResults | None = None


class Note(Fields):
    text: str | None = None
    entity_set: v1.Entities | None = None


class NoteResults(Fields):
    result: Note | None = None


class NoteTweet(Fields):
    note_tweet_results: NoteResults | None = None


class Result(Fields):
    result: "Post | None" = None


class Legacy(v1.Tweet):
    retweeted_status_result: Result | None = None


class Post(Legacy):
    """An item of the old "adaptive" search has its fields at the top, or its user there."""

    rest_id: Scalar = None
    tweet: "Post | None" = None
    core: Core | None = None
    legacy: Legacy | None = None
    note_tweet: NoteTweet | None = None
    quoted_status_result: Result | None = None
    promoted: Any = None


class Envelope(Fields):
    source_platform: str | None = None
    data: msgspec.Raw = msgspec.Raw(b"{}")


_POST = msgspec.json.Decoder(Post)


def _read_envelope(envelope: Envelope, rows: Rows) -> str | None:
    if envelope.source_platform not in _PLATFORMS:
        return "not from X"
    return _read_post(_POST.decode(envelope.data), rows)


def _read_post(item: Post, rows: Rows) -> str | None:
    post = item.tweet or item
    if item.promoted or post.promoted:
        return AD
    fields = post.legacy or post
    if not fields.created_at:
        return NOT_A_POST
    id, author, time = _id(post), _author(post, rows), seconds(fields.created_at)
    text, context = _text(post), v1.context_of(fields, post.source)
    reposted = fields.retweeted_status_result or post.retweeted_status_result
    if older := fields.retweeted_status:
        of = Link(v1.author_of(older, rows), v1.id_of(older))
        rows.repost(id, author, time, v1.full_text(older), of, context)
    elif reposted or fields.retweeted_status_id_str:
        original = _inside(reposted)
        named, words = without_repost_prefix(text)
        of = Link(
            _author(original, rows, named),
            _id(original) or identifier(fields.retweeted_status_id_str),
        )
        rows.repost(id, author, time, _text(original) or words, of, context)
    else:
        quote, quoted = v1.quote_link(fields, text, rows), _inside(post.quoted_status_result)
        if quoted_id := _id(quoted):
            quote = Link(_author(quoted, rows, quote.author if quote else None), quoted_id)
        reply = v1.reply_link(fields, rows)
        rows.post(id, author, time, text, fields.favorite_count, reply, quote, context)
    return None


def _inside(wrapper: Result | None) -> Post:
    """The post in a result. A tombstone gives one without fields."""
    post = (wrapper.result if wrapper else None) or Post()
    return post.tweet or post


def _id(post: Post) -> str | None:
    return identifier(post.rest_id) or v1.id_of(post.legacy or post)


def _author(post: Post, rows: Rows, named: str | None = None) -> str | None:
    results = post.core.user_results if post.core else None
    user, fields = (results.result if results else None) or User(), post.legacy or post
    names = [part for part in (user.core, user.legacy, post.user, fields.user) if part]
    handle = next((part.screen_name for part in names if part.screen_name), named)
    id = fields.user_id_str or user.rest_id or next((p.id_str for p in names if p.id_str), None)
    return rows.account(id, handle)


def _text(post: Post) -> str:
    results = post.note_tweet.note_tweet_results if post.note_tweet else None
    if results and (note := results.result) and note.text:
        return v1.expanded(note.text, note.entity_set)
    return v1.full_text(post.legacy or post)


def _is_post(record: dict[str, Any]) -> bool:
    if isinstance(record.get("tweet"), dict):
        return _is_post(record["tweet"])
    return isinstance(record.get("legacy"), dict) and ("rest_id" in record or "user" in record)


def _is_envelope(record: dict[str, Any]) -> bool:
    is_of_x = "source_platform" in record and record["source_platform"] in _PLATFORMS
    return is_of_x and isinstance(record.get("data"), dict)


ENVELOPES = Format("Zeeschuimer capture of X", Envelope, _is_envelope, _read_envelope)
POSTS = Format("4CAT capture of X", Post, _is_post, _read_post)
