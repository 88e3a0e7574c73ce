"""What a table is, and which of its columns plays which part: as named, chosen or suggested."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import pyarrow as pa

from polardash.errors import InputError
from polardash.readers.cells import NOT_AVAILABLE
from polardash.readers.collection import FURTHER
from polardash.readers.posts import KINDS, sign_of
from polardash.readers.table import Layouts, Table, column_name, is_header

_HANDLE = (
    "screen_name|username|user_name|handle|user_screen_name|user_username|user_handle|"
    "author_username|author_screen_name|author_handle|twitter_handle|screenname|user"
)
_TIME = (
    "time|created_at|timestamp|datetime|date_time|created_utc|created|published_at|posted_at|"
    "publish_date|tweet_time|tweet_created_at|post_date|date|published|posted"
)
_POST_ID = "id|id_str|tweet_id|tweetid|post_id|status_id|message_id|comment_id|uri"
_KIND = "kind|type|tweet_type|post_type|relation|relationship|interaction|edge_type"
# For each part, the names that a column goes by. The first that a table has is suggested.
PARTS: dict[str, dict[str, str]] = {
    "posts": {
        "author": f"author|{_HANDLE}|author_name|account|from_user|poster|sender|author_id|"
        "user_id|userid",
        "text": "text|full_text|tweet_text|raw_content|content|body|tweet|message|post_text|"
        "comment|caption|post",
        "time": _TIME,
        "id": _POST_ID,
        "kind": _KIND,
        "target_author": "target_author|target_user|target|to_user|original_author",
        "target_id": "target_id|parent_id|original_id|retweeted_id|retweet_tweetid",
        "reposted": "reposted|retweeted_user|retweeted_username|retweeted_screen_name|"
        "retweet_screen_name|reposted_user|retweeted_author|retweet_of|rt_user|"
        "retweeted_user_id|retweet_userid",
        "replied_to": "replied_to|in_reply_to_screen_name|in_reply_to_username|"
        "reply_to_screen_name|reply_to_user|replied_user|in_reply_to_user_id|in_reply_to_userid",
        "quoted": "quoted|quoted_user|quoted_username|quoted_screen_name|quoted_author|"
        "quoted_user_id",
        "author_id": "author_id|user_id_str|user_id|userid",
        "likes": "likes|like_count|likes_count|favorite_count|favourite_count|favorites",
    },
    "edges": {
        "source": "source|from|src|source_id|from_id|from_user|from_node_id|vertex_1|node1|"
        "node_1|user1|retweeter|sender|u",
        "target": "target|to|dst|target_id|to_id|to_user|to_node_id|vertex_2|node2|node_2|"
        "user2|retweeted|receiver|recipient|v",
        "weight": "weight|edge_weight|count|value|n|frequency|retweets|w",
        "time": _TIME,
        "kind": _KIND,
        "text": "text",
        "sign": "sign|polarity|valence",
    },
    "accounts": {"account": f"account|{_HANDLE}|author|node|id|user_id|account_id|name"},
    "follows": {
        "follower": "follower|follower_id|source|from|user|account",
        "followed": "followed|followed_id|followee|following|follows|friend|target|to",
    },
    "domains": {
        "domain": "domain|website|site|host|url",
        "political": "political|ideology",
        "science": "science",
        "moderacy": "moderacy",
    },
    "post_columns": {"id": _POST_ID},
}
REQUIRED = {
    "posts": ("author",),
    "edges": ("source", "target"),
    "accounts": ("account",),
    "follows": ("follower", "followed"),
    "domains": ("domain",),
    "post_columns": ("id",),
}
# The few columns that other pages build on, and the names that they also go by.
_WELL_KNOWN = {
    "thread": "conversation_id|thread_id|link_id|root_id|submission_id|discussion_id",
    "venue": "subreddit|video_id|channel|chat|forum|board",
    "language": "lang|language_guess|tweet_language",
    "client": "source_label|source_name|status_source|tweet_client_name",
}
_MBFC = ("source", "bias")
_SAYS_SOMETHING = "|".join(PARTS["posts"][p] for p in ("text", "reposted", "replied_to", "quoted"))
# Tried in this order on a file of which nothing is said.
_SIGNS = (
    ("posts", ("author",)),
    ("edges", ("source", "target")),
    ("follows", ("follower|follower_id", PARTS["follows"]["followed"])),
    ("domains", ("domain", "political|science|moderacy|ideology|twitter_handle")),
    ("domains", _MBFC),
    ("posts", (PARTS["posts"]["author"], _SAYS_SOMETHING)),
    ("edges", (PARTS["edges"]["source"], PARTS["edges"]["target"])),
    ("posts", (PARTS["posts"]["author"], PARTS["posts"]["target_author"])),
    ("accounts", (f"account|{_HANDLE}",)),
    ("accounts", ("id", "label")),
    ("post_columns", (_POST_ID,)),
)
_DATE = r"\d{4}[./-]\d\d?[./-]\d|\d\d?[./-]\d\d?[./-]\d\d|.*\b[A-Za-z]{3}.*\b\d{4}\b"
_NUMBER = r"[-+]?[\d.,' ]*\d([eE][-+]?\d+)?$"


@dataclass(frozen=True)
class Plan:
    """`parts` gives the column that plays each part."""

    kind: str
    parts: dict[str, str]

    def apply(self, table: Table) -> Table:
        """The table with its columns named for their parts. Only attributes and ratings stay."""
        columns = {part: table[column] for part, column in self.parts.items()}
        if self.kind in ("accounts", "domains"):
            taken = {*self.parts.values(), *PARTS[self.kind]}
            columns |= {name: table[name] for name in table.columns if name not in taken}
        else:
            columns |= {FURTHER + n: cells for n, cells in self._further(table).items()}
        return replace(table, columns=columns, repeated=type(table.repeated)())

    def _further(self, table: Table) -> dict[str, pa.Array]:
        if self.kind == "follows":
            return {}
        unused = [name for name in table.columns if name not in self.parts.values()]
        if self.kind == "post_columns":
            unused = [name for name in unused if name not in PARTS["posts"]]
        further = {
            f"given_{name}" if name in PARTS[self.kind] else name: table.columns[name]
            for name in unused
            if not re.fullmatch(r"unnamed_\d+", name)
        }
        for name, spellings in _WELL_KNOWN.items():
            if found := next((n for n in spellings.split("|") if n in further), None):
                further.setdefault(name, further[found])
        return further


def parse_choices(choices: Mapping[str, str]) -> dict[str, str]:
    """A user's columns by part. An empty name says that no column plays the part."""
    known = list(dict.fromkeys(part for parts in PARTS.values() for part in parts))
    parsed = {column_name(part): column_name(column) for part, column in choices.items()}
    for part in parsed:
        if part not in known:
            raise InputError(f"No column can be “{part}”. The parts are: {', '.join(known)}.")
    return parsed


def layouts(kind: str, chosen: dict[str, str]) -> Layouts:
    """The headers to look for in a table of this kind, or of any if it is empty."""
    if not (kind := kind or chosen_kind(chosen)):
        return [layout for _, layout in _SIGNS]
    layout = tuple(chosen.get(part) or PARTS[kind][part] for part in REQUIRED[kind])
    return [layout, _MBFC] if kind == "domains" else [layout]


def chosen_kind(chosen: dict[str, str]) -> str:
    return next((k for k in ("posts", "edges") if any(map(chosen.get, REQUIRED[k]))), "")


def plan(table: Table, kind: str, chosen: dict[str, str]) -> Plan:
    names = list(table.columns)
    kind = kind or chosen_kind(chosen) or next(k for k, sign in _SIGNS if is_header(names, [sign]))
    parts = {part: column for part, column in chosen.items() if part in PARTS[kind]}
    if absent := [column for column in parts.values() if column and column not in table]:
        raise InputError(f"{table.file} has no column “{absent[0]}”. It has: {', '.join(names)}.")
    parts = {p: p for p in PARTS[kind] if p in table and p not in parts.values()} | parts
    for part, spellings in PARTS[kind].items():
        free = (
            name for name in spellings.split("|") if name in table and name not in parts.values()
        )
        if part not in parts and (found := next((n for n in free if _fits(table, n, part)), None)):
            parts[part] = found
    return Plan(kind, {part: parts[part] for part in PARTS[kind] if parts.get(part)})


def suggest_from_content(table: Table) -> dict[str, str]:
    """For headers that say nothing known: a text with the marks of posts, a name and a date."""
    samples = {name: values for name in table.columns if (values := table.sample(name))}
    marked = [n for n, v in samples.items() if _share(v, r"(?s)(.*\s)?([@#]\w|https?://)") > 0.05]
    texts = [name for name in marked if _share(samples[name], r"\S+\s+\S") > 0.5]
    names = [n for n, values in samples.items() if _share(values, r"@?[^\W\d][\w.@-]*$") > 0.8]
    names = [name for name in names if not _fits(table, name, "kind")]
    if not (texts and names):
        return {}
    found = {
        "author": max(names, key=lambda name: _share(samples[name], "@")),
        "text": max(texts, key=lambda name: max(map(len, samples[name]))),
    }
    dated = [n for n, values in samples.items() if n not in texts and _share(values, _DATE) > 0.9]
    return found | ({"time": dated[0]} if dated else {})


def _share(values: list[str], pattern: str) -> float:
    return sum(bool(re.match(pattern, value)) for value in values) / max(len(values), 1)


_CHECKS: dict[str, Callable[[list[str]], bool]] = {
    "time": lambda values: _share(values, rf"{_DATE}|\d{{5}}(\.\d+)?$|\d{{9,}}") > 0.9,
    "kind": lambda values: (
        len({KINDS.get(value.lower()) for value in values} - {None}) > 0
        and all(value.lower() in KINDS for value in values)
    ),
    "sign": lambda values: None not in map(sign_of, values),
    "weight": lambda values: _share(values, _NUMBER) > 0.9,
    "likes": lambda values: _share(values, _NUMBER) == 1,
    **dict.fromkeys(
        ("target", "reposted", "replied_to", "quoted"),
        lambda values: not {v.lower() for v in values} <= {"true", "false", "yes", "no", "0", "1"},
    ),
}


def _fits(table: Table, name: str, part: str) -> bool:
    """Whether a column that only goes by a part's name also holds what that part needs."""
    if part not in _CHECKS:
        return True
    return _CHECKS[part]([v for v in table.sample(name) if v.lower() not in NOT_AVAILABLE])
