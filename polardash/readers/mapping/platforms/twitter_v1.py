"""Twitter's API v1.1: searches, timelines and streams."""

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
from polardash.readers.mapping.post_text import app_name, expand_link, linked_author, unescape


class Unwound(Fields):
    url: str | None = None


class Url(Fields):
    url: str | None = None
    expanded_url: str | None = None
    unwound_url: str | None = None
    unwound: Unwound | None = None


class Entities(Fields):
    urls: list[Url] | None = None
    media: list[Url] | None = None


class User(Fields):
    id: Scalar = None
    id_str: Scalar = None
    screen_name: str | None = None


class Permalink(Fields):
    expanded: str | None = None


class Extended(Fields):
    full_text: str | None = None
    entities: Entities | None = None


class Tweet(Extended):
    id: Scalar = None
    id_str: Scalar = None
    created_at: Scalar = None
    user: User | None = None
    user_id_str: Scalar = None
    text: str | None = None
    lang: Any = None
    source: Any = None
    conversation_id_str: Scalar = None
    extended_tweet: Extended | None = None
    favorite_count: Scalar = None
    retweeted_status: "Tweet | None" = None
    retweeted_status_id_str: Scalar = None
    in_reply_to_status_id: Scalar = None
    in_reply_to_status_id_str: Scalar = None
    in_reply_to_user_id: Scalar = None
    in_reply_to_user_id_str: Scalar = None
    in_reply_to_screen_name: str | None = None
    is_quote_status: bool | None = None
    quoted_status_id_str: Scalar = None
    quoted_status: "Tweet | None" = None
    quoted_status_permalink: Permalink | None = None


def expanded(text: str | None, entities: Entities | None) -> str:
    text = unescape(text or "")
    if entities:
        for link in entities.urls or ():
            unwound = link.unwound_url or (link.unwound.url if link.unwound else None)
            text = expand_link(text, link.url, unwound or link.expanded_url)
        for link in entities.media or ():
            text = expand_link(text, link.url, link.expanded_url)
    return text


def full_text(tweet: Tweet) -> str:
    if (whole := tweet.extended_tweet) and whole.full_text:
        return expanded(whole.full_text, whole.entities)
    return expanded(tweet.full_text or tweet.text, tweet.entities)


def id_of(tweet: Tweet) -> str | None:
    return identifier(tweet.id_str or tweet.id)


def author_of(tweet: Tweet, rows: Rows) -> str | None:
    user = tweet.user or User()
    return rows.account(user.id_str or user.id or tweet.user_id_str, user.screen_name)


def context_of(tweet: Tweet, source: Any = None) -> Context:
    client = app_name(word(source or tweet.source))
    return Context(identifier(tweet.conversation_id_str), None, word(tweet.lang), client)


def reply_link(tweet: Tweet, rows: Rows) -> Link | None:
    if not (parent := tweet.in_reply_to_status_id_str or tweet.in_reply_to_status_id):
        return None
    account = tweet.in_reply_to_user_id_str or tweet.in_reply_to_user_id
    return Link(rows.account(account, tweet.in_reply_to_screen_name), identifier(parent))


def quote_link(tweet: Tweet, text: str, rows: Rows) -> Link | None:
    if quoted := tweet.quoted_status:
        return Link(author_of(quoted, rows), id_of(quoted))
    if not (tweet.is_quote_status or tweet.quoted_status_id_str):
        return None
    id, permalink = identifier(tweet.quoted_status_id_str), tweet.quoted_status_permalink
    return Link(linked_author(permalink.expanded if permalink else text, id), id)


def read(tweet: Tweet, rows: Rows) -> str | None:
    if not (tweet.user or tweet.user_id_str):
        return NOT_A_POST
    id, author, time = id_of(tweet), author_of(tweet, rows), seconds(tweet.created_at)
    if original := tweet.retweeted_status:
        of = Link(author_of(original, rows), id_of(original))
        rows.repost(id, author, time, full_text(original), of, context_of(tweet))
    else:
        text = full_text(tweet)
        links = reply_link(tweet, rows), quote_link(tweet, text, rows)
        rows.post(id, author, time, text, tweet.favorite_count, *links, context_of(tweet))
    return None


def _recognises(record: dict[str, Any]) -> bool:
    user = record.get("user")
    return (
        isinstance(user, dict)
        and ("id_str" in record or "screen_name" in user)
        and "created_at" in record
        and ("text" in record or "full_text" in record)
    )


FORMAT = Format("Twitter v1.1", Tweet, _recognises, read, is_imitated=True)
