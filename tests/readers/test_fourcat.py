"""What 4CAT and Zeeschuimer write. Each file is one conversation in another layout."""

import pandas as pd
import pytest

import polardash
from polardash import PolardashError
from tests.readers.test_platforms import ISO, LINKS, SHORT, WHEN, WHOLE, captured, lines

SECONDS, PAGE = 1740819600, "https://news.example/a"
META = {"__import_meta": {"source_platform": "twitter.com"}}
POST, REPOST = ["ann", "post", "", WHOLE], ["bob", "repost", "ann", WHOLE]
REPLY, QUOTE = ["cy", "reply", "ann", "No"], ["dee", "quote", "ann", "Yes"]


def adaptive(id, name, text, **fields):
    """Zeeschuimer rounded the outer id."""
    legacy = {"id_str": str(2**60 + id), "user_id_str": str(id), "created_at": WHEN}
    user = {"id_str": str(id), "screen_name": name}
    legacy |= {"full_text": text, **fields}
    return {"id": 2**60, "type": "adaptive", "legacy": legacy, "user": user}


def from_api(id, name, text, **fields):
    by = {"author_id": f"7{id}", "author_user": {"id": f"7{id}", "username": name}}
    return {"id": id, "created_at": ISO, "text": text, **by, **fields}


def uri(name):
    return f"at://did:plc:{name}/app.bsky.feed.post/1"


def dumped(name, text, **fields):
    author, record = {"did": f"did:plc:{name}", "handle": name}, {"created_at": ISO, "text": text}
    return {"uri": uri(name), "author": author, "record": record | fields, "indexed_at": ISO}


def message(id, chat, name, text, **fields):
    parties = {
        "_chat": {"id": 9, "username": chat},
        "_sender": {"id": name[1], "username": name[0]},
    }
    return {"id": id, "date": float(SECONDS), "message": text, "fwd_from": None} | parties | fields


FIRST = str(2**60 + 1)
ADAPTIVE = [
    adaptive(1, "ann", SHORT, entities=LINKS),
    adaptive(2, "bob", "RT @ann: Tea…", retweeted_status_id_str=FIRST),
    adaptive(3, "cy", "No", in_reply_to_status_id_str=FIRST, in_reply_to_user_id_str="1"),
    adaptive(4, "dee", "Yes", is_quote_status=True, quoted_status_id_str=FIRST),
]
CAPTURED = captured("1", "ann", "core", full_text=SHORT, entities=LINKS)
FROM_API = from_api("1", "ann", SHORT, entities=LINKS)
FACET = {"index": {"byte_start": 11, "byte_end": 21}, "features": [{"uri": PAGE}]}
TELEGRAM = (
    "id,thread_id,chat,author,author_username,body,reply_to,unix_timestamp,"
    "author_forwarded_from_name,author_forwarded_from_username,author_forwarded_from_id,"
    "link_attached\n"
)
FILES = {
    "adaptive": (
        lines(*({"source_platform": "twitter.com", "data": item} for item in ADAPTIVE)),
        [POST, REPOST, REPLY, QUOTE],
    ),
    "NDJSON, adaptive": (lines(*(item | META for item in ADAPTIVE)), [POST, REPOST, REPLY, QUOTE]),
    "NDJSON, X": (
        lines(
            captured("2", "bob", "core", retweeted_status_result={"result": CAPTURED}) | META,
            captured("3", "shop", "core") | META | {"promoted": True},
        ),
        [REPOST],
    ),
    "NDJSON, API v2": (
        lines(from_api("2", "bob", "Tea…", referenced_tweets=[FROM_API | {"type": "retweeted"}])),
        [REPOST],
    ),
    "NDJSON, Bluesky": (
        lines(
            dumped("ann", "Tea & cake news.ex…", facets=[FACET]),
            dumped("cy", "No", reply={"parent": {"uri": uri("eve")}})
            | {"4CAT_metadata": {"reply_to": "eve"}},
            dumped("dee", "Yes", embed={"record": {"uri": uri("ann")}}),
            dumped("fay", "No", reply={"parent": {"uri": uri("gone")}})
            | {"4CAT_metadata": {"reply_to": "Profile not found"}},
        ),
        [POST, ["cy", "reply", "eve", "No"], QUOTE, ["fay", "reply", "did:plc:gone", "No"]],
    ),
    "NDJSON, Telegram": (
        lines(
            message(1, "tea", ("ann", 71), "Tea & cake", media={"webpage": {"url": PAGE}}),
            message(1, "news", ("bob", 72), WHOLE, fwd_from={"from_id": {"user_id": 71}}),
            message(2, "tea", ("cy", 73), "No", reply_to={"reply_to_msg_id": 1}),
        ),
        [POST, REPOST, REPLY],
    ),
    "table, Telegram": (
        f"{TELEGRAM}tea-1,tea,tea,71,ann,Tea & cake,,{SECONDS},,,,{PAGE}\n"
        f"news-1,news,news,72,bob,{WHOLE},,{SECONDS},Ann A.,,71,{PAGE}\n"
        f"tea-2,tea,tea,73,cy,No,1,{SECONDS},,,,\n"
        f"news-2,news,news,,,Unsigned,,{SECONDS},,,,\n",
        [POST, REPOST, REPLY, ["news", "post", "", "Unsigned"]],
    ),
    "table, Bluesky": (
        "id,thread_id,created_at,author,author_id,body,quoted_post,quoted_user,replied_to_user,"
        "links,timestamp\n"
        + "".join(
            f"{uri(name)},{uri(name)},{ISO},{name},did:plc:{name},{cells},{SECONDS}.25\n"
            for name, cells in [
                ("ann", f"Tea & cake,,,,{PAGE}"),
                ("cy", "No,,,did:plc:ann,"),
                ("dee", "Yes,https://bsky.app/profile/ann/post/1,ann,,"),
                ("eve", "Gone,DELETED,,,"),
            ]
        ),
        [POST, REPLY, QUOTE, ["eve", "quote", "", "Gone"]],
    ),
}


@pytest.mark.parametrize("layout", FILES)
def test_authors_targets_texts_and_times(layout, write):
    content, expected = FILES[layout]
    posts = polardash.load(write(content)).table("posts")
    found = posts[["author", "kind", "target_author", "text"]].astype(object).fillna("")
    assert sorted(found.to_numpy().tolist()) == expected
    assert (posts.time == pd.Timestamp(ISO)).all()


def test_redacted_authors_are_no_account(write):
    row = f"tea-1,tea,tea,REDACTED,REDACTED,Tea,,{SECONDS},REDACTED,REDACTED,REDACTED,\n"
    with pytest.raises(PolardashError, match="no author"):
        polardash.load(write(TELEGRAM + row))
