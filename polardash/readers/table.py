"""A user's table with its header found, whose rows can be skipped or refused by number."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.errors import InputError
from polardash.readers.files import Unrecognised
from polardash.readers.receipt import EXAMPLES_PER_REASON, Receipt

HEADER_SEARCH_ROWS = 30
TEXT_DICTIONARY = pa.dictionary(pa.int32(), pa.large_string())
_MANY_ROWS = 2_000_000
# A stray bad cell costs its row. More than this share means that the column is misunderstood.
STRAY_SHARE = 0.01

# A spreadsheet keeps 15 digits of a number, so a longer id has lost its last ones.
_EXACT_BELOW = 1e15

# The column sets, any one of which makes a table usable. "user|handle" is either of those.
Layouts = Sequence[tuple[str, ...]]
ANY_HEADER: Layouts = [()]


def column_name(written: object) -> str:
    """`Target Author`, `target-author` and `targetAuthor` are all `target_author`."""
    plain = unicodedata.normalize("NFKC", str(written)).strip()
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", plain)).strip("_").lower()


def cell_text(cell: object) -> str | None:
    """A stored value as it was typed. A number too long to be exact shows as damaged: 1.32E+18."""
    if not isinstance(cell, float):
        return cell.isoformat() if isinstance(cell, date) else str(cell)
    if cell != cell:
        return None
    if abs(cell) >= _EXACT_BELOW:
        return f"{cell:.14E}"
    return str(int(cell)) if cell == int(cell) else repr(cell)


def is_header(cells: Sequence[object], layouts: Layouts) -> bool:
    names = {column_name(cell) for cell in cells}
    return any(all(names & set(part.split("|")) for part in layout) for layout in layouts)


def best_header(rows: Sequence[Sequence[object]], layouts: Layouts) -> int | None:
    """Which of a file's first rows is its header.

    A title such as "Author, Ann" names fewer columns than the header, and so do the data's rows.
    """
    names = [sum(bool(re.match(r"\s*\W?[^\W\d]", str(cell))) for cell in row) for row in rows]
    if layouts is ANY_HEADER:
        return next((number for number, count in enumerate(names) if count > 1), None)
    found = [number for number, row in enumerate(rows) if is_header(row, layouts)]
    return max(found, key=names.__getitem__, default=None)


def missing_columns(file: str, found: Sequence[object], layouts: Layouts) -> Unrecognised:
    wanted = ", or ".join(
        " and ".join(f"“{part.partition('|')[0]}”" for part in layout) for layout in layouts[:2]
    )
    start = ", ".join(str(cell) for cell in found)[:120].replace("\t", ", ")
    seen = f"Its first row is: {start}" if start.isprintable() else "It does not look like a table."
    return Unrecognised(f"{file} needs a header row with the column {wanted}. {seen}")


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
    repeated: Counter[str] = field(default_factory=Counter)
    keyed_by_id: bool = False

    @classmethod
    def of(
        cls, file: str, cells: pa.Table, row_numbers: np.ndarray, receipt: Receipt, broken: int = 0
    ) -> "Table":
        return cls.taking(file, cells.column_names, cells.columns, row_numbers, receipt, broken)

    @classmethod
    def taking(
        cls,
        file: str,
        header: list[str],
        cells: list[pa.ChunkedArray],
        row_numbers: np.ndarray,
        receipt: Receipt,
        broken: int = 0,
    ) -> "Table":
        """Empties `cells` as it goes, so that a large file is never in memory twice."""
        names = [column_name(name) for name in header]
        # twarc has both author_id and author.id.
        names = [
            written.lower() if "." in written and names.count(name) > 1 else name
            for name, written in zip(names, header, strict=True)
        ]
        columns = {}
        for name in names:
            columns[name] = (
                as_dictionary(cells.pop(0)) if name == "text" else cells.pop(0)
            ).combine_chunks()
            release_memory(len(row_numbers))
        columns.pop("", None)
        table = cls(file, columns, row_numbers, receipt, broken, Counter(names))
        table._drop_empty_rows()
        table._skip_repeated_headers(dict(zip(names, header, strict=True)))
        return table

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
        first = np.flatnonzero(rows)[:EXAMPLES_PER_REASON]
        places = [f"{self.file}, row {number}" for number in self.row_numbers[first]]
        self.receipt.skip(reason, int(rows.sum()), places, [self._excerpt(row) for row in first])
        self._drop(rows)

    def sample(self, name: str, count: int = 200) -> list[str]:
        """Some of a column's distinct values, whatever the order of the rows."""
        cells = self.columns[name]
        distinct = cells.dictionary if pa.types.is_dictionary(cells.type) else pc.unique(cells)
        if len(distinct) > count:
            distinct = distinct.sort().take(np.linspace(0, len(distinct) - 1, count).astype(int))
        written = (cell_text(value) for value in distinct.drop_null().to_pylist())
        return [value.strip() for value in written if value and value.strip()]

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
        self.broken_rows += int(rows.sum())
        self.skip(rows, "repeated header")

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
    if cells.type == TEXT_DICTIONARY:
        return cells
    return cells.cast(pa.large_string()).dictionary_encode()


def release_memory(rows: int) -> None:
    """Arrow keeps freed memory for its next use, which is quicker until the tables are large."""
    if rows > _MANY_ROWS:
        pa.default_memory_pool().release_unused()


def flags(mask: pa.Array) -> np.ndarray:
    return pc.fill_null(mask, False).to_numpy(zero_copy_only=False)


def _blank(cells: pa.Array) -> np.ndarray:
    if pa.types.is_dictionary(cells.type):
        return np.append(_blank(cells.dictionary), True)[cells.indices.fill_null(-1).to_numpy()]
    if pa.types.is_large_string(cells.type) or pa.types.is_string(cells.type):
        return flags(pc.fill_null(pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)), True))
    return flags(pc.is_null(cells, nan_is_null=True))
