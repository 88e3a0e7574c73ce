"""A user's table with its header found, whose rows can be skipped or refused by number."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.errors import InputError
from polardash.readers.columns import column_name
from polardash.readers.receipt import EXAMPLES_PER_REASON, Receipt

TEXT = pa.large_string()
UTC_SECONDS = pa.timestamp("s", "UTC")
# What R, pandas and spreadsheets write for a missing number or date. An account may be called so.
NOT_AVAILABLE = ["na", "n/a", "#n/a", "nan", "nat", "null", "none", "-"]
_SAMPLED_ROWS, _SAMPLED_VALUES = 20_000, 400
TEXT_DICTIONARY = pa.dictionary(pa.int32(), pa.large_string())
_MANY_ROWS = 2_000_000
# A stray bad cell costs its row. More than this share means that the column is misunderstood.
STRAY_SHARE = 0.01

# A spreadsheet keeps 15 digits of a number, so a longer id has lost its last ones.
_EXACT_BELOW = 1e15


def cell_text(cell: object) -> str | None:
    """A stored value as it was typed. A number too long to be exact shows as damaged: 1.32E+18."""
    if not isinstance(cell, float):
        return cell.isoformat() if isinstance(cell, date) else str(cell)
    if cell != cell:
        return None
    if abs(cell) >= _EXACT_BELOW:
        return f"{cell:.14E}"
    return str(int(cell)) if cell == int(cell) else repr(cell)


@dataclass
class Table:
    """Columns by their plain names. Cells are text, unless the file stores them typed.

    Reposts repeat their texts, so a column of those may be a dictionary.
    """

    file: str
    columns: dict[str, pa.Array]
    row_numbers: np.ndarray
    receipt: Receipt
    repeated: Counter[str] = field(default_factory=Counter)
    has_header: bool = True
    is_edge_list: bool = False
    # Columns that come from within a cell or a nested record.
    inner: set[str] = field(default_factory=set)
    # The rows that the file has, with those that are skipped.
    rows_read: int = 0
    # Set where a table that looks like one of accounts might describe the posts with these ids.
    post_ids: pa.Array | None = None

    @classmethod
    def of(cls, file: str, cells: pa.Table, row_numbers: np.ndarray, receipt: Receipt) -> "Table":
        return cls.taking(file, cells.column_names, cells.columns, row_numbers, receipt)

    @classmethod
    def taking(
        cls,
        file: str,
        header: list[str],
        cells: list[pa.ChunkedArray],
        row_numbers: np.ndarray,
        receipt: Receipt,
    ) -> "Table":
        """Empties `cells` as it goes, so that a large file is never in memory twice."""
        names = [column_name(name) for name in header]
        # twarc has both author_id and author.id.
        names = [
            written.lower() if "." in written and names.count(name) > 1 else name
            for name, written in zip(names, header, strict=True)
        ]
        table = cls(file, {}, row_numbers, receipt)
        for name in names:
            table._add(name, _in_one_piece(cells.pop(0)))
            release_memory(len(row_numbers))
        table.columns.pop("", None)
        table._drop_empty_rows()
        table.rows_read = len(table) + receipt.skipped.total()
        table._skip_repeated_headers(dict(zip(names, header, strict=True)))
        return table

    def _add(self, name: str, cells: pa.Array) -> None:
        """Of two columns called `id`, as after a join, the posts' own is the more varied."""
        known = self.columns.setdefault(name, cells)
        if known is not cells and name == "id":
            self.columns[name] = max(known, cells, key=lambda ids: len(pc.unique(ids)))
        elif known is cells or not known.equals(cells):
            self.repeated[name] += 1

    def with_columns(self, columns: dict[str, pa.Array]) -> "Table":
        return replace(self, columns=columns, repeated=Counter())

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> pa.Array:
        """A column. One that the file lacks is all missing."""
        if (count := self.repeated[name]) > 1:
            raise InputError(f"{self.file} has {count} columns named “{name}”. Keep one of them.")
        return self.columns[name] if name in self else pa.nulls(len(self), pa.large_string())

    def register(self, format: str) -> None:
        self.receipt.read(self.file, format, self.rows_read)

    def parse(self, name: str, parser: Callable[[pa.Array], pa.Array], expected: str) -> None:
        """Replace a column by its parsed values. The parser gives null for what it cannot read."""
        cells = self[name]
        try:
            parsed = parser(cells)
        except AmbiguousCell as ambiguity:
            refusal = self._refusal(name, ambiguity.index, str(ambiguity))
            raise ambiguity.refusal(str(refusal)) from None
        unread = np.zeros(len(self), bool)
        if parsed.null_count > cells.null_count:
            unread = flags(pc.is_null(parsed)) & ~is_blank(cells)
        if unread.sum() > STRAY_SHARE * len(self):
            raise self._refusal(name, int(unread.argmax()), f"is not {expected}.")
        self.columns[name] = parsed
        self.skip(unread, f"unreadable {name}")

    def skip(self, rows: np.ndarray, reason: str) -> None:
        first = np.flatnonzero(rows)[:EXAMPLES_PER_REASON]
        places = [f"{self.file}, row {number}" for number in self.row_numbers[first]]
        self.receipt.skip(reason, int(rows.sum()), places, [self._excerpt(row) for row in first])
        self._drop(rows)

    def sample(self, name: str) -> list[str]:
        """Some of a column's distinct values, from all over the table."""
        cells = self.columns[name]
        if len(cells) > _SAMPLED_ROWS:
            filled = np.flatnonzero(~is_blank(cells))
            cells = cells.take(filled[:: 1 + len(filled) // _SAMPLED_ROWS])
        distinct = pc.unique(plain(cells)).drop_null()
        if pa.types.is_null(distinct.type):
            return []
        values = distinct.sort()[:: 1 + len(distinct) // _SAMPLED_VALUES].to_pylist()
        written = ((cell_text(value) or "").strip() for value in values)
        return [value for value in written if value and value.lower() not in NOT_AVAILABLE]

    def _excerpt(self, row: int) -> str:
        cells = (column[int(row)].as_py() for column in self.columns.values())
        return ", ".join("" if cell is None else str(cell) for cell in cells)

    def _skip_repeated_headers(self, header: dict[str, str]) -> None:
        """Files that were joined end to end repeat their header."""
        rows = np.full(len(self), len(self.columns) > 1)
        for name, cells in self.columns.items():
            if rows.any() and not pa.types.is_dictionary(cells.type):
                is_text = pa.types.is_large_string(cells.type)
                rows &= flags(pc.equal(cells, header[name])) if is_text else False
        self.skip(rows, "repeated header")

    def _drop(self, rows: np.ndarray) -> None:
        if rows.any():
            self.columns = {name: cells.filter(~rows) for name, cells in self.columns.items()}
            self.row_numbers = self.row_numbers[~rows]

    def _drop_empty_rows(self) -> None:
        empty = np.ones(len(self), bool)
        for cells in self.columns.values():
            if empty.any():
                empty &= is_blank(cells)
        self._drop(empty)

    def _refusal(self, name: str, index: int, problem: str) -> InputError:
        value = str(self[name][index].as_py())[:60]
        place = f"{self.file}, row {self.row_numbers[index]}, column “{name}”"
        return InputError(f"{place}: “{value}” {problem}")


class AmbiguousCell(Exception):
    """A cell with two readings, of which nothing in its column picks one."""

    refusal: type[InputError] = InputError

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index


def as_dictionary(cells: pa.Array) -> pa.Array:
    if cells.type == TEXT_DICTIONARY:
        return cells
    return cells.cast(pa.large_string()).dictionary_encode()


def plain(cells: pa.Array) -> pa.Array:
    return cells.dictionary_decode() if pa.types.is_dictionary(cells.type) else cells


def _in_one_piece(cells: pa.ChunkedArray) -> pa.Array:
    """Dictionaries are joined as they are: to find their repeats would take a copy of them all."""
    if cells.type != TEXT_DICTIONARY or not cells.num_chunks:
        return plain(cells.combine_chunks())
    starts = np.cumsum([0, *(len(chunk.dictionary) for chunk in cells.chunks)], dtype=np.int32)
    indices = [pc.add(c.indices, start) for c, start in zip(cells.chunks, starts, strict=False)]
    texts = pa.concat_arrays([chunk.dictionary for chunk in cells.chunks])
    return pa.DictionaryArray.from_arrays(pa.concat_arrays(indices), texts)


def release_memory(rows: int) -> None:
    """Arrow keeps freed memory for its next use, which is quicker until the tables are large."""
    if rows > _MANY_ROWS:
        pa.default_memory_pool().release_unused()


def flags(mask: pa.Array) -> np.ndarray:
    return pc.fill_null(mask, False).to_numpy(zero_copy_only=False)


def is_blank(cells: pa.Array) -> np.ndarray:
    if pa.types.is_dictionary(cells.type):
        return np.append(is_blank(cells.dictionary), True)[cells.indices.fill_null(-1).to_numpy()]
    if pa.types.is_large_string(cells.type) or pa.types.is_string(cells.type):
        return flags(pc.fill_null(pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)), True))
    return flags(pc.is_null(cells, nan_is_null=True))
