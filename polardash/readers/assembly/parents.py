"""The post that another reposts, replies to or quotes, and what that post lends it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NONE, QUOTE, REPLY, REPOST
from polardash.readers.assembly.post_columns import Column
from polardash.readers.cells import TEXT
from polardash.readers.collection import FURTHER
from polardash.readers.table import as_dictionary


def complete_from_outside(
    raw: pa.Table, originals: pa.Table, other_ids: dict[str, str]
) -> pa.Table:
    """A post that is only referred to gives a missing target and a repost's text."""
    filled = {}
    if len(originals):
        for name in ("quoted", "target"):
            where = pc.index_in(raw[f"{name}_id"], originals["id"].combine_chunks())
            found = originals.take(where)
            filled[name] = pc.coalesce(raw[name], found["author"])
        copied = pc.if_else(pc.equal(raw["kind"], REPOST), found["text"], None)
        if copied.null_count < len(copied):
            filled["text"] = as_dictionary(pc.coalesce(copied, raw["text"].cast(TEXT)))
    if other_ids:
        other, own = pa.array(other_ids, TEXT), pa.array(other_ids.values(), TEXT)
        for name in {"target_id", "quoted_id", FURTHER + "thread"} & set(raw.column_names):
            ids = raw[name].cast(TEXT)
            ids = pc.coalesce(own.take(pc.index_in(ids, other)), ids)
            filled[name] = as_dictionary(ids) if name.startswith(FURTHER) else ids
    return pa.table({name: filled.get(name, raw[name]) for name in raw.column_names})


def rows_of_ids(raw: pa.Table) -> list[np.ndarray]:
    """Each post's id and those that it refers to, as the first row that has that id, or NONE."""
    chunks = [chunk for name in ("id", "target_id", "quoted_id") for chunk in raw[name].chunks]
    rows = pc.index_in(pa.chunked_array(chunks, TEXT), raw["id"], skip_nulls=True)
    return np.split(rows.fill_null(NONE).to_numpy(), 3)


def numbering_venues(ids: pa.ChunkedArray, venue: Column | None) -> np.ndarray | None:
    """Each post's chat or channel, if ids are small numbers, which each may count anew."""
    if venue is None or not pc.all(pc.match_substring_regex(ids, r"^\d{1,9}$")).as_py():
        return None
    return venue.code


class Finder:
    """Finds posts by id. Of several, it takes that of the same file, or else of the named author.

    Ids are as `rows_of_ids` gives them, and `stands_for` is the row that is kept for each row.
    """

    def __init__(
        self,
        ids: np.ndarray,
        stands_for: np.ndarray,
        author: np.ndarray,
        file: np.ndarray,
        venue: np.ndarray | None,
    ) -> None:
        self.ids, self.author, self.file, self.venue = ids, author, file, venue
        self.kept = np.append(stands_for, np.int32(NONE))
        self.is_shared = np.zeros(len(ids) + 1, bool)
        self.is_shared[ids[self.kept[ids] != stands_for]] = True
        self.is_shared[NONE] = False

    def find(
        self, wanted: np.ndarray, named: np.ndarray, before: np.ndarray | None = None
    ) -> np.ndarray:
        """`before` has the rows that an earlier import found, which stand."""
        found = self.kept[wanted]
        marks = [(self.author, named), (self.file, self.file)]
        if self.venue is not None:
            marks.append((self.venue, self.venue))
        if len(unsure := np.flatnonzero(self.is_shared[wanted])):
            found[unsure] = NONE
            for theirs, ours in marks:
                only = self._only(theirs, wanted[unsure], ours[unsure])
                found[unsure] = np.where(only == NONE, found[unsure], only)
            if before is not None:
                known = unsure[before[unsure] != NONE]
                found[known] = self.kept[before[known]]
        if self.venue is not None and self.is_shared.any():
            found[self.venue[found] != self.venue] = NONE
        found[found == np.arange(len(found), dtype=np.int32)] = NONE
        return found

    def _only(self, mark: np.ndarray, ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """The post with each id and mark, where there is just one."""
        rows = np.flatnonzero(self.is_shared[self.ids])
        keys = self.ids[rows].astype(np.int64) << 32 | mark[rows]
        order = np.lexsort((self.kept[rows], keys))
        keys, posts = keys[order], np.append(self.kept[rows][order], [NONE])
        asked = ids.astype(np.int64) << 32 | wanted
        first, end = np.searchsorted(keys, asked), np.searchsorted(keys, asked, "right")
        return np.where((first < end) & (posts[first] == posts[end - 1]), posts[first], NONE)


def complete_from_parents(
    posts: dict[str, np.ndarray], parent: np.ndarray, quoted: np.ndarray
) -> None:
    """Where the original is in the collection, it gives a missing target and a repost's text."""
    author, kind, text = posts["author"], posts["kind"], posts["text"]
    for name, kinds, rows in (("quoted", QUOTE, quoted), ("target", REPOST | REPLY, parent)):
        fill = (rows != NONE) & (posts[name] == NONE) & (kind & kinds != 0)
        posts[name][fill] = author[rows[fill]]
    # Another file may use the id for someone else's post.
    copies = (parent != NONE) & (kind == REPOST) & (author[parent] == posts["target"])
    copies &= text[parent] != NONE
    text[copies] = text[parent[copies]]
