"""Which rows are one post: by id where they are the same post, and by content without one."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NO_TIME, NONE
from polardash.errors import InputError
from polardash.readers.assembly.accounts import sorted_codes
from polardash.readers.assembly.texts import wording
from polardash.readers.cells import TEXT
from polardash.readers.collection import RAW_POSTS, Collection
from polardash.readers.receipt import DUPLICATE, EXAMPLES_PER_REASON, Receipt
from polardash.readers.table import flags

_UNSIGNED = RAW_POSTS.set(RAW_POSTS.get_field_index("text"), pa.field("text", TEXT))
# Parquet has no unit of seconds.
_UNSIGNED = _UNSIGNED.set(_UNSIGNED.get_field_index("time"), pa.field("time", pa.int64()))
# Ids that a platform issued, unlike the numbers that any table may count its rows with.
_ISSUED = r"^(.{15}|t[13]_)|/"
_BLUESKY_REPOST = r"^at://([^/]+)/app\.bsky\.feed\.repost/.*"
# With more different posts under one id and author, only exact copies are still merged.
_MOST_VERSIONS = 8


def set_aside(raw: pa.Table, gathered: Collection) -> tuple[pa.Table, pa.Table]:
    """The posts that have an author, and the distinct ones that have lost theirs."""
    receipt = gathered.receipt
    for reason, ids in (
        ("earlier version of an edited post", pa.array(gathered.superseded, TEXT)),
        (DUPLICATE, _stand_in_ids(raw)),
    ):
        if len(ids) and (replaced := flags(pc.is_in(raw["id"], ids))).any():
            _skip(raw.filter(replaced), reason, receipt)
            raw = _without(raw, replaced)
    if not raw["author"].null_count:
        return raw, _UNSIGNED.empty_table()
    nameless = flags(pc.is_null(raw["author"]))
    if nameless.all():
        raise InputError("The author of every post is deleted, so there is no account to study.")
    unsigned = raw.select(RAW_POSTS.names).filter(nameless).cast(_UNSIGNED)
    unsigned = unsigned.sort_by([(name, "ascending") for name in unsigned.column_names])
    raw, ids = _without(raw, nameless), unsigned["id"].combine_chunks()
    time = unsigned["time"].fill_null(NO_TIME).to_numpy()
    repeated = np.r_[False, flags(pc.equal(ids[1:], ids[:-1])) & (time[1:] == time[:-1])]
    signed = raw["time"].take(pc.index_in(ids, raw["id"].combine_chunks(), skip_nulls=True))
    repeated |= flags(pc.equal(signed.cast(pa.int64()), unsigned["time"]))
    _skip(unsigned.filter(repeated), DUPLICATE, receipt)
    return raw, unsigned.filter(~repeated)


def same_posts(
    posts: dict[str, np.ndarray], raw: pa.Table, ids: np.ndarray, texts: pa.Array
) -> np.ndarray:
    """For each row, the row that is kept for it: of one post's rows, the one that tells most."""
    stands_for = np.arange(len(ids), dtype=np.int32)
    uses = np.bincount(ids + 1)
    uses[0] = 0
    if uses.max() < 2:
        return stands_for
    rows = _best_first(posts, raw, np.flatnonzero(uses[ids + 1] > 1), texts)
    is_issued = np.zeros(len(ids), bool)
    is_issued[rows] = flags(pc.match_substring_regex(raw["id"].take(rows), _ISSUED))
    # A platform's id may be seen under an account's old name and its new one.
    author = np.where(is_issued, 0, posts["author"])
    original = np.full(len(ids), NONE, np.int32)
    original[rows] = sorted_codes(raw["target_id"].take(rows))[1]
    posts = posts | {"original": original}
    exact = [ids, *(posts[name] for name in ("author", "time", "text", "target", "original"))]
    stands_for[rows] = _first_of_each(rows, exact)
    rows = rows[stands_for[rows] == rows]
    for _ in range(_MOST_VERSIONS):
        first = _first_of_each(rows, [ids, author])
        rows, first = rows[rows != first], first[rows != first]
        same = _are_same(posts, rows, first, is_issued[rows], texts)
        # An address names one post in all the world, however it was edited.
        same |= flags(pc.match_substring(raw["id"].take(rows), "://"))
        stands_for[rows[same]] = first[same]
        rows = rows[~same]
    return stands_for[stands_for]


def note_shared_ids(ids: pa.ChunkedArray, rows: np.ndarray, receipt: Receipt) -> None:
    """`rows` has one row of each id that different posts have."""
    if len(rows):
        receipt.notes.append(
            f"Different posts have the same id ({len(rows):,} ids, such as "
            f"“{pc.min(ids.take(rows))}”). All are kept. A reply or repost that names such an id "
            "means the post in its own file or chat, and where that leaves a choice, none."
        )


def merge_overlaps(
    posts: dict[str, np.ndarray],
    raw: pa.Table,
    file: np.ndarray,
    stands_for: np.ndarray,
    receipt: Receipt,
) -> None:
    """Rows without ids may rightly repeat, so each counts as often as in the file with most.

    A tie with neither time nor text may as well have happened again. Those merge only if all of
    their file's are known.
    """
    if not raw["id"].null_count or "file" not in raw.column_names:
        return
    rows = np.flatnonzero(stands_for == np.arange(len(stands_for)))
    has_id, has_text = flags(pc.is_valid(raw["id"])), posts["text"] != NONE
    original = raw["target_id"].combine_chunks().dictionary_encode().indices.fill_null(NONE)
    content = [posts[name] for name in ("author", "time", "kind", "target", "quoted", "text")]
    content += [posts["weight"], np.where(has_text, NONE, original.to_numpy())]
    alike = np.zeros(len(file), np.int64)
    alike[rows] = _first_of_each(rows, content)
    # Rows with ids have been told apart already, and count like those of one first file.
    source = np.where(has_id, NONE, file)
    rows = rows[np.bincount(alike[rows], minlength=len(file))[alike[rows]] > 1]
    rows = rows[np.lexsort((source[rows], -np.bincount(file)[file[rows]], ~has_id[rows]))]
    turn = np.zeros(len(file), np.int64)
    turn[rows] = _earlier_alike(alike[rows] << 32 | source[rows] + 1)
    first = _first_of_each(rows, [alike, turn])
    is_double = (first != rows) & (file[first] != file[rows])
    rows, first = rows[is_double], first[is_double]
    is_bare = ~has_text & (posts["time"] == NO_TIME) & ~has_id
    bare, known = (np.bincount(f, minlength=file.max() + 1) for f in (file[is_bare], file[rows]))
    merged = ~is_bare[rows] | (known >= bare)[file[rows]]
    stands_for[rows[merged]] = first[merged]
    if count := int(merged.sum()):
        receipt.notes.append(
            f"The files overlap: {count:,} rows without an id are the same as rows of another "
            "file, and count once."
        )
    if count := int((~merged).sum()):
        receipt.notes.append(
            f"{count:,} ties are in more than one file. With no id, time or text to show that "
            "they are the same event, they add up."
        )


def examples(
    posts: dict[str, np.ndarray], ids: pa.Array, rows: np.ndarray, names: pa.Array, texts: pa.Array
) -> tuple[list[str], list[str]]:
    """Where the first of these rows are, and what they say."""
    places, excerpts = [], []
    for row in map(int, rows[:EXAMPLES_PER_REASON]):
        author, text = names[posts["author"][row]].as_py(), posts["text"][row]
        places.append(f"id {ids[row]}" if ids[row].is_valid else f"a row by {author}")
        excerpts.append(author if text == NONE else f"{author}: {texts[text]}")
    return places, excerpts


def _are_same(
    posts: dict[str, np.ndarray],
    these: np.ndarray,
    those: np.ndarray,
    is_issued: np.ndarray,
    texts: pa.Array,
) -> np.ndarray:
    """Whether rows with one id are one post. What either lacks speaks neither for nor against."""

    def agreement(name: str, missing: int) -> np.ndarray:
        one, other = posts[name][these], posts[name][those]
        return np.where((one == missing) | (other == missing), 0, np.where(one == other, 1, -1))

    author, time = agreement("author", NONE), agreement("time", NO_TIME)
    content, target = agreement("text", NONE), agreement("target", NONE)
    # At the same second under a platform's id, another text is an edit.
    settled = is_issued & (author > 0) & (time > 0)
    unlike = np.flatnonzero((content < 0) & ~settled)
    written = (texts.take(posts["text"][rows[unlike]]).to_pylist() for rows in (these, those))
    content[unlike] = [1 if _read_alike(*pair) else -1 for pair in zip(*written, strict=True)]
    # The same words, or none, may go to someone else.
    differs = (agreement("original", NONE) < 0) | ((target < 0) & ((content == 0) | ~is_issued))
    content[differs] = -1
    by_one_author = (author > 0) & (content >= 0) & (time + content >= 0)
    return settled | by_one_author | (is_issued & (time > 0) & (content >= 0))


def _read_alike(one: str, other: str) -> bool:
    first, second = wording(one), wording(other)
    is_start = ("…" in one or one.endswith("...")) and second.startswith(first)
    is_whole = ("…" in other or other.endswith("...")) and first.startswith(second)
    return first == second or is_start or is_whole


def _best_first(
    posts: dict[str, np.ndarray], raw: pa.Table, rows: np.ndarray, texts: pa.Array
) -> np.ndarray:
    own = {name: values[rows] for name, values in posts.items()}
    links = {name: raw[name].take(rows) for name in ("target_id", "quoted_id")}
    lacks = {
        "no target": own["target"] == NONE,
        "plain": -own["kind"],
        "no quoted": own["quoted"] == NONE,
        "no time": own["time"] == NO_TIME,
        "short": -np.append(pc.binary_length(texts).to_numpy(), 0)[own["text"]],
        "few likes": -np.nan_to_num(own["likes"]),
    }
    keys = pa.table(lacks | links | own)
    return rows[pc.sort_indices(keys, [(n, "ascending") for n in keys.column_names]).to_numpy()]


def _first_of_each(rows: np.ndarray, keys: list[np.ndarray]) -> np.ndarray:
    """For each of the rows, the first of them that has the same keys."""
    order = np.lexsort([key[rows] for key in keys])
    starts = np.zeros(len(rows), bool)
    starts[:1] = True
    for key in keys:
        values = key[rows[order]]
        starts[1:] |= values[1:] != values[:-1]
    first = np.empty_like(rows)
    first[order] = rows[order[starts]][np.cumsum(starts) - 1]
    return first


def _earlier_alike(keys: np.ndarray) -> np.ndarray:
    """For each key, how many before it are the same."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty(len(keys), np.int64)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts


def _stand_in_ids(raw: pa.Table) -> pa.Array:
    """Some Bluesky sources lack a repost's own address. These are their ids for those with one."""
    if not pc.any(pc.starts_with(raw["id"], "did:")).as_py():
        return pa.array([], TEXT)
    reposts = raw.filter(pc.match_substring_regex(raw["id"], _BLUESKY_REPOST))
    did = pc.replace_substring_regex(reposts["id"], _BLUESKY_REPOST, r"\1")
    ids = pc.binary_join_element_wise(did, reposts["target_id"], pa.scalar("/", TEXT))
    return ids.drop_null().combine_chunks()


def _without(raw: pa.Table, dropped: np.ndarray) -> pa.Table:
    if "parent" in raw.column_names:
        new_row = pa.array((np.cumsum(~dropped) - 1).astype(np.int32), mask=dropped)
        parent = new_row.take(raw["parent"])
        raw = raw.drop_columns("parent").append_column("parent", parent)
    return raw.filter(~dropped)


def _skip(rows: pa.Table, reason: str, receipt: Receipt) -> None:
    first = rows[:EXAMPLES_PER_REASON].select(["id", "author", "text"]).to_pylist()
    excerpts = [": ".join(filter(None, [post["author"], post["text"]])) for post in first]
    receipt.skip(reason, len(rows), [f"id {post['id']}" for post in first], excerpts)
