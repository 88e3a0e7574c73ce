"""One conversation in layouts that no reader was written for."""

import json

import pandas as pd
import pytest

from polardash import PolardashError
from polardash.readers import read_dataset
from tests.readers.test_layouts import all_ties

TRAM, BRIDGE = "The tram should reach the harbour", "Fix the bridges before any new tram"
POSTS = pd.DataFrame(
    [
        ("k1a7", "ann_b", "post", None, None, TRAM),
        ("k2b3", "bob_c", "repost", "ann_b", "k1a7", TRAM),
        ("k3c9", "cy_d", "reply", "ann_b", "k1a7", "And on to the ferry pier too"),
        ("k4d2", "dan_e", "post", None, None, BRIDGE),
        ("k5e8", "cy_d", "repost", "dan_e", "k4d2", BRIDGE),
        ("k6f4", "bob_c", "reply", "dan_e", "k4d2", "Which bridges do you mean"),
        ("k7g6", "ann_b", "quote", "dan_e", "k4d2", "They were mended last year"),
    ],
    columns=["id", "handle", "kind", "target", "parent", "words"],
)
WHEN = pd.Series(pd.date_range("2024-03-04 09:00", periods=7, freq="7min", tz="UTC"))
ID, HANDLE, KIND, TARGET, PARENT, WORDS = (POSTS[name] for name in POSTS)
NAME = HANDLE.map({"ann_b": "Ann B", "bob_c": "Sam", "cy_d": "Sam", "dan_e": "Dan E"})
NUMBERS = {"ann_b": "8801", "bob_c": "8802", "cy_d": "8803", "dan_e": "8804"}
RT = WORDS.where(KIND != "repost", "RT @" + TARGET + ": " + WORDS)
ISO, EPOCH = WHEN.dt.strftime("%Y-%m-%dT%H:%M:%SZ"), WHEN.dt.as_unit("s").astype(int)
ALL = "repost reply quote"


def only(kind, column):
    return column.where(kind == KIND)


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def local(format, zone="Europe/Berlin"):
    return WHEN.dt.tz_convert(zone).dt.strftime(format)


def records(make):
    rows = POSTS.assign(time=ISO, name=NAME, rt=RT).astype(object)
    return [make(row) for row in rows.where(rows.notna(), None).itertuples()]


def nested(row):
    record = {"id": row.id, "createTime": row.time, "content": row.words}
    record["creator"] = {"displayName": row.name, "handle": row.handle}
    key = {"repost": "repostOf", "reply": "replyTo", "quote": "quotedPost"}.get(row.kind)
    return record | ({key: {"id": row.parent, "creator": {"handle": row.target}}} if key else {})


def tree():
    rows = records(lambda r: {"id": r.id, "user": r.handle, "time": r.time, "text": r.rt})
    for reply, parent in ((5, 3), (2, 0)):
        rows[parent]["replies"] = [rows.pop(reply)]
    return json.dumps({"query": "tram", "items": rows})


# Each layout, and the relations that it can express.
LAYOUTS = {
    "display name called author": (
        table(author=NAME, username=HANDLE, time=ISO, text=RT),
        "repost",
    ),
    "handle in an unknown column": (
        table(user_name=NAME, alias=HANDLE, date=ISO, text=RT),
        "repost",
    ),
    "handle only in the link": (
        table(author=NAME, date=ISO, text=RT, url="https://x.com/" + HANDLE + "/status/1"),
        "repost",
    ),
    "author as JSON in a cell": (
        table(
            author='{"name": "' + NAME + '", "screen_name": "' + HANDLE + '"}', time=ISO, text=RT
        ),
        "repost",
    ),
    "unknown words throughout": (
        table(nr=ID, onderwerp="Tramplannen", schrijver=HANDLE, geplaatst=ISO, bericht=RT),
        "repost",
    ),
    "no header": (
        pd.DataFrame({0: ID, 1: ISO, 2: HANDLE, 3: RT}).to_csv(index=False, header=False),
        "repost",
    ),
    "constant type": (
        table(type="post", user=HANDLE, time=ISO, text=RT, replyToUser=only("reply", TARGET)),
        "repost reply",
    ),
    "constant kind": (
        table(kind="post", author=HANDLE, time=ISO, text=RT, replied_to=only("reply", TARGET)),
        "repost reply",
    ),
    "kinds in capitals, one unknown": (
        table(
            post_id=ID,
            account=HANDLE,
            posted=ISO,
            message=WORDS,
            post_type=["POLL", "SHARE", "COMMENT", "STATUS", "SHARE", "COMMENT", "QUOTE_POST"],
            parent_id=PARENT,
        ),
        ALL,
    ),
    "flags and one target": (
        table(
            screen_name=HANDLE,
            created_at=ISO,
            full_text=WORDS,
            is_retweet=KIND == "repost",
            is_reply=KIND == "reply",
            is_quote_status=KIND == "quote",
            original_author=TARGET,
        ),
        ALL,
    ),
    "ids alone": (
        table(
            tweetid=ID,
            userid=HANDLE.map(NUMBERS),
            user_screen_name=HANDLE,
            tweet_time=ISO,
            tweet_text=WORDS,
            in_reply_to_tweetid=only("reply", PARENT),
            quoted_tweet_tweetid=only("quote", PARENT),
            retweet_userid=only("repost", TARGET.map(NUMBERS)),
        ),
        ALL,
    ),
    "a row number called id": (
        table(
            id=range(7),
            comment_id=ID,
            author=HANDLE,
            time=ISO,
            body=WORDS,
            parent=only("reply", PARENT).fillna("0"),
        ),
        "reply",
    ),
    "the video's id and title on each comment": (
        table(
            video_id="v1",
            video_title="What the tram will cost us",
            cid=ID,
            author=HANDLE,
            time=ISO,
            comment=WORDS,
            reply_to=only("reply", PARENT),
        ),
        "reply",
    ),
    "reply_to names an account": (
        table(id=ID, sender=HANDLE, date=ISO, message=WORDS, reply_to=only("reply", TARGET)),
        "reply",
    ),
    "reply_to_id is an account's": (
        table(
            id=ID,
            user_id=HANDLE.map(NUMBERS),
            username=HANDLE,
            time=ISO,
            text=WORDS,
            reply_to_id=only("reply", TARGET.map(NUMBERS)),
        ),
        "reply",
    ),
    "parents under an unknown name": (
        table(id=ID, author=HANDLE, time=ISO, text=WORDS, antwoord_op=only("reply", PARENT)),
        "reply",
    ),
    "originals under an unknown name": (
        table(id=ID, author=HANDLE, time=ISO, text=WORDS, bron=only("repost", PARENT)),
        "repost",
    ),
    "flattened v1": (
        table(
            **{
                "id_str": ID,
                "created_at": ISO,
                "text": RT,
                "user.name": NAME,
                "user.screen_name": HANDLE,
                "user.created_at": "2011-01-01T00:00:00Z",
                "retweeted": False,
                "retweeted_status.user.screen_name": only("repost", TARGET),
                "quoted_status.user.screen_name": only("quote", TARGET),
                "in_reply_to_screen_name": only("reply", TARGET),
            }
        ),
        ALL,
    ),
    "4CAT's columns from another platform": (
        table(
            id=ID,
            thread_id="t",
            author=HANDLE,
            body=WORDS,
            timestamp=ISO,
            parent=only("reply", PARENT),
        ),
        "reply",
    ),
    "a column of answers beside that of parents": (
        table(
            tweet_id=ID,
            author_id=HANDLE,
            created_at=ISO,
            text=WORDS,
            response_tweet_id=ID.map({"k1a7": "k3c9", "k4d2": "k6f4"}),
            in_response_to_tweet_id=only("reply", PARENT),
        ),
        "reply",
    ),
    "only a column of answers": (
        table(
            id=ID,
            author=HANDLE,
            time=ISO,
            text=WORDS,
            response_id=ID.map({"k1a7": "k3c9", "k4d2": "k6f4"}),
        ),
        "",
    ),
    "TikTok comments": (
        table(
            cid=ID,
            uniqueId=HANDLE,
            createTimeISO=ISO,
            text=WORDS,
            repliesToId=only("reply", PARENT),
            replyCommentTotal=1,
        ),
        "reply",
    ),
    "Netvizz comments": (
        table(
            post_id="p",
            post_by="Harbour page",
            post_text="What do you think of the tram?",
            post_published="2024-03-04T08:00:00Z",
            comment_id=ID,
            comment_by=HANDLE,
            comment_message=WORDS,
            comment_published=ISO,
        ),
        "",
    ),
    "Hacker News": (
        table(id=ID, by=HANDLE, time=EPOCH, text=WORDS, parent=only("reply", PARENT)),
        "reply",
    ),
    "ConvoKit": (
        "\n".join(
            map(
                json.dumps,
                records(
                    lambda r: {
                        "id": r.id,
                        "speaker": r.handle,
                        "conversation_id": "c",
                        "reply-to": r.parent if r.kind == "reply" else None,
                        "timestamp": r.time,
                        "text": r.words,
                    }
                ),
            )
        ),
        "reply",
    ),
    "Discord": (
        json.dumps(
            {
                "channel": {"id": "1", "name": "tram"},
                "messages": records(
                    lambda r: {
                        "id": r.id,
                        "type": "Reply" if r.kind == "reply" else "Default",
                        "timestamp": r.time,
                        "content": r.words,
                        "author": {"id": NUMBERS[r.handle], "name": r.handle, "nickname": r.name},
                        "reference": {"messageId": r.parent} if r.kind == "reply" else None,
                    }
                ),
            },
            indent=1,
        ),
        "reply",
    ),
    "YouTube's API": (
        json.dumps(
            {
                "kind": "youtube#commentListResponse",
                "items": records(
                    lambda r: {
                        "kind": "youtube#comment",
                        "id": r.id,
                        "snippet": {
                            "textOriginal": r.words,
                            "authorDisplayName": f"@{r.handle}",
                            "authorChannelId": {"value": NUMBERS[r.handle]},
                            "publishedAt": r.time,
                            "parentId": r.parent if r.kind == "reply" else None,
                        },
                    }
                ),
            }
        ),
        "reply",
    ),
    "edges named for their ends": (
        table(
            SOURCE_USER=HANDLE,
            TARGET_USER=TARGET.fillna(HANDLE),
            POST_ID=ID,
            TIMESTAMP=ISO,
            TYPE=KIND.replace("post", "repost"),
        ),
        ALL,
    ),
    "nested JSON": ("\n".join(map(json.dumps, records(nested))), ALL),
    "replies within their parents": (tree(), "repost reply"),
    "v2's names with other ties": (
        json.dumps(
            records(
                lambda r: {
                    "id": r.id,
                    "author_id": r.handle,
                    "created_at": r.time,
                    "text": r.words,
                    "parent_id": r.parent if r.kind == "reply" else None,
                }
            )
        ),
        "reply",
    ),
}
TIMES = {
    "abbreviation": {"time": local("%Y-%m-%d %H:%M:%S %Z")},
    "abbreviation after a written date": {
        "time": local("%b %d, %Y %I:%M %p %Z", "America/New_York")
    },
    "abbreviation before the year": {
        "time": local("%a %b %d %H:%M:%S %Z %Y", "America/Los_Angeles")
    },
    "GMT+1": {"time": local("%d %b %Y %H:%M GMT+1")},
    "JavaScript": {"time": local("%a %b %d %Y %H:%M:%S GMT%z (Central European Standard Time)")},
    "date and clock": {"Date": local("%Y-%m-%d", "UTC"), "Time": local("%H:%M", "UTC")},
    "date, clock and offset": {"day": local("%d.%m.%Y"), "hour": local("%H:%M"), "tz": "+01:00"},
    "a day and an exact column": {"date": local("%Y-%m-%d"), "timestamp_ms": EPOCH * 1000},
    "an exact column of no known name": {"date": local("%Y-%m-%d"), "ts": EPOCH},
    "a local time and an exact one": {"time": local("%Y-%m-%d %H:%M"), "unix_timestamp": EPOCH},
    "an unclear date and an exact column": {"date": local("%d/%m/%Y %H:%M"), "epoch": EPOCH},
    "the time of collection": {"created_at": ISO, "timestamp": 1735689600},
    "a backdated post": {
        "created_at": ISO.where(ID != "k1a7", "1999-01-01T00:00:00Z"),
        "indexed_at": ISO,
    },
    "a time ago and an exact column": {"time": "2 days ago", "time_parsed": EPOCH + 0.5},
    "Chinese": {"time": local("%Y年%m月%d日 %H:%M", "UTC")},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_authors_ties_and_times(layout, write):
    content, relations = LAYOUTS[layout]
    data, tied = read_dataset([write(content)]), POSTS[KIND.isin(relations.split())]
    assert data.names(data.posts.author) == HANDLE.tolist()
    assert all_ties(data) == sorted(tied[["handle", "target", "kind"]].to_numpy().tolist())
    assert data.posts.time.tolist() == EPOCH.tolist()


@pytest.mark.parametrize("spelling", TIMES)
def test_times(spelling, write):
    data = read_dataset([write(table(author=HANDLE, text=WORDS, **TIMES[spelling]))])
    assert data.posts.time.tolist() == EPOCH.tolist()


def test_an_abbreviation_of_several_zones_needs_the_zone(write):
    path = write(table(author=HANDLE, text=WORDS, time=local("%Y-%m-%d %H:%M %Z", "Asia/Kolkata")))
    with pytest.raises(PolardashError, match="“IST”, which does not name one time zone"):
        read_dataset([path])
    assert read_dataset([path], timezone="Asia/Kolkata").posts.time.tolist() == EPOCH.tolist()


@pytest.mark.parametrize(("order", "format"), [("day-first", "%d/%m"), ("month-first", "%m/%d")])
def test_the_order_of_dates_can_be_given(order, format, write):
    path = write(table(author=HANDLE, text=WORDS, time=local(f"{format}/%Y %H:%M", "UTC")))
    assert read_dataset([path], dates=order).posts.time.tolist() == EPOCH.tolist()


@pytest.mark.parametrize(
    "content",
    [
        "source,target,type\na,b,Retweet\na,c,Mention\nb,c,Reply\nc,a,Like\n",
        "from,to,n_retweets,n_replies,n_mentions\na,b,1,0,0\na,c,0,0,4\nb,c,0,1,1\n",
        '<graphml><key id="k" for="edge" attr.name="interaction"/><graph edgedefault="directed">'
        + "".join(
            f'<edge source="{a}" target="{b}"><data key="k">{kind}</data></edge>'
            for a, b, kind in [["a", "b", "retweet"], ["a", "c", "mention"], ["b", "c", "reply"]]
        )
        + "</graph></graphml>",
    ],
    ids=["a column of kinds", "a count for each kind", "GraphML"],
)
def test_a_mention_in_a_graph_is_no_repost(content, write):
    assert all_ties(read_dataset([write(content)])) == [["a", "b", "repost"], ["b", "c", "reply"]]


def test_numbers_that_each_chat_counts_anew_tie_no_two_chats(write):
    rows = "a,1,ann,x,\na,2,bob,y,1\nb,1,cy,z,\nb,3,dan,w,1\nb,4,eve,v,2\n"
    data = read_dataset([write("chat,id,sender,message,reply_to_msg_id\n" + rows)])
    assert all_ties(data) == [["bob", "ann", "reply"], ["dan", "cy", "reply"]]


def test_two_people_of_one_name_stay_apart_by_their_ids(write):
    data = read_dataset(
        [write(table(name=NAME, author_name=NAME, author_id=HANDLE.map(NUMBERS), text=WORDS))]
    )
    assert data.handles.to_pylist() == ["Ann B", "Dan E", "Sam (8802)", "Sam (8803)"]


def test_a_table_that_only_describes_authors_is_one_of_accounts(write):
    data = read_dataset([write(table(author=HANDLE, text=RT))])
    data = read_dataset([write("author,party\nann_b,Green\nbob_c,Red\n")], earlier=data)
    assert len(data.posts) == 7
    assert data.attributes["party"].to_pylist() == ["Green", "Red", None, None]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (
            table(author=HANDLE, text=WORDS, reply_chain=only("reply", TARGET + " x")),
            "“reply_chain” may say",
        ),
        (table(author=HANDLE, text=WORDS, date="3 hours ago"), "“date” may say"),
        (table(author=HANDLE, text=WORDS, target_author=TARGET), "5 rows name a target"),
        (table(user_id=HANDLE.map(NUMBERS), text=RT), "Authors are known by number"),
        (table(id=ID, author=HANDLE, text=WORDS, parent_id="t1_gone"), "parents of 7 of the 7"),
        (table(author=HANDLE, text="RT @eve: The tram sh…"), "7 of the 7 reposts are cut short"),
        (
            table(author="ann", text="a", time=["1970-01-02", *["2024-03-04"] * 99]),
            "as far as 1970-01-02",
        ),
        (
            json.dumps(records(lambda r: {"id": r.id, "author_id": "1", "text": r.words})),
            "has no reposts",
        ),
    ],
    ids=range(8),
)
def test_what_is_doubtful_is_noted(content, note, write):
    assert note in " ".join(read_dataset([write(content)]).facts.receipt["notes"])
