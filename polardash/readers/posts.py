"""polardash's own posts table and edge list."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import POST, QUOTE, REPLY, REPOST
from polardash.readers import cells
from polardash.readers.collection import Collection, further_columns, raw_posts
from polardash.readers.table import Table, as_dictionary, flags
from polardash.readers.times import Clock, parse_times

KINDS = {
    **dict.fromkeys(("post", "tweet", "original", "mention", "mentions"), POST),
    **dict.fromkeys(("repost", "retweet", "retweeted", "reposted", "rt", "boost", "share"), REPOST),
    **dict.fromkeys(("reply", "comment", "replied_to", "replies to"), REPLY),
    **dict.fromkeys(("quote", "quoted", "quote tweet"), QUOTE),
}
# Columns that name the target, and by that the kind.
_TARGET_COLUMNS = {"reposted": REPOST, "replied_to": REPLY, "quoted": QUOTE}
_REPOST_PREFIX = r"^RT @(?P<name>[\pL\pN_]+(?:[.@-][\pL\pN_]+)*)[:.]?\s*"
_LARGEST_COUNT = 1e15
_SIGNS = {
    **dict.fromkeys(("+", "positive", "pos", "agree", "agreement", "support", "trust"), 1.0),
    **dict.fromkeys(("-", "−", "negative", "neg", "disagree", "disagreement", "distrust"), -1.0),
    **dict.fromkeys(("attack", "oppose"), -1.0),
    "neutral": 0.0,
}


def split_repost(text: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Who a text that starts `RT @name` reposts (null for other texts), and the original words."""
    if not pc.any(pc.starts_with(text, "RT @")).as_py():
        return pa.nulls(len(text), cells.TEXT), text
    starts = pc.fill_null(pc.starts_with(text, "RT @"), False)
    prefix = pc.extract_regex(pc.if_else(starts, text, cells.MISSING), _REPOST_PREFIX)
    return pc.struct_field(prefix, "name"), cells.text(
        pc.replace_substring_regex(text, _REPOST_PREFIX, "")
    )


def read_posts(table: Table, clock: Clock, into: Collection) -> None:
    cells.require_accounts(table, "author", allow_deleted=True)
    parse_times(table, clock)
    table.parse("kind", _kinds, "post, repost, reply or quote")
    cells.parse_numbers(table, "likes", -_LARGEST_COUNT, _LARGEST_COUNT, "a count")

    written = table["text"]
    if not pa.types.is_dictionary(written.type):
        written = as_dictionary(written)
    texts = cells.text(written.dictionary)
    reposted, originals = split_repost(texts)
    reposted = reposted.take(written.indices)
    guessed = np.where(flags(pc.is_valid(reposted)), REPOST, POST).astype(np.int8)
    named = cells.undamaged(table, "target_author", cells.account_name(table["target_author"]))
    kind, target, quoted = _kinds_and_targets(table, guessed, named)
    is_repost, is_quote = pc.equal(kind, REPOST), pc.equal(kind, QUOTE)
    unexplained = flags(pc.is_valid(named)) & flags(pc.is_null(table["kind"]))
    unexplained &= flags(pc.equal(kind, POST))
    if unexplained.any():
        table.receipt.notes.append(
            f"{table.file}: {unexplained.sum():,} rows have a target_author but no kind, so they "
            "count as plain posts. Give them the kind repost, reply or quote."
        )
    text = pa.DictionaryArray.from_arrays(written.indices, texts)
    if originals is not texts:
        shift = pc.if_else(is_repost, len(texts), 0).cast(pa.int32())
        both = pa.concat_arrays([texts, originals])
        text = pa.DictionaryArray.from_arrays(pc.add(written.indices, shift), both)
    if "author_id" in table:
        into.add_aliases(_ids(table, "author_id"), table["author"])
    original = cells.undamaged(table, "target_id", cells.identifier(table["target_id"]))
    posts = raw_posts(
        len(table),
        further_columns(table),
        id=_ids(table, "id"),
        author=table["author"],
        time=table["time"],
        kind=kind,
        target=pc.if_else(is_repost, pc.coalesce(target, reposted), target),
        target_id=cells.missing_where(original, is_quote),
        quoted=quoted,
        quoted_id=cells.missing_where(original, pc.invert(is_quote)),
        text=text,
        likes=table["likes"],
    )
    into.posts.append(posts)


def read_edges(table: Table, clock: Clock, into: Collection) -> None:
    cells.require_accounts(table, "source", "target")
    parse_times(table, clock)
    cells.parse_numbers(table, "weight", -_LARGEST_COUNT, _LARGEST_COUNT, "a weight")
    table.parse("sign", _written_signs, "a sign, such as +1 or −1")
    if 0 < (unweighted := table["weight"].null_count) < len(table):
        table.receipt.notes.append(
            f"{table.file}: a row with no number as its weight counts as 1 "
            f"({unweighted:,} of {len(table):,} rows)."
        )
    table.parse("kind", _kinds, "repost, reply or quote")
    table.skip(flags(pc.equal(table["kind"], POST)), "not a repost, reply or quote")
    kind = table["kind"].fill_null(REPOST)
    is_quote = pc.equal(kind, QUOTE)
    edges = raw_posts(
        len(table),
        further_columns(table) | {"sign": _signs(table)},
        author=table["source"],
        time=table["time"],
        kind=kind,
        target=cells.missing_where(table["target"], is_quote),
        quoted=pc.if_else(is_quote, table["target"], cells.MISSING),
        text=as_dictionary(cells.text(table["text"])),
        weight=pc.abs(table["weight"]),
    )
    into.posts.append(edges)


def sign_of(written: str) -> float | None:
    try:
        return float(np.sign(float(written.replace("−", "-").replace(",", "."))))
    except ValueError:
        return _SIGNS.get(written.lower())


def _written_signs(column: pa.Array) -> pa.Array:
    return cells.per_distinct(
        cells.text(column),
        lambda written: pa.array(map(sign_of, written), pa.float64(), from_pandas=True),
    )


def _signs(edges: Table) -> pa.Array:
    """The sign column's, or the weights' where any is negative. A tie of 0 has none."""
    signs, negative = edges["sign"], pc.less(edges["weight"], 0)
    if pc.any(negative).as_py():
        signs = pc.coalesce(signs, pc.sign(edges["weight"].fill_null(1)))
    return pc.if_else(pc.equal(signs, 0), None, signs)


def _kinds_and_targets(
    table: Table, guessed: np.ndarray, named: pa.Array
) -> tuple[pa.Array, pa.Array, pa.Array]:
    """Each row's kind, whom it reposts or replies to, and whom it quotes."""
    accounts = {}
    for name, flag in _TARGET_COLUMNS.items():
        if name in table:
            names = cells.without_placeholders(cells.account_name(table[name]))
            accounts[flag] = cells.undamaged(table, name, names)
            guessed = guessed | flag * flags(pc.is_valid(names))
    guessed = np.where(guessed & REPOST, REPOST, guessed).astype(np.int8)
    kind = pc.coalesce(table["kind"], guessed)

    def of(flag: int) -> pa.Array:
        names = pc.coalesce(accounts[flag], named) if flag in accounts else named
        return cells.missing_where(names, pa.array(kind.to_numpy() & flag == 0))

    return kind, pc.coalesce(of(REPOST), of(REPLY)), of(QUOTE)


def _ids(table: Table, name: str) -> pa.Array:
    return cells.undamaged(table, name, cells.without_placeholders(cells.identifier(table[name])))


def _kinds(column: pa.Array) -> pa.Array:
    def convert(written: list[str]) -> pa.Array:
        return pa.array([KINDS.get(word.lower().rstrip(".")) for word in written], pa.int8())

    return cells.per_distinct(cells.normalised(cells.text(column), "NFKC"), convert)
