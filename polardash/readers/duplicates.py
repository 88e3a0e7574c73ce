"""Which rows count as posts: one per id, and only the last version of an edited post."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NO_TIME, NONE
from polardash.errors import InputError
from polardash.readers.cells import TEXT
from polardash.readers.collection import RAW_POSTS, Collection
from polardash.readers.receipt import DUPLICATE, EXAMPLES_PER_REASON, Receipt
from polardash.readers.table import flags

_UNSIGNED = RAW_POSTS.set(RAW_POSTS.get_field_index("text"), pa.field("text", TEXT))
# Parquet has no unit of seconds.
_UNSIGNED = _UNSIGNED.set(_UNSIGNED.get_field_index("time"), pa.field("time", pa.int64()))


def set_aside(raw: pa.Table, gathered: Collection) -> tuple[pa.Table, pa.Table]:
    """The posts that have an author, and the distinct ones that have lost theirs."""
    receipt = gathered.receipt
    if gathered.superseded:
        edited = flags(pc.is_in(raw["id"], pa.array(gathered.superseded, TEXT)))
        skip_posts(raw, np.flatnonzero(edited), "earlier version of an edited post", receipt)
        raw = raw.filter(~edited)
    if not raw["author"].null_count:
        return raw, _UNSIGNED.empty_table()
    nameless = flags(pc.is_null(raw["author"]))
    if nameless.all():
        raise InputError("The author of every post is deleted, so there is no account to study.")
    raw, unsigned = raw.filter(~nameless), raw.filter(nameless).cast(_UNSIGNED)
    unsigned = unsigned.sort_by([(name, "ascending") for name in unsigned.column_names])
    ids = unsigned["id"].combine_chunks()
    repeated = np.r_[False, flags(pc.equal(ids[1:], ids[:-1]))]
    repeated |= flags(pc.is_in(ids, raw["id"].combine_chunks(), skip_nulls=True))
    skip_posts(unsigned, np.flatnonzero(repeated), DUPLICATE, receipt)
    return raw, unsigned.filter(~repeated)


def distinct_posts(
    posts: dict[str, np.ndarray], raw: pa.Table, post_id: np.ndarray, texts: pa.Array
) -> np.ndarray:
    """The rows to keep, one per id, by time. Only their content decides the order."""
    links = {name: raw[name] for name in ("target_id", "quoted_id")}
    keys = pa.table({"time": posts["time"], "id": raw["id"], **posts, **links})
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    if np.bincount(post_id + 1)[1:].max(initial=0) < 2:
        return order
    # Of the rows with one id, the one that tells most stays.
    length = np.append(pc.binary_length(texts).to_numpy(), 0)[posts["text"]]
    lacks = (
        -np.nan_to_num(posts["likes"]),
        -length,
        posts["time"] == NO_TIME,
        posts["quoted"] == NONE,
        -posts["kind"],
        posts["target"] == NONE,
    )
    code = post_id[order]
    ranked = np.lexsort((*(lack[order] for lack in lacks), code))
    first = (code[ranked] == NONE) | (np.diff(code[ranked], prepend=NONE) != 0)
    return order[np.sort(ranked[first])]


def skip_posts(raw: pa.Table, rows: np.ndarray, reason: str, receipt: Receipt) -> None:
    first = [
        {name: raw[name][int(row)].as_py() for name in ("id", "author", "text")}
        for row in rows[:EXAMPLES_PER_REASON]
    ]
    excerpts = [": ".join(filter(None, [post["author"], post["text"]])) for post in first]
    receipt.skip(reason, len(rows), [f"id {post['id']}" for post in first], excerpts)
