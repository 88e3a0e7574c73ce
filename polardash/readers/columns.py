"""The parts that a table's columns can play, and the names that tools give them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from polardash.core.dataset import POST, QUOTE, REPLY, REPOST
from polardash.errors import InputError

# Patterns match a name without its underscores. Of a part's patterns, the first is the likeliest.
_WITHIN = "^((snippet|top_level_comment|data|node|legacy|attributes|record|public_metrics|stats)_)+"
_POST = "(tweet|status|post|comment|message|msg|toot|reply)"
_REPOST = "(retweet|repost|reblog|boost|forward|share)(e?d|ged)?"
_WHO = (
    "(author|user|account|owner|poster|sender|creator|commenter|speaker|from|by|profile|authormeta)"
)
HANDLE = f"({_WHO}{{0,2}}(screenname|username|handle|login|uniqueid|acct)|twitterhandle)"
ACCOUNT_ID = f"(external)?{_WHO}{{1,2}}(channel)?(id|idstr|did|idvalue)"
DISPLAY_NAME = f"{_WHO}{{1,2}}(display|full|nick)?name|displayname|nick(name)?"
_ACCOUNT = (
    *("author", f"{_WHO}{{0,2}}screenname", HANDLE, f"{_WHO}{{1,2}}"),
    "autor|auteur|autore|usuario|utilisateur|utente|(be)?nutzer(name)?|автор|用户(昵称|名)|作者",
    DISPLAY_NAME,
    f"{_POST}({HANDLE}|{_WHO}|{DISPLAY_NAME})",
)
_END = "(user|account|author|node|subreddit|channel|domain)?(name|id)?"
POST_ID = f"{_POST}?(id|idstr|uri|cid)"
_TIME = (
    "time",
    f"(parsed)?{_POST}?(created?|creation|publish(ed)?|posted|sent|taken)(at|on|time|date)?(utc|iso)?",
    f"{_POST}?(unix|utc)?(timestamp|datetime|epoch|unixtime|time)(utc|ms|parsed)?",
    f"{_POST}?date(utc|unixtime|created|posted|published)?|day",
    "datum|zeit|fecha|data|дата|(发布)?时间",
)
_KIND = (
    "kind",
    f"({_POST}|edge|interaction|reference|engagement)?type|relation(ship)?|interaction",
)
# How a column's name begins if it says what a post refers to. The first that fits counts.
RELATIONS = {
    "target": f"(target|original|referenced?|retweetorquote|recipient|receiver){_POST}?",
    "reposted": f"(is)?({_REPOST}|rt|fwd){_POST}?(of|from)?",
    "replied_to": f"((in|is)?(reply|replying|replied|replies|response)(to|of)?|parent|to){_POST}?",
    "quoted": f"(is)?quoted?{_POST}?",
}
_ENDINGS = {
    "": "",
    "post": POST_ID,
    "account_id": ACCOUNT_ID,
    "handle": f"{HANDLE}|{_WHO}",
    "name": f"{DISPLAY_NAME}|name",
    "text": "(extendedtweet)?(full|raw)?(text|content)",
    "link": "url|link",
}
PARTS: dict[str, dict[str, Sequence[str]]] = {
    "posts": {
        "author": (*_ACCOUNT, ACCOUNT_ID),
        "text": (
            "text",
            f"{_POST}?(full|raw|rendered)?(text|content|body|message)(original|display)?",
            "tweet|message|comment|selftext|caption|desc|post",
            "texto|texte|testo|inhalt|kommentar|comentario|текст|(微博)?正文|(评论)?内容",
        ),
        "time": _TIME,
        "id": ("id", POST_ID, "cid|pk|restid"),
        "kind": _KIND,
        # These are found by RELATIONS, and by what they hold.
        **dict.fromkeys(("target_author", "target_id", "reposted", "reposted_id"), ()),
        **dict.fromkeys(("replied_to", "replied_to_id", "quoted", "quoted_id"), ()),
        "author_id": (f"{_WHO}idstr", ACCOUNT_ID),
        "likes": ("likes", "(likes?|favou?rites?|digg)count|n?likes|favou?rites|点赞数"),
    },
    "edges": {
        "source": (
            "source",
            f"from|src|(from|source){_END}|(vertex|node|user)1|retweeter|sender|u",
        ),
        "target": (
            "target",
            f"to|dst|(to|target){_END}|(vertex|node|user)2|retweeted|receiver|recipient|v",
        ),
        "weight": ("weight", "edgeweight", "count", "value", "n", "frequency", "retweets", "w"),
        "time": _TIME,
        "kind": (*_KIND, "label"),
        "text": ("text",),
        "sign": ("sign", "polarity|valence|linksentiment"),
    },
    "accounts": {"account": ("account", HANDLE, "user|author|node", "id", ACCOUNT_ID, "name")},
    "follows": {
        "follower": ("follower", "followerid|source|from|user|account"),
        "followed": ("followed", "followedid|followee|following|follows|friend|target|to"),
    },
    "domains": {
        "domain": ("domain", "website|site|host|url"),
        "political": ("political", "ideology"),
        "science": ("science",),
        "moderacy": ("moderacy",),
    },
    "post_columns": {"id": ("id", POST_ID)},
}
REQUIRED = {
    "posts": ("author",),
    "edges": ("source", "target"),
    "accounts": ("account",),
    "follows": ("follower", "followed"),
    "domains": ("domain",),
    "post_columns": ("id",),
}
# The further columns that pages build on.
WELL_KNOWN = {
    "thread": ("(conversation|thread|link|root|submission|discussion)id(str)?|torootposturi",),
    "venue": ("subreddit|videoid|channel|chat|forum|board",),
    "language": ("(tweet)?lang(uage)?|languageguess",),
    "client": ("sourcelabel|sourcename|statussource|tweetclientname",),
}
_KIND_WORDS = {
    QUOTE: "quot(e|ed|es|ing)(tweet|post|status|retweet)?",
    REPOST: "(retweet|repost|reblog|boost|share|forward|crosspost)(s|e?d|ged)?|rt",
    REPLY: "repl(y|ies|ied)(to)?|comments?|response|answer",
    POST: "(original)?(post|tweet|status)|default|original|submission|message|mention.*",
}
_SIGNS = {
    **dict.fromkeys(("+", "positive", "pos", "agree", "agreement", "support", "trust"), 1.0),
    **dict.fromkeys(("-", "−", "negative", "neg", "disagree", "disagreement", "distrust"), -1.0),
    **dict.fromkeys(("attack", "oppose"), -1.0),
    "neutral": 0.0,
}


def column_name(written: object) -> str:
    """`Target Author`, `target-author` and `targetAuthor` are all `target_author`."""
    return _plain(str(written))


@lru_cache(maxsize=4096)
def _plain(written: str) -> str:
    plain = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFKC", written))
    # Marks are parts of letters in Hindi and Thai.
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
    return "_".join(spaced.lower().split())


def named(names: Iterable[str], *patterns: str) -> list[str]:
    """The names that fit, in the order of the patterns, and the plainest first."""
    spellings = {name: _spellings(name) for name in sorted(names, key=lambda n: (len(n), n))}
    fitting = (
        name
        for which in (0, 1)
        for pattern in map(re.compile, patterns if spellings else ())
        for name, letters in spellings.items()
        if pattern.fullmatch(letters[which])
    )
    return list(dict.fromkeys(fitting))


@lru_cache(maxsize=4096)
def _spellings(name: str) -> tuple[str, str]:
    """A name's letters, with and without those of the records that an API wraps a post in."""
    return re.sub("[_.]", "", name), re.sub("[_.]", "", re.sub(_WITHIN, "", name))


@lru_cache(maxsize=4096)
def relation_of(name: str) -> tuple[str, str] | None:
    """What a name says that a post refers to, and how: `in_reply_to_id` is ("replied_to", "post").

    The second is "handle", "account_id", "name", "post", "text", "link", or "" if it does not say.
    """
    letters = _spellings(name)[1].replace("userrt", "rtuser")
    for relation, start in RELATIONS.items():
        for end in range(len(letters), 1, -1):
            if re.fullmatch(start, letters[:end]):
                for how, ending in _ENDINGS.items():
                    if re.fullmatch(ending, letters[end:]):
                        return relation, how
    return None


@lru_cache(maxsize=4096)
def kind_of(word: str) -> int | None:
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", word)).lower()
    return next((kind for kind, words in _KIND_WORDS.items() if re.fullmatch(words, letters)), None)


def sign_of(written: str) -> float | None:
    try:
        number = float(written.replace("−", "-").replace(",", "."))
    except ValueError:
        return _SIGNS.get(written.lower())
    return float((number > 0) - (number < 0))


def parse_choices(choices: Mapping[str, str]) -> dict[str, str]:
    """A user's columns by part. An empty name says that no column plays the part."""
    known = list(dict.fromkeys(part for parts in PARTS.values() for part in parts))
    parsed = {column_name(part): column_name(column) for part, column in choices.items()}
    for part in parsed:
        if part not in known:
            raise InputError(f"No column can be “{part}”. The parts are: {', '.join(known)}.")
    return parsed


def chosen_kind(chosen: dict[str, str]) -> str:
    return next((k for k in ("posts", "edges") if any(map(chosen.get, REQUIRED[k]))), "")


def has_required(names: Sequence[str], kind: str) -> bool:
    return all(named(names, *PARTS[kind][part]) for part in REQUIRED[kind])


def named_kind(names: Sequence[str]) -> str:
    """What a table's names alone say that it is. `posts` may yet turn out to list accounts."""
    if "author" in names:
        return "posts"
    if {"source", "target"} <= {*names}:
        return "edges"
    if named(names, "follower(id)?") and has_required(names, "follows"):
        return "follows"
    is_rated = named(names, "political|science|moderacy|ideology|twitterhandle")
    if ("domain" in names and is_rated) or {"source", "bias"} <= {*names}:
        return "domains"
    authors = named(names, *PARTS["posts"]["author"])
    has_text = named(names, *PARTS["posts"]["text"])
    if has_required(names, "edges") and not (has_text and {*authors} - {"from", "from_id"}):
        return "edges"
    if authors:
        return "posts"
    if named(names, "id") and named(names, "label|name"):
        return "accounts"
    return "post_columns" if has_required(names, "post_columns") else ""


def is_header(cells: Sequence[object], kind: str, chosen: dict[str, str]) -> bool:
    """Whether a row names what a table of this kind needs, or of any if none is given."""
    names = [column_name(cell) for cell in cells if len(str(cell)) < 100]
    if REQUIRED.get(kind, ("author",))[0] in names and kind != "edges":
        return True
    if any(chosen.get(part) in names for part in ("author", *REQUIRED.get(kind, ("source",)))):
        return True
    return (
        has_required(names, kind) or named_kind(names) == kind if kind else bool(named_kind(names))
    )
