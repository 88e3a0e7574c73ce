"""What posts came with besides: further columns, and tables that add some by post id."""

import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NONE
from polardash.readers import cells
from polardash.readers.assembly.accounts import sorted_codes
from polardash.readers.assembly.texts import in_use, number_texts
from polardash.readers.collection import FURTHER, Collection
from polardash.readers.receipt import Receipt
from polardash.readers.table import AmbiguousCell, Table, flags

_NAMES_SOMETHING = re.compile(r"thread|venue|language|client|(.*_)?id(_str)?")
# A leading zero, or more digits than a float holds, marks a code.
_CODE = r"^0\d|^\d{16}"
# What a spreadsheet or a script writes where a calculation failed.
_FAILED = r"^(#[A-Z/0]+[!?]|-?(?i:inf))$"


@dataclass
class Column:
    """Sorted distinct texts, and each row's place among them, or NONE."""

    values: pa.Array
    code: np.ndarray

    def take(self, rows: np.ndarray) -> "Column":
        return Column(self.values, self.code[rows])

    def cells(self) -> pa.Array:
        return self.values.take(pa.array(self.code, mask=self.code == NONE))


def encode(raw: pa.Table) -> dict[str, Column]:
    names = sorted(name for name in raw.column_names if name.startswith(FURTHER))
    return {name.removeprefix(FURTHER): Column(*number_texts(raw[name].chunks)) for name in names}


def merge(columns: dict[str, Column], stands_for: np.ndarray, is_new: np.ndarray) -> None:
    """A post gets the values of all its rows. A new one replaces a stored one."""
    for column in columns.values():
        merged = np.full(len(stands_for), NONE, np.int32)
        for group in (~is_new, is_new):
            rows = np.flatnonzero(group & (column.code != NONE))
            merged[stands_for[rows]] = NONE
            np.maximum.at(merged, stands_for[rows], column.code[rows])
        column.code = merged


def finish(
    columns: dict[str, Column], ids: pa.Table, parent: np.ndarray, gathered: Collection
) -> pa.Table:
    """The columns that hold anything, each as numbers or as a dictionary of texts."""
    if "thread" in columns:
        _follow_replies(columns["thread"], ids["target_id"], parent)
    for table in gathered.post_columns:
        _add_by_id(columns, table, ids["id"].combine_chunks(), gathered.receipts["post_columns"])
    filled = sorted(name for name, column in columns.items() if (column.code != NONE).any())
    return pa.table({name: _typed(name, columns[name]) for name in filled})


def _follow_replies(thread: Column, target_ids: pa.ChunkedArray, parent: np.ndarray) -> None:
    """A reply that knows only its parent as its thread gets the root of the chain."""
    rows = np.flatnonzero((parent != NONE) & (thread.code[parent] != NONE))
    names_parent = flags(pc.equal(thread.take(rows).cells(), target_ids.take(rows)))
    rows = rows[names_parent | (thread.code[rows] == thread.code[parent[rows]])]
    root = np.arange(len(parent), dtype=np.int32)
    root[rows] = parent[rows]
    for _ in range(len(rows).bit_length()):
        root[rows] = root[root[rows]]
    thread.code = thread.code[root]


def _add_by_id(columns: dict[str, Column], table: Table, ids: pa.Array, receipt: Receipt) -> None:
    table.receipt = receipt
    if not pc.any(pc.is_in(table["id"], ids)).as_py():
        # Reddit's dumps give an id without the prefix that says what kind of post it is.
        ids = pc.replace_substring_regex(ids, "^t[13]_", "")
    table.skip(~flags(pc.is_in(table["id"], ids, skip_nulls=True)), "no post has this id")
    uses = pc.value_counts(ids.filter(pc.is_in(ids, table["id"])))
    shared = uses.field("values").filter(pc.greater(uses.field("counts"), 1))
    table.skip(flags(pc.is_in(table["id"], shared)), "several posts have this id")
    listed, id_code = sorted_codes(table["id"])
    place = pc.index_in(ids, listed).fill_null(NONE).to_numpy()
    for name in [name for name in table.columns if name != "id"]:
        values, code = number_texts([table[name]])
        by_id = np.full(len(listed) + 1, NONE, np.int32)
        np.maximum.at(by_id, id_code, code)
        if conflicts := len(np.unique(id_code[(code != NONE) & (code != by_id[id_code])])):
            receipt.notes.append(
                f"{table.file} gives {conflicts:,} posts more than one “{name}”. The last in "
                "alphabetical order counts."
            )
        added = Column(values, by_id[place]).cells()
        both = pc.coalesce(added, columns[name].cells()) if name in columns else added
        columns[name] = Column(*sorted_codes(both))


def _typed(name: str, column: Column) -> pa.Array:
    values, renumbered = in_use(column.values, column.code)
    code = renumbered[column.code]
    indices = pa.array(code, mask=code == NONE)
    numbers = None if _NAMES_SOMETHING.fullmatch(name) else _as_numbers(values)
    return (
        pa.DictionaryArray.from_arrays(indices, values)
        if numbers is None
        else numbers.take(indices)
    )


def _as_numbers(values: pa.Array) -> pa.Array | None:
    """The values, if all are numbers or say that there is none."""
    written = cells.without_placeholders(values)
    written = cells.missing_where(written, pc.match_substring_regex(written, _FAILED))
    if not pc.all(pc.match_substring_regex(written, r"^[-+−]?[\p{Nd}.,]+([eE][-+]?\d+)?$")).as_py():
        return None
    if not pc.any(pc.match_substring_regex(written, _CODE)).as_py():
        with suppress(AmbiguousCell):
            numbers = cells.numbers(written)
            if flags(pc.is_finite(numbers)).sum() == len(written) - written.null_count:
                return numbers
    return None
