"""One account is one row, whether a file names it by id or by handle, in any letter case."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.lib.stride_tricks import sliding_window_view

from polardash.core.dataset import NONE
from polardash.readers.cells import TEXT, is_damaged, raw_bytes
from polardash.readers.collection import ALIASES

# More handles than this under one id show that it is a filler, and no account's.
_MOST_HANDLES = 8
_KEY_BYTES = 16


def sorted_codes(values: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """The distinct values in order, and each value's place among them (NONE if missing)."""
    encoded = values.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    order = _sorting(encoded.dictionary)
    place = np.full(len(order) + 1, NONE, np.int32)
    place[order] = np.arange(len(order))
    return encoded.dictionary.take(order), place[encoded.indices.fill_null(NONE).to_numpy()]


def _sorting(names: pa.Array) -> np.ndarray:
    """As `pc.sort_indices`, but sooner: its first 16 bytes, as two numbers, settle most names."""
    if not len(names):
        return np.array([], int)
    offsets, content = raw_bytes(names.cast(TEXT))
    padded = np.append(content[: offsets[-1]], np.zeros(_KEY_BYTES, np.uint8))
    starts = sliding_window_view(padded, _KEY_BYTES)[offsets[:-1]]
    starts *= np.tri(_KEY_BYTES + 1, _KEY_BYTES, -1, np.uint8)[
        np.diff(offsets).clip(max=_KEY_BYTES)
    ]
    first, second = starts.view(">u8").T.astype(np.uint64, order="C")
    keys = pa.table({"first": first, "second": second, "name": names})
    return pc.sort_indices(keys, [(key, "ascending") for key in keys.column_names]).to_numpy()


def fold_case(values: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """Like `sorted_codes`, but blind to letter case. Each value keeps its commonest spelling."""
    spellings, spelling = sorted_codes(values)
    lowered = pc.utf8_lower(spellings)
    if lowered.equals(spellings):
        return spellings, spelling
    _, group = sorted_codes(lowered)
    uses = np.bincount(spelling[spelling != NONE], minlength=len(spellings))
    by_use = np.lexsort((-uses, group))
    commonest = by_use[np.diff(group[by_use], prepend=NONE) != 0]
    return spellings.take(commonest), np.append(group, np.int32(NONE))[spelling]


def spell(columns: dict[str, pa.ChunkedArray]) -> tuple[pa.Array, dict[str, int]]:
    """All the columns' names as one dictionary, and each column's length."""
    names = pa.chunked_array([c for column in columns.values() for c in column.chunks], TEXT)
    return names.dictionary_encode().combine_chunks(), {n: len(c) for n, c in columns.items()}


def number_accounts(
    spelled: pa.Array, lengths: dict[str, int], mentioned: pa.Array, ids: pa.Table
) -> tuple[pa.Array, dict[str, np.ndarray]]:
    """The sorted handles, and as row numbers each column of names, and those `mentioned`.

    `ids` pairs platform ids with the handles that they are known to have.
    """
    handles, codes = fold_case(pa.chunked_array([spelled, mentioned.dictionary_encode()]))
    if len(ids) and len(aliases := _aliases(ids)):
        alias = pc.index_in(pc.utf8_lower(handles), aliases["alias"].combine_chunks())
        if alias.null_count < len(alias):
            renamed = pc.coalesce(aliases["handle"].take(alias), handles)
            handles, codes = fold_case(renamed.take(pa.array(codes, mask=codes == NONE)))
    parts = np.split(codes, np.cumsum([*lengths.values()]))
    return handles, dict(zip([*lengths, "mentioned"], parts, strict=True))


def lookalikes(handles: pa.Array) -> list[str]:
    """The handles that are another with a period after it. That may be a slip, or “Inc.”."""
    dotted = handles.filter(pc.ends_with(handles, "."))
    if not len(dotted):
        return []
    bare = pc.utf8_lower(pc.utf8_rtrim(dotted, "."))
    return list(dotted.filter(pc.is_in(bare, pc.utf8_lower(handles))).to_pylist())


def _aliases(ids: pa.Table) -> pa.Table:
    """Other names of an account: its id, and the handles that it had under the same id."""
    ids = ids.drop_null().group_by(["id", "handle"]).aggregate([])
    ids = ids.filter(pc.invert(is_damaged(ids["id"].combine_chunks())))
    ids = ids.append_column("key", pc.utf8_lower(ids["handle"]))
    chosen = ids.group_by("id").aggregate([("handle", "min"), ("key", "count_distinct")])
    chosen = chosen.filter(pc.field("key_count_distinct") <= _MOST_HANDLES)
    ids = ids.join(chosen, "id", join_type="inner")
    # An id that is also someone's handle (as in lists that number their accounts) is ambiguous.
    ids = ids.set_column(ids.column_names.index("id"), "id", pc.utf8_lower(ids["id"]))
    by_id = ids.filter(pc.invert(pc.is_in(ids["id"], ids["key"].combine_chunks())))
    by_old_handle = ids.filter(pc.not_equal(ids["key"], pc.utf8_lower(ids["handle_min"])))
    aliases = pa.concat_tables(
        table.select([column, "handle_min"]).rename_columns(["alias", "handle"])
        for table, column in ((by_id, "id"), (by_old_handle, "key"))
    )
    return aliases.sort_by([("alias", "ascending"), ("handle", "ascending")])


def as_the_posts_name_them(accounts: pa.Table, aliases: pa.Table) -> pa.Table:
    """Handles change hands. Where the posts have a listed one under another id, the id decides."""
    if "id" not in accounts.column_names or not len(aliases):
        return accounts
    by_id = aliases["handle"].take(pc.index_in(accounts["id"], aliases["id"].combine_chunks()))
    in_use = pc.is_in(
        pc.utf8_lower(accounts["account"]), pc.utf8_lower(aliases["handle"]).combine_chunks()
    )
    names = pc.if_else(in_use, pc.coalesce(by_id, accounts["account"]), accounts["account"])
    return accounts.set_column(accounts.column_names.index("account"), "account", names)


def known_ids(aliases: pa.Table, accounts: pa.Table) -> pa.Table:
    if "id" not in accounts.column_names:
        return aliases
    # An id that several accounts share is a group's, and says nothing about who is who.
    keyed = accounts.select(["id", "account"]).append_column(
        "key", pc.utf8_lower(accounts["account"])
    )
    listed = keyed.group_by("id").aggregate([("account", "min"), ("key", "count_distinct")])
    own = listed.filter(pc.field("key_count_distinct") == 1).select(["id", "account_min"])
    return pa.concat_tables([aliases, own.rename_columns(ALIASES.names)])


def attributes(accounts: pa.Table, rows: np.ndarray, count: int, ends: np.ndarray) -> pa.Table:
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
