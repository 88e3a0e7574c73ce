"""From the readers' rows to the tables of a Dataset: numbered, de-duplicated and sorted."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.dataset import NO_TIME, NONE, QUOTE, REPLY, REPOST
from polardash.readers.cells import TEXT, normalised
from polardash.readers.identity import fold_case, number_accounts, sorted_codes
from polardash.readers.receipt import EXAMPLES_PER_REASON, Receipt

# Not after a letter or a slash, where it is part of an e-mail address or a link.
_MENTION = r"^(?:[^\pL\pN_/@]*|[^/@]*[^\pL\pN_/@])@(?P<name>\w+(?:[.@-]\w+)*)"


def assemble(
    raw: pa.Table,
    accounts: pa.Table | None,
    follows: pa.Table | None,
    domains: pa.Table | None,
    receipt: Receipt,
) -> dict[str, pa.Table]:
    accounts = _or_empty(accounts, "account")
    follows = _or_empty(follows, "follower", "followed")
    with ThreadPoolExecutor(1) as pool:
        id_codes = pool.submit(_number_ids, raw)
        texts, text = _number_texts(raw["text"])
        mentioning, mentioned = _mentions(texts)
        names = {name: raw[name] for name in ("author", "target", "quoted")}
        names |= {name: follows[name] for name in follows.column_names}
        names |= {"account": accounts["account"], "mentioned": pa.chunked_array([mentioned])}
        handles, rows = number_accounts(names, _known_ids(raw, accounts))
        post_id, original = id_codes.result()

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
    kept = _distinct_posts(posts, raw["id"], post_id, raw["target_id"])
    if repeats := len(raw) - len(kept):
        dropped = np.setdiff1d(np.arange(len(raw)), kept)[:EXAMPLES_PER_REASON]
        receipt.skip("duplicate", repeats, [f"id {i}" for i in raw["id"].take(dropped).to_pylist()])
    posts = {name: column[kept] for name, column in posts.items()}
    _complete_from_originals(posts, post_id[kept], original[kept])
    return {
        "posts": pa.table(posts),
        "post_ids": pa.table({"id": raw["id"].take(kept)}),
        "texts": pa.table({"text": texts}),
        "mentions": _distinct_pairs(text=mentioning, account=rows["mentioned"]),
        "accounts": pa.table({"handle": handles}),
        "attributes": _attributes(accounts, rows["account"], len(handles)),
        "follows": _distinct_pairs(follower=rows["follower"], followed=rows["followed"]),
        "domains": _or_empty(domains, "domain"),
    }


def _or_empty(table: pa.Table | None, *columns: str) -> pa.Table:
    return pa.table({name: pa.array([], TEXT) for name in columns}) if table is None else table


def _number_ids(raw: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """Each post's id and its original's id, as numbers that are equal where the ids are."""
    ids = pa.chunked_array(raw["id"].chunks + raw["target_id"].chunks, TEXT)
    codes = ids.dictionary_encode().combine_chunks().indices.fill_null(NONE).to_numpy()
    return codes[: len(raw)], codes[len(raw) :]


def _number_texts(column: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    used, places, offset = [], [], 0
    for chunk in column.chunks:
        place = chunk.indices.fill_null(NONE).to_numpy()
        in_use = np.bincount(place + 1, minlength=len(chunk.dictionary) + 1)[1:] > 0
        used.append(chunk.dictionary.filter(in_use))
        places.append(np.append(offset + np.cumsum(in_use) - 1, NONE)[place])
        offset += len(used[-1])
    texts, code = sorted_codes(normalised(pa.concat_arrays(used), "NFC"))
    return texts, np.append(code, np.int32(NONE))[np.concatenate(places)]


def _mentions(texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    rows = np.flatnonzero(pc.match_substring(texts, "@").to_numpy(zero_copy_only=False))
    spaced = pc.replace_substring_regex(texts.take(rows), r"([,;:&+])@", r"\1 @")
    words = pc.utf8_split_whitespace(spaced)
    flat = words.flatten()
    has_at = pc.match_substring(flat, "@")
    names = pc.struct_field(pc.extract_regex(flat.filter(has_at), _MENTION), "name")
    text = pc.list_parent_indices(words).filter(has_at).filter(pc.is_valid(names))
    return rows[text.to_numpy()].astype(np.int32), names.drop_null()


def _known_ids(raw: pa.Table, accounts: pa.Table) -> pa.Table:
    pairs = [raw.select(["author_id", "author"]).drop_null()]
    if "id" in accounts.column_names:
        # An id that several rows share is a group's, and says nothing about who is who.
        listed = accounts.group_by("id").aggregate([("account", "min"), ("account", "count")])
        pairs.append(listed.filter(pc.field("account_count") == 1).select(["id", "account_min"]))
    return pa.concat_tables(table.rename_columns(["id", "handle"]) for table in pairs)


def _distinct_posts(
    posts: dict[str, np.ndarray],
    ids: pa.ChunkedArray,
    post_id: np.ndarray,
    original_ids: pa.ChunkedArray,
) -> np.ndarray:
    """The rows to keep, one per id, by time. Only their content decides the order."""
    keys = pa.table({"time": posts["time"], "id": ids, **posts, "original": original_ids})
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    if np.bincount(post_id + 1)[1:].max(initial=0) < 2:
        return order
    # Of the rows with one id, the first that has a text and a time stays.
    code = post_id[order]
    ranked = np.lexsort((posts["time"][order] == NO_TIME, posts["text"][order] == NONE, code))
    first = (code[ranked] == NONE) | (np.diff(code[ranked], prepend=NONE) != 0)
    return order[np.sort(ranked[first])]


def _complete_from_originals(
    posts: dict[str, np.ndarray], post_id: np.ndarray, original: np.ndarray
) -> None:
    """Where the original is in the collection, it gives a missing target and a repost's text."""
    row_of = np.full(max(post_id.max(), original.max()) + 2, NONE)
    row_of[post_id] = np.arange(len(post_id))
    row_of[NONE] = NONE
    parent = row_of[original]
    for name, kinds in (("target", REPOST | REPLY), ("quoted", QUOTE)):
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


def _attributes(accounts: pa.Table, rows: np.ndarray, count: int) -> pa.Table:
    """A column per attribute with a row per account. Of several values, the first in order."""
    columns = {}
    for name in accounts.column_names:
        if name != "account":
            values, code = fold_case(accounts[name])
            chosen = np.full(count, len(values), np.int32)
            np.minimum.at(chosen, rows[code != NONE], code[code != NONE])
            columns[name] = values.take(pa.array(chosen, mask=chosen == len(values)))
    return pa.table(columns)
