"""Each format's traps, in records written for the purpose, and other tools' real exports."""

import json

import pandas as pd
import pytest

import polardash

WHEN = "Sat Mar 01 09:00:00 +0000 2025"
ISO = "2025-03-01T09:00:00.000Z"
LINKS = {"urls": [{"url": "https://t.co/a", "expanded_url": "https://news.example/a"}]}
SHORT, WHOLE = "Tea &amp; cake https://t.co/a", "Tea & cake https://news.example/a"
URI = "at://did:plc:ann/app.bsky.feed.post/1"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def tweet(id, name, **fields):
    user = {"id_str": str(len(name) * 100 + ord(name[0])), "screen_name": name}
    return {"id_str": id, "created_at": WHEN, "user": user, "text": "cut…", **fields}


def captured(id, name, layout, **legacy):
    user = {"rest_id": name + "1", layout: {"screen_name": name}}
    legacy = {"created_at": WHEN, "full_text": "cut…", **legacy}
    return {"rest_id": id, "core": {"user_results": {"result": user}}, "legacy": legacy}


NOTE = {"note_tweet": {"note_tweet_results": {"result": {"text": SHORT, "entity_set": LINKS}}}}
V2_ORIGINAL = {"id": "1", "author_id": "7", "text": SHORT, "entities": LINKS}
V2_REPOST = {
    "id": "2",
    "author_id": "8",
    "created_at": ISO,
    "text": "RT @ann: Tea…",
    "referenced_tweets": [{"type": "retweeted", "id": "1"}],
}
INCLUDES = {
    "users": [{"id": "7", "username": "ann"}, {"id": "8", "username": "bob"}],
    "tweets": [V2_ORIGINAL],
}
REPOSTS = {
    "v1.1": [
        lines(
            tweet(
                "2",
                "bob",
                retweeted_status=tweet(
                    "1", "ann", extended_tweet={"full_text": SHORT, "entities": LINKS}
                ),
            ),
            {"limit": {"track": 3}},
        )
    ],
    "v2 page": [lines({"data": [V2_REPOST], "includes": INCLUDES})],
    "v2 stream, indented": [json.dumps({"data": V2_REPOST, "includes": INCLUDES}, indent=1)],
    "academictwitteR": [json.dumps([V2_REPOST]), json.dumps(INCLUDES)],
    **{
        f"Zeeschuimer, {layout}": [
            lines(
                {
                    "source_platform": "twitter.com",
                    "data": captured(
                        "2",
                        "bob",
                        layout,
                        retweeted_status_result={
                            "result": {"tweet": captured("1", "ann", layout) | NOTE}
                        },
                    ),
                },
                {
                    "source_platform": "twitter.com",
                    "data": captured("3", "shop", layout) | {"promoted": True},
                },
            )
        ]
        for layout in ("legacy", "core")
    },
    "TCAT": [
        f"id\ttime\tfrom_user_name\ttext\turls_expanded\n2\t1740819600\tbob\tRT @ann: {SHORT}\thttps://news.example/a\n"
    ],
    "rtweet": [
        "status_id,user_id,screen_name,created_at,text,is_retweet,retweet_screen_name,retweet_text,"
        f"urls_expanded_url\nx2,x8,bob,2025-03-01 09:00:00,Tea…,TRUE,ann,{SHORT},https://news.example/a\n"
    ],
    "4CAT": [
        "id,thread_id,unix_timestamp,author,body,is_retweet,retweeted_user,urls\n"
        f"2,2,1740819600,bob,RT @ann: {SHORT},yes,ann,https://news.example/a\n"
    ],
    "a table of one's own": [f"Date,Username,Content,Retweeted User\n{ISO},bob,{WHOLE},ann\n"],
    "a table in German": [f"Wann,Wer,Inhalt\n{ISO},bob,RT @ann: {WHOLE}\n"],
}


@pytest.mark.parametrize("format", REPOSTS)
def test_a_repost_has_its_target_and_whole_text(format, write):
    files = [write(content, str(number)) for number, content in enumerate(REPOSTS[format])]
    conversation = polardash.load(files)
    posts = conversation.table("posts")
    assert posts[["author", "kind", "target_author", "text"]].to_numpy().tolist() == [
        ["bob", "repost", "ann", WHOLE]
    ]
    assert posts.time[0] == pd.Timestamp(ISO)
    receipt = conversation.receipt
    assert receipt["rows"] == 1 + sum(receipt["skipped"].values())


@pytest.mark.parametrize(
    "wire",
    [
        lambda did, change: {"did": did, "commit": change | {"operation": "create"}},
        lambda did, change: {"payload": change | {"did": did, "operation": "create"}},
        lambda did, change: {"type": "record", "record": change | {"did": did, "action": "create"}},
    ],
)
def test_bluesky_streams(wire, write):
    link = {
        "index": {"byteStart": 6, "byteEnd": 16},
        "features": [{"uri": "https://news.example/a"}],
    }
    changes = [
        ("ann", "post", {"text": "Café news.ex…", "facets": [link], "createdAt": ISO}),
        ("bob", "repost", {"subject": {"uri": URI}, "createdAt": ISO}),
        ("bob", "like", {"subject": {"uri": URI}}),
    ]
    events = [
        wire(
            f"did:plc:{name}",
            {"collection": f"app.bsky.feed.{kind}", "rkey": "1", "record": record},
        )
        for name, kind, record in changes
    ]
    conversation = polardash.load(write(lines(*events)))
    repost = conversation.table("posts").iloc[1]
    assert (repost.target_author, repost.text) == ("did:plc:ann", "Café https://news.example/a")
    assert conversation.receipt["skipped"] == {"like": 1}


def test_mastodon_names_accounts_by_server(write):
    def status(name, **fields):
        account = {"id": "1", "acct": name, "url": f"https://a.example/@{name}"}
        return {"uri": f"u/{name}", "account": account, "content": "", **fields}

    original = status("ann", content='<p>See <a href="https://news.example/a">news.ex</a></p>')
    post = polardash.load(write(lines(status("bob", reblog=original)))).table("posts").iloc[0]
    assert (post.target_author, post.text) == ("ann@a.example", "See https://news.example/a")


def test_reddit_replies_find_their_parents_and_deleted_is_no_one(write):
    comments = [
        {"id": id, "author": name, "body": "no", "parent_id": parent, "created_utc": "1740819600"}
        for id, name, parent in [
            ("a", "bob", "t3_a"),
            ("b", "[deleted]", "t1_a"),
            ("c", "cy", "t1_b"),
        ]
    ]
    submission = {"id": "a", "author": "ann", "title": "Tea", "created_utc": 1740819000}
    conversation = polardash.load(
        write(lines(*comments)), write(lines(submission), "s"), relation="reply"
    )
    assert conversation.table("edges").to_numpy().tolist() == [["bob", "ann", 1]]
    assert [conversation.receipt[n] for n in ("posts", "authors", "without_author")] == [4, 3, 1]


def test_a_cut_line_costs_that_line_only(write):
    records = [tweet("1", "ann", text="half \ud83d"), tweet("2", "bob")]
    for content in (lines(*records)[:-40], json.dumps(records, indent=1)[:-40]):
        receipt = polardash.load(write(content)).receipt
        assert (receipt["posts"], receipt["skipped"]) == (1, {"broken line": 1})
