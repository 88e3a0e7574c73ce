"""A user's table with its header found, whose rows can be skipped or refused by number."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.errors import InputError
from polardash.readers.receipt import EXAMPLES_PER_REASON, Receipt

HEADER_SEARCH_ROWS = 30
# A stray bad cell costs its row. More than this share means that the column is misunderstood.
STRAY_SHARE = 0.01

# The column sets, any one of which makes a table usable.
Layouts = Sequence[tuple[str, ...]]


def column_name(written: object) -> str:
    """`Target Author`, `target-author` and `targetAuthor` are all `target_author`."""
    plain = unicodedata.normalize("NFKC", str(written)).strip()
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", plain)).strip("_").lower()


def is_header(cells: Sequence[object], layouts: Layouts) -> bool:
    names = {column_name(cell) for cell in cells}
    return any(names.issuperset(layout) for layout in layouts)


def missing_columns(file: str, found: Sequence[object], layouts: Layouts) -> InputError:
    wanted = ", or ".join(" and ".join(f"“{name}”" for name in layout) for layout in layouts)
    start = ", ".join(str(cell) for cell in found)[:120]
    seen = f"Its first row is: {start}" if start.isprintable() else "It does not look like a table."
    return InputError(f"{file} needs a header row with the column {wanted}. {seen}")


@dataclass
class Table:
    """Columns by their plain names. Cells are text, unless the file stores them typed.

    Reposts repeat their texts, so the column `text` holds each once, as a dictionary.
    """

    file: str
    columns: dict[str, pa.Array]
    row_numbers: np.ndarray
    receipt: Receipt
    broken_rows: int = 0

    @classmethod
    def of(
        cls, file: str, cells: pa.Table, row_numbers: np.ndarray, receipt: Receipt, broken: int = 0
    ) -> "Table":
        names = [column_name(name) for name in cells.column_names]
        for name, count in Counter(names).items():
            if name and count > 1:
                raise InputError(f"{file} has {count} columns named “{name}”. Keep one of them.")
        columns = {
            name: (as_dictionary(column) if name == "text" else column).combine_chunks()
            for name, column in zip(names, cells.columns, strict=True)
            if name
        }
        table = cls(file, columns, row_numbers, receipt, broken)
        table._drop_empty_rows()
        return table

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> pa.Array:
        """A column. One that the file lacks is all missing."""
        return self.columns[name] if name in self else pa.nulls(len(self), pa.large_string())

    def register(self, format: str) -> None:
        self.receipt.read(self.file, format, len(self) + self.broken_rows)

    def parse(self, name: str, parser: Callable[[pa.Array], pa.Array], expected: str) -> None:
        """Replace a column by its parsed values. The parser gives null for what it cannot read."""
        cells = self[name]
        try:
            parsed = parser(cells)
        except AmbiguousCell as ambiguity:
            raise self._refusal(name, ambiguity.index, str(ambiguity)) from None
        unread = np.zeros(len(self), bool)
        if parsed.null_count > cells.null_count:
            unread = flags(pc.is_null(parsed)) & ~_blank(cells)
        if unread.sum() > STRAY_SHARE * len(self):
            raise self._refusal(name, int(unread.argmax()), f"is not {expected}.")
        self.columns[name] = parsed
        self.skip(unread, f"unreadable {name}")

    def skip(self, rows: np.ndarray, reason: str) -> None:
        places = [f"{self.file}, row {n}" for n in self.row_numbers[rows][:EXAMPLES_PER_REASON]]
        self.receipt.skip(reason, int(rows.sum()), places)
        self._drop(rows)

    def _drop(self, rows: np.ndarray) -> None:
        if rows.any():
            self.columns = {name: cells.filter(~rows) for name, cells in self.columns.items()}
            self.row_numbers = self.row_numbers[~rows]

    def _drop_empty_rows(self) -> None:
        empty = np.ones(len(self), bool)
        for cells in self.columns.values():
            if empty.any():
                empty &= _blank(cells)
        self._drop(empty)

    def _refusal(self, name: str, index: int, problem: str) -> InputError:
        value = str(self[name][index].as_py())[:60]
        place = f"{self.file}, row {self.row_numbers[index]}, column “{name}”"
        return InputError(f"{place}: “{value}” {problem}")


class AmbiguousCell(Exception):
    """A cell with two readings, of which nothing in its column picks one."""

    def __init__(self, index: int, problem: str) -> None:
        super().__init__(problem)
        self.index = index


def as_dictionary(cells: pa.Array) -> pa.Array:
    return cells.cast(pa.large_string()).dictionary_encode()


def flags(mask: pa.Array) -> np.ndarray:
    return pc.fill_null(mask, False).to_numpy(zero_copy_only=False)


def _blank(cells: pa.Array) -> np.ndarray:
    if pa.types.is_dictionary(cells.type):
        return np.append(_blank(cells.dictionary), True)[cells.indices.fill_null(-1).to_numpy()]
    if pa.types.is_large_string(cells.type) or pa.types.is_string(cells.type):
        return flags(pc.fill_null(pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)), True))
    return flags(pc.is_null(cells, nan_is_null=True))
