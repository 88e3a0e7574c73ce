"""From the readers' rows to the tables of a Dataset: numbered, de-duplicated and sorted."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NO_TIME, NONE
from polardash.readers.assembly import accounts, duplicates, parents, post_columns, texts
from polardash.readers.cells import TEXT
from polardash.readers.collection import ALIASES, ORIGINALS, Collection, joined
from polardash.readers.receipt import DUPLICATE
from polardash.readers.table import flags, release_memory

# With more rows, two hash tables at once would take too much memory.
_SIDE_BY_SIDE_ROWS = 3_000_000
_IDS = ["id", "target_id", "quoted_id"]


def assemble(gathered: Collection) -> dict[str, pa.Table]:
    originals = _distinct_rows(joined(gathered.originals, ORIGINALS))
    aliases = _distinct_rows(joined(gathered.aliases, ALIASES))
    listed = joined(gathered.accounts, pa.schema({"account": TEXT}))
    listed = accounts.as_the_posts_name_them(listed, aliases)
    follows = joined(gathered.follows, pa.schema({"follower": TEXT, "followed": TEXT}))
    raw, unsigned = duplicates.set_aside(gathered.take_posts(), gathered)
    release_memory(len(raw))
    raw = parents.complete_from_outside(raw, originals, gathered.other_ids)
    names = {name: raw[name] for name in ("author", "target", "quoted")}
    names |= {name: follows[name] for name in follows.column_names} | {"account": listed["account"]}
    with ThreadPoolExecutor(1) as pool:
        spelled = pool.submit(accounts.spell, names)
        del names, follows
        raw = raw.drop_columns(["author", "target", "quoted"])
        if len(raw) > _SIDE_BY_SIDE_ROWS:
            spelled.result()
            release_memory(len(raw))
        id_rows = pool.submit(parents.rows_of_ids, raw.select(_IDS))
        if len(raw) > _SIDE_BY_SIDE_ROWS:
            id_rows.result()
            release_memory(len(raw))
        written, raw = raw["text"].chunks, raw.drop_columns("text")
        distinct, text = texts.number_texts(written)
        mentioning, mentioned = texts.mentions(distinct)
        release_memory(len(raw))
        known = accounts.known_ids(aliases, listed)
        handles, rows = accounts.number_accounts(*spelled.result(), mentioned, known)
    del spelled
    if alike := accounts.lookalikes(handles):
        gathered.receipt.notes.append(
            f"Names that differ only by a final period, such as “{alike[0]}” and "
            f"“{alike[0].rstrip('.')}”, count as separate accounts."
        )
    posts = {
        "author": rows.pop("author"),
        "time": raw["time"].cast(pa.int64()).fill_null(NO_TIME).to_numpy(),
        "kind": raw["kind"].to_numpy(),
        "target": rows.pop("target"),
        "quoted": rows.pop("quoted"),
        "text": text,
        "weight": raw["weight"].fill_null(1).to_numpy(),
        "likes": raw["likes"].to_numpy().astype(np.float32),
    }
    raw = raw.drop_columns(["time", "kind", "weight", "likes"])
    del text
    release_memory(len(raw))
    tables = _post_tables(posts, raw, id_rows.result(), distinct, handles, gathered)
    distinct, new_text = texts.in_use(distinct, posts["text"])
    posts["text"], mentioning = new_text[posts["text"]], new_text[mentioning]
    in_use = mentioning != NONE
    ends = np.cumsum([len(table) for table in gathered.accounts], dtype=int)
    return tables | {
        "posts": pa.table(posts),
        "texts": pa.table({"text": distinct}),
        "mentions": _distinct_pairs(text=mentioning[in_use], account=rows["mentioned"][in_use]),
        "accounts": pa.table({"handle": handles}),
        "attributes": accounts.attributes(listed, rows["account"], len(handles), ends),
        "follows": _distinct_pairs(follower=rows["follower"], followed=rows["followed"]),
        "domains": gathered.domains,
        "unsigned": unsigned,
        "originals": originals,
        "aliases": aliases,
    }


def _post_tables(
    posts: dict[str, np.ndarray],
    raw: pa.Table,
    id_rows: list[np.ndarray],
    distinct: pa.Array,
    handles: pa.Array,
    gathered: Collection,
) -> dict[str, pa.Table]:
    """Completes, thins and sorts `posts` in place, and gives the tables that have their rows."""
    receipt, file = gathered.receipt, _column(raw, "file", 0)
    post_id, original, quoted = id_rows
    further = post_columns.encode(raw)
    venue = parents.numbering_venues(raw["id"], further.get("venue"))
    for _ in range(2):
        stands_for = duplicates.same_posts(posts, raw, post_id, distinct)
        finder = parents.Finder(post_id, stands_for, posts["author"], file, venue)
        parent = finder.find(original, posts["target"], _column(raw, "parent", NONE))
        parents.complete_from_parents(posts, parent, finder.find(quoted, posts["quoted"]))
        # Where ids are shared, two rows may differ only in the posts that they refer to.
        if not finder.is_shared.any():
            break
    duplicates.note_shared_ids(raw["id"], np.flatnonzero(finder.is_shared), receipt)
    texts.complete_cut_reposts(posts, distinct)
    duplicates.merge_overlaps(posts, raw, file, stands_for, receipt)
    is_kept = stands_for == np.arange(len(raw), dtype=np.int32)
    if not is_kept.all():
        doubles = np.flatnonzero(~is_kept)
        places, excerpts = duplicates.examples(posts, raw["id"], doubles, handles, distinct)
        receipt.skip(DUPLICATE, len(doubles), places, excerpts)
        post_columns.merge(further, stands_for, file >= gathered.stored_files)
    del finder, stands_for, post_id, original, quoted
    id_rows.clear()
    release_memory(len(raw))

    mutual = _column(raw, "mutual", False)
    keys = {"time": posts["time"], "id": raw["id"], **posts, **{name: raw[name] for name in _IDS}}
    order = _content_order(keys | {f"+{n}": c.code for n, c in further.items()}, mutual)
    order = order[is_kept[order]]
    del keys
    # One at a time: a second copy of every column would be the import's peak.
    for name in posts:
        posts[name] = posts[name][order]
    new_row = np.full(len(raw) + 1, NONE, np.int32)
    new_row[order] = np.arange(len(order), dtype=np.int32)
    parent, ids = new_row[parent[order]], raw.select(_IDS).take(order)
    further = {name: column.take(order) for name, column in further.items()}
    return {
        "post_ids": ids,
        "parents": pa.table({"row": parent}),
        "mutual": pa.table({"post": np.flatnonzero(mutual[order]).astype(np.int32)}),
        "post_columns": post_columns.finish(further, ids, parent, gathered),
    }


def _column(raw: pa.Table, name: str, default: int) -> np.ndarray:
    """One of the columns that only some imports need."""
    if name not in raw.column_names:
        return np.broadcast_to(default, len(raw))
    return flags(raw[name]) if default is False else raw[name].fill_null(default).to_numpy()


def _content_order(keys: dict[str, np.ndarray | pa.ChunkedArray], mutual: np.ndarray) -> np.ndarray:
    """By time. Only the rows' content decides the order."""
    table = pa.table(keys | {"mutual": mutual} if mutual.any() else keys)
    order = pc.sort_indices(table, [(name, "ascending") for name in table.column_names])
    return order.to_numpy().view(np.int64)


def _distinct_rows(table: pa.Table) -> pa.Table:
    if not len(table):
        return table
    distinct = table.group_by(table.column_names, use_threads=False).aggregate([])
    return distinct.sort_by([(name, "ascending") for name in table.column_names])


def _distinct_pairs(**columns: np.ndarray) -> pa.Table:
    (first_name, first), (second_name, second) = columns.items()
    pairs = np.sort(first.astype(np.int64) << 32 | second)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return pa.table(
        {first_name: (pairs >> 32).astype(np.int32), second_name: pairs.astype(np.int32)}
    )
