"""polardash's own posts table and edge list, and the shape in which every reader hands over."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.dataset import POST, QUOTE, REPLY, REPOST
from polardash.readers import cells
from polardash.readers.table import Table, as_dictionary, flags
from polardash.readers.times import UTC_SECONDS, parse_times

POSTS_LAYOUT, EDGES_LAYOUT = ("author",), ("source", "target")
RAW_POSTS = pa.schema(
    {
        "id": cells.TEXT,
        "author": cells.TEXT,
        "author_id": cells.TEXT,
        "time": UTC_SECONDS,
        "kind": pa.int8(),
        "target": cells.TEXT,
        "quoted": cells.TEXT,
        "target_id": cells.TEXT,
        "text": pa.dictionary(pa.int32(), cells.TEXT),
        "weight": pa.float64(),
        "likes": pa.float64(),
    }
)
KINDS = {
    **dict.fromkeys(("post", "tweet", "original"), POST),
    **dict.fromkeys(("repost", "retweet", "rt", "boost", "share"), REPOST),
    **dict.fromkeys(("reply", "comment"), REPLY),
    "quote": QUOTE,
}
_REPOST_PREFIX = r"^RT @(?P<name>[\pL\pN_]+(?:[.@-][\pL\pN_]+)*)[:.]?\s*"
_LARGEST_COUNT = 1e15


def raw_posts(count: int, **columns: pa.Array) -> pa.Table:
    """A table of RAW_POSTS. What a format lacks stays missing."""
    return pa.table(
        [columns[f.name] if f.name in columns else pa.nulls(count, f.type) for f in RAW_POSTS],
        schema=RAW_POSTS,
    )


def split_repost(text: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Who a text that starts `RT @name` reposts (null for other texts), and the original words."""
    if not pc.any(pc.starts_with(text, "RT @")).as_py():
        return pa.nulls(len(text), cells.TEXT), text
    starts = pc.fill_null(pc.starts_with(text, "RT @"), False)
    prefix = pc.extract_regex(pc.if_else(starts, text, cells.MISSING), _REPOST_PREFIX)
    return pc.struct_field(prefix, "name"), cells.text(
        pc.replace_substring_regex(text, _REPOST_PREFIX, "")
    )


def read_posts(table: Table, timezone: str) -> pa.Table:
    table.register("posts table")
    cells.require_accounts(table, "author")
    parse_times(table, timezone)
    table.parse("kind", _kinds, "post, repost, reply or quote")
    cells.parse_numbers(table, "likes", 0, _LARGEST_COUNT, "a count")

    written = table["text"] if "text" in table else as_dictionary(table["text"])
    texts = cells.text(written.dictionary)
    reposted, originals = split_repost(texts)
    reposted = reposted.take(written.indices)
    guessed = np.where(flags(pc.is_valid(reposted)), REPOST, POST).astype(np.int8)
    kind = pc.coalesce(table["kind"], guessed)
    is_repost, is_quote = pc.equal(kind, REPOST), pc.equal(kind, QUOTE)
    named = _undamaged(table, "target_author", cells.account_name(table["target_author"]))
    unexplained = flags(pc.is_valid(named)) & flags(pc.is_null(table["kind"])) & (guessed == POST)
    if unexplained.any():
        table.receipt.notes.append(
            f"{table.file}: {unexplained.sum():,} rows have a target_author but no kind, so they "
            "count as plain posts. Give them the kind repost, reply or quote."
        )
    replied = pc.if_else(pc.equal(kind, REPLY), named, cells.MISSING)
    text = pa.DictionaryArray.from_arrays(written.indices, texts)
    if originals is not texts:
        shift = pc.if_else(is_repost, len(texts), 0).cast(pa.int32())
        both = pa.concat_arrays([texts, originals])
        text = pa.DictionaryArray.from_arrays(pc.add(written.indices, shift), both)
    return raw_posts(
        len(table),
        id=_undamaged(table, "id", cells.without_placeholders(cells.identifier(table["id"]))),
        author=table["author"],
        time=table["time"],
        kind=kind,
        target=pc.if_else(is_repost, pc.coalesce(named, reposted), replied),
        quoted=pc.if_else(is_quote, named, cells.MISSING),
        target_id=_undamaged(table, "target_id", cells.identifier(table["target_id"])),
        text=text,
        likes=table["likes"],
    )


def read_edges(table: Table, timezone: str) -> pa.Table:
    table.register("edge list")
    cells.require_accounts(table, "source", "target")
    parse_times(table, timezone)
    cells.parse_numbers(table, "weight", 0, _LARGEST_COUNT, "a weight of 0 or more")
    return raw_posts(
        len(table),
        author=table["source"],
        target=table["target"],
        time=table["time"],
        weight=table["weight"],
        kind=pa.array(np.full(len(table), REPOST, np.int8)),
    )


def _kinds(column: pa.Array) -> pa.Array:
    def convert(written: list[str]) -> pa.Array:
        return pa.array([KINDS.get(word.lower().rstrip(".")) for word in written], pa.int8())

    return cells.per_distinct(cells.text(column), convert)


def _undamaged(table: Table, name: str, ids: pa.Array) -> pa.Array:
    damaged = cells.is_damaged(ids)
    if count := pc.sum(damaged).as_py():
        table.receipt.notes.append(
            f"{table.file}: a spreadsheet rounded {count:,} values of “{name}” to the form "
            "1.32E+18. The posts are kept, and these ids are not used to match or merge anything."
        )
    return cells.missing_where(ids, damaged)
