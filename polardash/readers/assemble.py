"""From the readers' rows to the tables of a Dataset: numbered, de-duplicated and sorted."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NO_TIME, NONE, QUOTE, REPLY, REPOST
from polardash.readers.cells import TEXT, normalised
from polardash.readers.collection import ALIASES, ORIGINALS, RAW_POSTS, Collection, joined
from polardash.readers.duplicates import distinct_posts, set_aside, skip_posts
from polardash.readers.identity import fold_case, lookalikes, number_accounts
from polardash.readers.receipt import DUPLICATE
from polardash.readers.table import as_dictionary, flags, release_memory

# Not after a letter or a slash, where it is part of an e-mail address or a link.
_MENTION = r"^(?:[^\pL\pN_/@]*|[^/@]*[^\pL\pN_/@])@(?P<name>\w+(?:[.@-]\w+)*)"
# With more rows, two hash tables at once would take too much memory.
_SIDE_BY_SIDE_ROWS = 3_000_000


def assemble(
    gathered: Collection, accounts: list[pa.Table], domains: pa.Table | None
) -> dict[str, pa.Table]:
    """Of the tables of `accounts`, a later one corrects an earlier one."""
    originals = _distinct_rows(joined(gathered.originals, ORIGINALS))
    aliases = _distinct_rows(joined(gathered.aliases, ALIASES))
    raw, unsigned = set_aside(joined(gathered.posts, RAW_POSTS), gathered)
    gathered.posts.clear()
    release_memory(len(raw))
    raw = _complete_from_outside(raw, originals)
    listed = _as_the_posts_name_them(joined(accounts, pa.schema({"account": TEXT})), aliases)
    follows = joined(gathered.follows, pa.schema({"follower": TEXT, "followed": TEXT}))
    with ThreadPoolExecutor(1) as pool:
        id_codes = pool.submit(_number_ids, raw)
        if len(raw) > _SIDE_BY_SIDE_ROWS:
            id_codes.result()
            release_memory(len(raw))
        texts, text = _number_texts(raw["text"])
        mentioning, mentioned = _mentions(texts)
        raw = raw.set_column(
            raw.column_names.index("text"),
            "text",
            pa.DictionaryArray.from_arrays(pa.array(text, mask=text == NONE), texts),
        )
        release_memory(len(raw))
        names = {name: raw[name] for name in ("author", "target", "quoted")}
        names |= {name: follows[name] for name in follows.column_names}
        names |= {"account": listed["account"], "mentioned": pa.chunked_array([mentioned])}
        handles, rows = number_accounts(names, _known_ids(aliases, listed))
        post_id, original, quoted = id_codes.result()
    del names, follows
    if alike := lookalikes(handles):
        gathered.receipt.notes.append(
            f"Names that differ only by a final period, such as “{alike[0]}” and "
            f"“{alike[0].rstrip('.')}”, count as separate accounts."
        )
    release_memory(len(raw))

    posts = {
        "author": rows["author"],
        "time": raw["time"].cast(pa.int64()).fill_null(NO_TIME).to_numpy(),
        "kind": raw["kind"].to_numpy(),
        "target": rows["target"],
        "quoted": rows["quoted"],
        "text": text,
        "weight": raw["weight"].fill_null(1).to_numpy(),
        "likes": raw["likes"].to_numpy().astype(np.float32),
    }
    kept = distinct_posts(posts, raw, post_id, texts)
    if len(kept) < len(raw):
        skip_posts(raw, np.setdiff1d(np.arange(len(raw)), kept), DUPLICATE, gathered.receipt)
    ids = raw.select(["id", "target_id", "quoted_id"])
    del raw
    release_memory(len(kept))
    # One at a time: a second copy of every column would be the import's peak.
    for name in posts:
        posts[name] = posts[name][kept]
    post_id, original, quoted = post_id[kept], original[kept], quoted[kept]
    del text, id_codes
    release_memory(len(kept))
    _complete_from_originals(posts, post_id, original, quoted)
    del post_id, original, quoted
    ends = np.cumsum([len(table) for table in accounts], dtype=int)
    return {
        "posts": pa.table(posts),
        "post_ids": ids.take(kept),
        "texts": pa.table({"text": texts}),
        "mentions": _distinct_pairs(text=mentioning, account=rows["mentioned"]),
        "accounts": pa.table({"handle": handles}),
        "attributes": _attributes(listed, rows["account"], len(handles), ends),
        "follows": _distinct_pairs(follower=rows["follower"], followed=rows["followed"]),
        "domains": pa.schema({"domain": TEXT}).empty_table() if domains is None else domains,
        "unsigned": unsigned,
        "originals": originals,
        "aliases": aliases,
    }


def _distinct_rows(table: pa.Table) -> pa.Table:
    if not len(table):
        return table
    distinct = table.group_by(table.column_names, use_threads=False).aggregate([])
    return distinct.sort_by([(name, "ascending") for name in table.column_names])


def _complete_from_outside(raw: pa.Table, originals: pa.Table) -> pa.Table:
    """A post that is only referred to gives a missing target and a repost's text."""
    if not len(originals):
        return raw
    filled = {}
    for name in ("quoted", "target"):
        found = originals.take(pc.index_in(raw[f"{name}_id"], originals["id"].combine_chunks()))
        filled[name] = pc.coalesce(raw[name], found["author"])
    copied = pc.if_else(pc.equal(raw["kind"], REPOST), found["text"], None)
    if copied.null_count < len(copied):
        filled["text"] = as_dictionary(pc.coalesce(copied, raw["text"].cast(TEXT)))
    return pa.table({name: filled.get(name, raw[name]) for name in raw.column_names})


def _number_ids(raw: pa.Table) -> list[np.ndarray]:
    """Each post's id and those that it refers to, as the first row that has that id, or NONE."""
    chunks = [chunk for name in ("id", "target_id", "quoted_id") for chunk in raw[name].chunks]
    rows = pc.index_in(pa.chunked_array(chunks, TEXT), raw["id"], skip_nulls=True)
    return np.split(rows.fill_null(NONE).to_numpy(), 3)


def _number_texts(column: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    used, places, offset = [], [], 0
    for chunk in column.chunks:
        place = chunk.indices.fill_null(NONE).to_numpy()
        in_use = np.bincount(place + 1, minlength=len(chunk.dictionary) + 1)[1:] > 0
        used.append(chunk.dictionary if in_use.all() else chunk.dictionary.filter(in_use))
        places.append(np.append(offset + np.cumsum(in_use) - 1, NONE)[place])
        offset += len(used[-1])
    texts = normalised(used[0] if len(used) == 1 else pa.concat_arrays(used), "NFC")
    # They are nearly all distinct, so sorting finds the repeats without a hash table's copy.
    order = pc.sort_indices(texts).to_numpy()
    texts = texts.take(order)
    first = np.r_[True, flags(pc.not_equal(texts[1:], texts[:-1]))][: len(texts)]
    code = np.full(len(texts) + 1, NONE, np.int32)
    code[order] = np.cumsum(first) - 1
    return texts if first.all() else texts.filter(first), code[np.concatenate(places)]


def _mentions(texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    rows = np.flatnonzero(pc.match_substring(texts, "@").to_numpy(zero_copy_only=False))
    spaced = pc.replace_substring_regex(texts.take(rows), r"([,;:&+])@", r"\1 @")
    words = pc.utf8_split_whitespace(spaced)
    flat = words.flatten()
    has_at = pc.match_substring(flat, "@")
    names = pc.struct_field(pc.extract_regex(flat.filter(has_at), _MENTION), "name")
    text = pc.list_parent_indices(words).filter(has_at).filter(pc.is_valid(names))
    return rows[text.to_numpy()].astype(np.int32), names.drop_null()


def _as_the_posts_name_them(accounts: pa.Table, aliases: pa.Table) -> pa.Table:
    """Handles change hands. Where the posts have a listed one under another id, the id decides."""
    if "id" not in accounts.column_names or not len(aliases):
        return accounts
    by_id = aliases["handle"].take(pc.index_in(accounts["id"], aliases["id"].combine_chunks()))
    in_use = pc.is_in(
        pc.utf8_lower(accounts["account"]), pc.utf8_lower(aliases["handle"]).combine_chunks()
    )
    names = pc.if_else(in_use, pc.coalesce(by_id, accounts["account"]), accounts["account"])
    return accounts.set_column(accounts.column_names.index("account"), "account", names)


def _known_ids(aliases: pa.Table, accounts: pa.Table) -> pa.Table:
    if "id" not in accounts.column_names:
        return aliases
    # An id that several accounts share is a group's, and says nothing about who is who.
    keyed = accounts.select(["id", "account"]).append_column(
        "key", pc.utf8_lower(accounts["account"])
    )
    listed = keyed.group_by("id").aggregate([("account", "min"), ("key", "count_distinct")])
    own = listed.filter(pc.field("key_count_distinct") == 1).select(["id", "account_min"])
    return pa.concat_tables([aliases, own.rename_columns(ALIASES.names)])


def _complete_from_originals(
    posts: dict[str, np.ndarray], post_id: np.ndarray, original: np.ndarray, quoted: np.ndarray
) -> None:
    """Where the original is in the collection, it gives a missing target and a repost's text."""
    row_of = np.full(max(post_id.max(), original.max(), quoted.max()) + 2, NONE, np.int32)
    row_of[post_id] = np.arange(len(post_id), dtype=np.int32)
    row_of[NONE] = NONE
    for name, kinds, ids in (("quoted", QUOTE, quoted), ("target", REPOST | REPLY, original)):
        parent = row_of[ids]
        fill = (parent != NONE) & (posts[name] == NONE) & (posts["kind"] & kinds != 0)
        posts[name][fill] = posts["author"][parent[fill]]
    copies = (parent != NONE) & (posts["kind"] == REPOST) & (posts["text"][parent] != NONE)
    posts["text"][copies] = posts["text"][parent[copies]]


def _distinct_pairs(**columns: np.ndarray) -> pa.Table:
    (first_name, first), (second_name, second) = columns.items()
    pairs = np.sort(first.astype(np.int64) << 32 | second)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pa.table(
        {first_name: (pairs >> 32).astype(np.int32), second_name: pairs.astype(np.int32)}
    )


def _attributes(accounts: pa.Table, rows: np.ndarray, count: int, ends: np.ndarray) -> pa.Table:
    """A column per attribute with a row per account.

    Of several values, the latest table's stands, and within a table the first in order.
    """
    columns = {}
    for name in accounts.column_names:
        if name != "account":
            values, code = fold_case(accounts[name])
            chosen = np.full(count, len(values), np.int32)
            for part in np.split(np.arange(len(code)), ends[:-1]):
                part = part[code[part] != NONE]
                chosen[rows[part]] = len(values)
                np.minimum.at(chosen, rows[part], code[part])
            columns[name] = values.take(pa.array(chosen, mask=chosen == len(values)))
    return pa.table(columns)
