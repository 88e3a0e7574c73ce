"""A posts table whose columns have their parts' names."""

from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import POST, QUOTE, REPLY, REPOST
from polardash.readers import cells
from polardash.readers.collection import Collection, further_columns, raw_posts
from polardash.readers.columns import kind_of
from polardash.readers.mapping.evidence import YES
from polardash.readers.mapping.post_text import EDITOR_SPACE, split_repost
from polardash.readers.mapping.times import Clock, parse_times
from polardash.readers.table import Table, as_dictionary, flags

LARGEST_COUNT = 1e15
_RELATIONS = {"reposted": REPOST, "replied_to": REPLY, "quoted": QUOTE}
# What tools write for the parent of a post that has none.
_NO_PARENT = ["0", "-1", "root", "false", "False", "[]"]
_REDDIT_PREFIX = "^t[13]_"


def read_posts(table: Table, parts: dict[str, str], clock: Clock, into: Collection) -> None:
    cells.require_accounts(table, "author", allow_deleted=True)
    parse_times(table, clock)
    if parts.get("kind") == "kind":
        table.columns["kind"] = cells.without_placeholders(table["kind"])
        table.parse("kind", _known_kinds, "post, repost, reply or quote")
    else:
        parse_kinds(table, parts, unknown=None)
    cells.parse_numbers(table, "likes", -LARGEST_COUNT, LARGEST_COUNT, "a count")
    if "author_id" in table:
        numbers = _ids(table, "author_id")
        if pc.any(pc.match_substring(table["author"], " ")).as_py():
            table.columns["author"] = _told_apart(table["author"], numbers)
        into.add_aliases(numbers, table["author"])

    written = _written(table, parts)
    texts = cells.text(written.dictionary)
    named, originals = split_repost(texts)
    named = named.take(written.indices)
    ids = _ids(table, "id")
    links = {relation: _Link(table, relation, ids, into) for relation in (*_RELATIONS, "target")}
    kind = _kinds(table, parts, links, flags(pc.is_valid(named)))
    is_repost, main = kind == REPOST, np.where(kind == REPLY | QUOTE, QUOTE, kind)
    text = pa.DictionaryArray.from_arrays(written.indices, texts)
    if originals is not texts:
        shift = pa.array(np.where(is_repost, len(texts), 0).astype(np.int32))
        both = pa.concat_arrays([texts, originals])
        text = pa.DictionaryArray.from_arrays(pc.add(written.indices, shift), both)
    if "reposted_text" in table:
        whole = cells.missing_where(cells.text(table["reposted_text"]), pa.array(~is_repost))
        text = as_dictionary(pc.coalesce(whole, text.cast(cells.TEXT)))

    def of(relation: str, field: Literal["account", "post"]) -> pa.Array:
        flag = _RELATIONS[relation]
        found = []
        # Columns for any target speak of a post's main relation.
        for name, rows in ((relation, kind & flag != 0), ("target", main == flag)):
            if (values := getattr(links[name], field)) is not None:
                found.append(cells.missing_where(values, pa.array(~rows)))
        return _first(found, len(table))

    named = cells.missing_where(named, pa.array(~is_repost))
    posts = raw_posts(
        len(table),
        further_columns(table),
        id=ids,
        author=table["author"],
        time=table["time"],
        kind=pa.array(kind),
        target=_first([of("reposted", "account"), named, of("replied_to", "account")], len(table)),
        target_id=_first([of("reposted", "post"), of("replied_to", "post")], len(table)),
        quoted=of("quoted", "account"),
        quoted_id=of("quoted", "post"),
        text=text,
        likes=table["likes"],
    )
    into.posts.append(posts)


def _told_apart(names: pa.Array, ids: pa.Array) -> pa.Array:
    """Unlike a handle, a display name may be several people's. Each then gets their id."""
    pairs = pa.table({"name": pc.utf8_lower(names), "id": ids})
    uses = pairs.group_by("name").aggregate([("id", "count_distinct")])
    shared = uses.filter(pc.field("id_count_distinct") > 1)["name"].drop_null()
    opening, closing, nothing = (pa.scalar(mark, cells.TEXT) for mark in (" (", ")", ""))
    marked = pc.binary_join_element_wise(names, opening, ids, closing, nothing)
    return pc.if_else(pc.is_in(pc.utf8_lower(names), shared), pc.coalesce(marked, names), names)


def _known_kinds(words: pa.Array) -> pa.Array:
    return cells.per_distinct(
        cells.text(words), lambda some: pa.array(map(kind_of, some), pa.int8())
    )


def parse_kinds(table: Table, parts: dict[str, str], unknown: int | None) -> None:
    """Another tool's column may have kinds that we lack. Those become `unknown`, with a note."""
    words = cells.text(cells.without_placeholders(table["kind"]))
    kinds = _known_kinds(words)
    is_strange = pc.and_(pc.is_valid(words), pc.is_null(kinds))
    table.columns["kind"] = pc.if_else(is_strange, pa.scalar(unknown, pa.int8()), kinds)
    strange = pc.unique(words.filter(is_strange)).to_pylist()
    if strange:
        listed = ", ".join(f"“{word}”" for word in sorted(strange)[:5])
        table.receipt.notes.append(
            f"{table.file}: {listed} in “{parts['kind']}” is not known as a repost, reply or "
            "quote, and makes no tie."
        )


class _Link:
    """What a table says of one relation: the account, the post, and the rows that have it."""

    def __init__(self, table: Table, relation: str, own: pa.Array, into: Collection) -> None:
        self.account: pa.Array | None = None
        self.post: pa.Array | None = None
        self.rows = np.zeros(len(table), bool)
        if (part := "target_author" if relation == "target" else relation) in table:
            names = cells.account_name(table[part])
            if relation != "target":
                names = cells.without_placeholders(names)
                names = cells.missing_where(names, pc.is_in(names, pa.array(["-1", "[]"])))
            self.rows |= flags(pc.is_valid(names))
            self.account = cells.undamaged(table, part, names)
            if f"{relation}_author_id" in table:
                numbers = _ids(table, f"{relation}_author_id")
                numbers = cells.missing_where(numbers, pc.is_in(numbers, pa.array(_NO_PARENT)))
                into.add_aliases(numbers, self.account)
                self.account = pc.coalesce(self.account, numbers)
        if (part := f"{relation}_id") in table:
            ids = _parent_ids(table[part], own)
            self.rows |= flags(pc.is_valid(ids))
            self.post = cells.undamaged(table, part, ids)
        said = pc.ascii_lower(cells.text(table[f"is_{relation}"]))
        self.flagged = flags(pc.is_in(said, pa.array(YES)))


def _parent_ids(written: pa.Array, own: pa.Array) -> pa.Array:
    ids = cells.without_placeholders(cells.identifier(written))
    if (pc.min(pc.binary_length(ids)).as_py() or 0) <= max(map(len, _NO_PARENT)):
        fillers = pa.array(_NO_PARENT, cells.TEXT)
        ids = cells.missing_where(
            ids, pc.is_in(ids, fillers.filter(pc.invert(pc.is_in(fillers, own))))
        )
    # Reddit says of a parent, but not of a post itself, whether it is a comment.
    if (
        pc.any(pc.starts_with(ids, "t")).as_py()
        and not pc.any(pc.match_substring_regex(own, _REDDIT_PREFIX)).as_py()
    ):
        ids = pc.replace_substring_regex(ids, _REDDIT_PREFIX, "")
    return cells.missing_where(ids, pc.equal(ids, own))


def _kinds(
    table: Table, parts: dict[str, str], links: dict[str, _Link], starts_rt: np.ndarray
) -> np.ndarray:
    """A stated repost, reply or quote stands. A stated plain post yields to other columns."""
    stated = table["kind"].fill_null(POST).to_numpy()
    is_open = flags(pc.is_null(table["kind"])) | (not stated.any())
    if parts.get("kind") == "kind":
        starts_rt = starts_rt & is_open
    shown = np.where(starts_rt, REPOST, POST).astype(np.int8)
    for relation, flag in _RELATIONS.items():
        shown[links[relation].rows | links[relation].flagged] |= flag
    kind = np.where(stated == POST, shown, stated | (shown & ~REPOST)).astype(np.int8)
    kind[kind & REPOST != 0] = REPOST
    unexplained = links["target"].rows & (kind == POST) & is_open
    if unexplained.any():
        column = parts.get("target_author") or parts["target_id"]
        table.receipt.notes.append(
            f"{table.file}: {unexplained.sum():,} rows name a target in “{column}” but no kind, so "
            "they count as plain posts. Add a column “kind” with repost, reply or quote, or "
            "choose that column as the one that is reposted or replied to."
        )
    return kind


def _written(table: Table, parts: dict[str, str]) -> pa.DictionaryArray:
    text = table["text"]
    if "whole_text" in table:
        text = pc.coalesce(cells.text(table["whole_text"]), cells.text(text))
    if parts.get("text") in ("body", "selftext") or "title" in table:
        text = cells.text(text)
        text = cells.missing_where(text, pa.array(cells.is_deleted(text)))
        text = pc.replace_substring_regex(text, EDITOR_SPACE, "")
    if "title" in table:
        title, line = cells.text(table["title"]).fill_null(""), pa.scalar("\n", cells.TEXT)
        text = pc.binary_join_element_wise(title, text.fill_null(""), line)
    return as_dictionary(text)


def _ids(table: Table, name: str) -> pa.Array:
    return cells.undamaged(table, name, cells.without_placeholders(cells.identifier(table[name])))


def _first(columns: list[pa.Array], count: int) -> pa.Array:
    """Each row's first value. A single filled column needs no copy."""
    filled = [column for column in columns if column.null_count < count]
    if len(filled) > 1:
        return pc.coalesce(*filled)
    return filled[0] if filled else pa.nulls(count, cells.TEXT)
