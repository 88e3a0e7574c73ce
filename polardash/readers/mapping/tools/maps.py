"""Which column holds what, in each tool's export. Names are as `column_name` spells them."""

from typing import Any

from polardash.readers.mapping.tools.expressions import (
    Cells,
    ColumnMap,
    Link,
    first,
    from_json,
    path,
    replaced,
    unless,
    where,
)

# twitwi appends a quoted post to the text.
_TWITWI_TEXT = replaced("text", r"(?s)\s*« \S+: .* — https?://\S+ »")


def _twarc_links(entries: list[Any]) -> str:
    links = (
        e if isinstance(e, str) else e.get("unwound_url") or e.get("expanded_url") for e in entries
    )
    return " ".join(filter(None, links))


def _twarc_link(type: str, who: str) -> Link:
    """The layout of 2021 has all references in one column, as JSON."""

    def field(name: str) -> Cells:
        return from_json(
            "referenced_tweets",
            lambda entries: next((e.get(name) for e in entries if e["type"] == type), None),
        )

    id = first(f"referenced_tweets_{type}_id", field("id"))
    handle = f"{who}_username|{who}_user_username"
    return Link(
        when=id, id=id, author=handle, author_id=first(f"{who}_user_id", field("author_id"))
    )


def _unredacted(source: Cells) -> Cells:
    """4CAT can overwrite every column whose name starts with `author`."""
    return replaced(source, "^REDACTED$")


def _telegram_id(column: str) -> Cells:
    return path("chat", replaced(column, r"^.*-"))


MAPS = (
    ColumnMap(
        "twarc-csv",
        (
            "id",
            "text",
            "author_id",
            "referenced_tweets|referenced_tweets_retweeted_id|twarc_version",
        ),
        id="id",
        author="author_username",
        author_id="author_id",
        time="created_at",
        # The layout of 2021 writes texts as JSON, and later ones escape just the line breaks.
        text=first(
            from_json(where("text", '(?s)".*"', "text"), str), replaced("text", r"\\n", "\n")
        ),
        likes="public_metrics_like_count",
        links=from_json("entities_urls", _twarc_links),
        repost=_twarc_link("retweeted", "retweeted"),
        reply=_twarc_link("replied_to", "in_reply_to"),
        quote=_twarc_link("quoted", "quoted"),
    ),
    ColumnMap(
        "twitwi",
        ("id", "user_screen_name", "timestamp_utc|local_time", "retweeted_id|to_tweetid"),
        id="id",
        author="user_screen_name",
        author_id="user_id",
        time="timestamp_utc|local_time",
        text=_TWITWI_TEXT,
        likes="like_count",
        links="links",
        repost=Link("retweeted_id", "retweeted_id", "retweeted_user", "retweeted_user_id"),
        reply=Link("to_tweetid", "to_tweetid", "to_username", "to_userid"),
        quote=Link("quoted_id", "quoted_id", "quoted_user", "quoted_user_id"),
        context=where("match_query", "0|false", "id"),
    ),
    ColumnMap(
        "twitwi, Bluesky",
        ("uri", "user_did", "timestamp_utc"),
        # A repost's row is the original's, with the reposter added.
        id=first(path("repost_by_user_did", "uri"), "uri"),
        author="repost_by_user_handle|repost_by_user_did|user_handle",
        author_id="repost_by_user_did|user_did",
        # Clients set the time, some to the year 0. A repost has a time of its own.
        seen=unless("repost_by_user_did", "indexed_at_utc"),
        time=replaced("repost_timestamp_utc|timestamp_utc", r"^(-.*|\d{1,8})$"),
        text=_TWITWI_TEXT,
        likes="like_count",
        links="links",
        repost=Link("repost_by_user_did", "uri", "user_handle", "user_did"),
        reply=Link("to_post_uri", "to_post_uri", "", "to_user_did"),
        quote=Link(
            where("quoted_uri", ".*/app.bsky.feed.post/.*", "quoted_uri"),
            "quoted_uri",
            "quoted_user_handle",
            "quoted_user_did",
        ),
        context=where("match_query", "0|false", "uri"),
    ),
    ColumnMap(
        "rtweet",
        ("status_id", "screen_name", "is_retweet", "text"),
        id="status_id",
        author="screen_name",
        author_id="user_id",
        time="created_at",
        text=first(where("is_retweet", "true", replaced("retweet_text", "^NA$")), "text"),
        likes="favorite_count",
        links="urls_expanded_url",
        repost=Link("is_retweet", "retweet_status_id", "retweet_screen_name", "retweet_user_id"),
        reply=Link(
            "reply_to_status_id", "reply_to_status_id", "reply_to_screen_name", "reply_to_user_id"
        ),
        quote=Link("is_quote", "quoted_status_id", "quoted_screen_name", "quoted_user_id"),
        id_prefix="x",
    ),
    ColumnMap(
        "TCAT",
        ("id", "from_user_name", "text"),
        id="id",
        author="from_user_name",
        author_id="from_user_id",
        time="time|created_at",
        text="text",
        likes="favorite_count",
        links="urls_followed|urls_expanded",
        reply=Link("in_reply_to_status_id", "in_reply_to_status_id", "to_user_name"),
        quote=Link("quoted_status_id", "quoted_status_id"),
        reposts_by_text=True,
    ),
    ColumnMap(
        "NodeXL",
        ("vertex_1", "vertex_2", "relationship", "tweet"),
        id="imported_id",
        author="vertex_1",
        time="tweet_date_utc|relationship_date_utc",
        text="tweet",
        likes="favorite_count",
        links="urls_in_tweet",
        repost=Link(
            when=first("retweet_id", where("relationship", "retweet", "vertex_2")),
            id="retweet_id",
            author=where("relationship", "retweet", "vertex_2"),
        ),
        reply=Link(
            when=first("in_reply_to_tweet_id", where("relationship", "replies to", "vertex_2")),
            id="in_reply_to_tweet_id",
            author=where("relationship", "replies to", "vertex_2"),
        ),
        quote=Link(
            when=first("quoted_status_id", where("relationship", "quote", "vertex_2")),
            id="quoted_status_id",
            author=where("relationship", "quote", "vertex_2"),
        ),
        reposts_by_text=True,
    ),
    ColumnMap(
        "4CAT, Telegram",
        ("id", "chat", "body", "author_forwarded_from_id|author_forwarded_from_username"),
        id=_telegram_id("id"),
        # A message with no sender is the channel's own.
        author=_unredacted(first("author_username", unless("author", "chat"))),
        author_id=_unredacted("author"),
        time="unix_timestamp|timestamp",
        text="body",
        links="link_attached",
        repost=Link(
            when="author_forwarded_from_id|author_forwarded_from_username|"
            "author_forwarded_from_name",
            author="author_forwarded_from_username",
            author_id="author_forwarded_from_id|author_forwarded_from_name",
        ),
        reply=Link("reply_to", _telegram_id("reply_to")),
    ),
    ColumnMap(
        "4CAT",
        ("id", "author", "body", "thread_id|unix_timestamp|replied_to_user"),
        id="id",
        author=_unredacted("author"),
        author_id=_unredacted("author_id"),
        time="unix_timestamp|timestamp|created_at",
        text="body",
        likes="like_count|likes",
        links="urls|links",
        repost=Link("is_retweet|retweeted_user", author="retweeted_user"),
        reply=Link(
            "is_reply|replied_author|replied_user|replied_to_user",
            author="replied_author|replied_user|replied_to_user",
        ),
        quote=Link(
            "is_quote_tweet|quote_author|quoted_user|quoted_post",
            "quote_tweet_id",
            "quote_author|quoted_user",
        ),
    ),
)
