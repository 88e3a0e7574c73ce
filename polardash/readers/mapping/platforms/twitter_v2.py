"""Twitter's API v2: pages, streams, twarc's flattened posts and academictwitteR's two files."""

from typing import Any

from polardash.core.dataset import QUOTE, REPLY, REPOST
from polardash.readers.collection import CONTEXT
from polardash.readers.columns import kind_of
from polardash.readers.mapping.platforms.rows import (
    NOT_A_POST,
    Context,
    Fields,
    Format,
    Link,
    Rows,
    Scalar,
    UnreadableTime,
    identifier,
    seconds,
    word,
)
from polardash.readers.mapping.platforms.twitter_v1 import Entities, expanded
from polardash.readers.mapping.post_text import linked_author, without_repost_prefix


class User(Fields):
    id: Scalar = None
    username: str | None = None


class Mentions(Entities):
    mentions: list[User] | None = None


class Note(Fields):
    text: str | None = None
    entities: Mentions | None = None


class Metrics(Fields):
    like_count: Scalar = None


class Tweet(Note):
    """Also an entry of `referenced_tweets`, which has all the fields when flattened."""

    id: Scalar = None
    type: str | None = None
    author_id: Scalar = None
    author: User | None = None
    # 4CAT's name for `author`.
    author_user: User | None = None
    created_at: Scalar = None
    conversation_id: Scalar = None
    lang: Any = None
    source: Any = None
    note_tweet: Note | None = None
    public_metrics: Metrics | None = None
    in_reply_to_user_id: Scalar = None
    in_reply_to_user: User | None = None
    referenced_tweets: "list[Tweet] | None" = None
    edit_history_tweet_ids: list[Scalar] | None = None
    # X now says "post" wherever it said "tweet".
    note_post: Note | None = None
    referenced_posts: "list[Tweet] | None" = None
    edit_history_post_ids: list[Scalar] | None = None


class Includes(Fields):
    users: list[User] | None = None
    tweets: list[Tweet] | None = None
    posts: list[Tweet] | None = None


class Page(Includes):
    """academictwitteR stores a page's includes on their own, at the top of a second file."""

    data: list[Tweet] | Tweet | None = None
    includes: Includes | None = None


def _read_page(page: Page, rows: Rows) -> str | None:
    includes = page.includes or page
    tweets = includes.tweets or includes.posts or ()
    for user in includes.users or ():
        rows.account(user.id, user.username)
    if not page.data:
        for tweet in tweets:
            rows.original(identifier(tweet.id), _author(tweet, rows), _text(tweet))
        return CONTEXT if includes.users or tweets else NOT_A_POST
    included = {tweet.id: tweet for tweet in tweets}
    for tweet in page.data if isinstance(page.data, list) else [page.data]:
        try:
            if reason := _read_tweet(tweet, rows, included):
                rows.refused.append(reason)
        except UnreadableTime:
            rows.refused.append("unreadable time")
    return None


def _read_tweet(
    tweet: Tweet, rows: Rows, included: dict[Scalar, Tweet] | None = None
) -> str | None:
    if tweet.text is None:
        return NOT_A_POST
    id, author, time = identifier(tweet.id), _author(tweet, rows), seconds(tweet.created_at)
    referenced = {
        kind_of(entry.type or ""): included.get(entry.id, entry) if included else entry
        for entry in tweet.referenced_tweets or tweet.referenced_posts or ()
    }
    for mention in (tweet.entities.mentions if tweet.entities else None) or ():
        rows.account(mention.id, mention.username)
    context = Context(identifier(tweet.conversation_id), None, word(tweet.lang), word(tweet.source))
    named, words = without_repost_prefix(tweet.text)
    # Unless a request asks for the references, only the text shows a repost.
    by_text = Tweet() if named and not referenced else None
    if original := referenced.get(REPOST) or by_text:
        if author_of_original := _author(original, rows):
            rows.account(original.author_id, named)
        text = _text(original) or expanded(words, tweet.entities)
        rows.repost(
            id,
            author,
            time,
            text,
            Link(author_of_original or named, identifier(original.id)),
            context,
        )
        return None
    text, reply, quote = _text(tweet), None, None
    if parent := referenced.get(REPLY):
        handle = tweet.in_reply_to_user.username if tweet.in_reply_to_user else None
        replied = rows.account(tweet.in_reply_to_user_id, handle) or _author(parent, rows)
        reply = Link(replied, identifier(parent.id))
    if quoted := referenced.get(QUOTE):
        quoted_id = identifier(quoted.id)
        quote = Link(_author(quoted, rows) or linked_author(text, quoted_id), quoted_id)
    versions = tweet.edit_history_tweet_ids or tweet.edit_history_post_ids or []
    if len(versions) > 1 and tweet.id in versions:
        rows.into.superseded += map(str, versions[: versions.index(tweet.id)])
    likes = tweet.public_metrics.like_count if tweet.public_metrics else None
    rows.post(id, author, time, text, likes, reply, quote, context)
    return None


def _author(tweet: Tweet, rows: Rows) -> str | None:
    if user := tweet.author or tweet.author_user:
        return rows.account(tweet.author_id or user.id, user.username)
    return identifier(tweet.author_id)


def _text(tweet: Tweet) -> str:
    note = tweet.note_tweet or tweet.note_post
    whole = note if note and note.text else tweet
    return expanded(whole.text, whole.entities or tweet.entities)


def _is_tweet(record: Any) -> bool:
    if not (isinstance(record, dict) and "id" in record and "text" in record):
        return False
    # polardash's own table may have an author_id too, beside an author that is a name.
    marks: tuple[str, ...] = "author_id", "edit_history_tweet_ids", "referenced_tweets"
    marks += "edit_history_post_ids", "referenced_posts"
    has_name = any(
        isinstance(record.get(key), str) for key in ("author", "username", "screen_name")
    )
    return any(mark in record for mark in marks) and not has_name


def _is_page(record: dict[str, Any]) -> bool:
    data, users = record.get("data"), record.get("users")
    if isinstance(users, list) and users and isinstance(users[0], dict):
        return "username" in users[0] and "id" in users[0]
    return _is_tweet(data[0] if isinstance(data, list) and data else data)


PAGES = Format("Twitter v2", Page, _is_page, _read_page)
POSTS = Format("Twitter v2, flattened", Tweet, _is_tweet, _read_tweet, is_imitated=True)
