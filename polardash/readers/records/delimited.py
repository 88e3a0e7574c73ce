"""CSV and TSV, parsed by Arrow a block at a time."""

import csv
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.csv

from polardash.readers.cells import trimmed
from polardash.readers.columns import PARTS, column_name, named
from polardash.readers.files import File, Unrecognised
from polardash.readers.receipt import Receipt
from polardash.readers.records import headers
from polardash.readers.records.edge_lists import read_bare_edges
from polardash.readers.records.text_blocks import blocks, first_lines, mixed_encodings
from polardash.readers.table import TEXT, TEXT_DICTIONARY, Table, release_memory

SEPARATORS = ",;\t|"
_THREADS = 2
# Reposts mostly follow their original closely, so a block holds most texts just once. Past this
# much, the texts that blocks share are worth finding.
_TEXT_BYTES = 64 << 20


@dataclass(frozen=True)
class _Layout:
    """The data begins after `line`."""

    line: int
    separator: str
    names: list[str]
    has_header: bool = True

    @property
    def spoiler(self) -> str:
        """Gives a row too many cells, so that Arrow hands it over as invalid."""
        return self.separator * len(self.names) + "\0"


@dataclass
class _Block:
    """Rows are numbered within the block, and `broken` has the text of those that are."""

    cells: pa.Table
    numbers: np.ndarray
    broken: dict[int, str]
    count: int


def read_delimited(file: File, is_header: headers.IsHeader, by_number: bool) -> Table:
    """`by_number` says that the user named the columns of an edge list by their places."""
    encoding, lines = first_lines(file)
    if not any(line.strip() for line in lines):
        raise Unrecognised(f"{file.name} is empty.")
    start = lines[: 4 * headers.SEARCHED_ROWS]
    split = {separator: [_cells(line, separator) for line in start] for separator in SEPARATORS}
    # Each line with each separator, the widest reading first.
    readings = [
        _Layout(number + 1, separator, rows[number])
        for separator, rows in split.items()
        for number in range(min(len(rows), headers.SEARCHED_ROWS))
    ]
    readings.sort(key=lambda one: (-headers.name_count(one.names), one.line))
    known = (r for r in readings if headers.heads(split[r.separator], r.line - 1, is_header))
    if layout := next(known, None):
        return _read(file, encoding, layout)
    edges = read_bare_edges(file, encoding, lines, is_header, by_number)
    return _read(file, encoding, _unknown_layout(lines, split)) if edges is None else edges


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line[:50_000]], delimiter=separator, skipinitialspace=True))


def _unknown_layout(lines: list[str], split: dict[str, list[list[str]]]) -> _Layout:
    def regular_cells(separator: str) -> int:
        whole = csv.reader((f"{line[:1000]}\n" for line in lines[:100]), delimiter=separator)
        widths = [len(row) for row in whole if row]
        return (mode(widths) - 1) * widths.count(mode(widths)) if widths else 0

    separator = max(SEPARATORS, key=regular_cells)
    rows = [row if len(row) > 1 else [] for row in split[separator]]
    filled = [number for number, row in enumerate(rows) if row]
    if not (start := headers.first_full_row([rows[number] for number in filled])):
        first = next(number for number, line in enumerate(lines) if line.strip())
        return _Layout(first + 1, separator, _cells(lines[first], separator))
    line, has_header = filled[start[0]], start[1]
    if has_header:
        return _Layout(line + 1, separator, rows[line])
    return _Layout(line, separator, [str(n + 1) for n in range(len(rows[line]))], has_header)


def _read(file: File, encoding: str, layout: _Layout) -> Table:
    receipt, before, held = Receipt(), layout.line, 0
    merged, pending, numbers = [], [_arrow(b"", layout, [])], [np.array([], np.int32)]
    try:
        for block in _parsed_blocks(file, encoding, layout):
            pending.append(block.cells)
            numbers.append((before + block.numbers).astype(np.int32))
            places = [f"{file.name}, row {before + number}" for number in islice(block.broken, 9)]
            receipt.skip("broken line", len(block.broken), places, [*block.broken.values()])
            before += block.count
            held += sum(c.nbytes for c in block.cells.columns if c.type == TEXT_DICTIONARY)
            if held > _TEXT_BYTES:
                merged.append(pa.concat_tables(pending).combine_chunks())
                pending, held = [pending[0]], 0
                release_memory(before)
    except (pa.ArrowInvalid, UnicodeDecodeError):
        raise mixed_encodings(file) from None
    cells = pa.concat_tables([*merged, *pending]).columns
    del merged, pending
    table = Table.taking(file.name, layout.names, cells, np.concatenate(numbers), receipt)
    if not file.chosen and receipt.skipped.total() > len(table):
        raise Unrecognised(f"{file.name} is not a table: most of its lines do not fit a header.")
    table.has_header = layout.has_header
    return table


def _parsed_blocks(file: File, encoding: str, layout: _Layout) -> Iterator[_Block]:
    waiting: deque[Future[_Block]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for block in blocks(file, encoding, layout.line, layout.separator, layout.spoiler.encode()):
            waiting.append(pool.submit(_parse, block, layout))
            if len(waiting) > _THREADS:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def _parse(block: bytearray, layout: _Layout) -> _Block:
    invalid: list[pyarrow.csv.InvalidRow] = []
    cells = _arrow(block, layout, invalid)
    count = len(cells) + len(invalid)
    numbers = np.delete(np.arange(1, count + 1), [row.number - 1 for row in invalid])
    mended, broken = {}, {}
    for row in invalid:
        # A table copied from a chat ends in a fence of backticks.
        if row.text.strip(f"` \t{layout.separator}"):
            is_cut = row.number == count and not block.endswith((b"\n", b"\r"))
            if whole := _with_all_cells(row, layout, is_cut):
                mended[row.number] = whole
            else:
                broken[row.number] = row.text.replace(layout.spoiler, '"')
    if mended:
        more = _arrow("\n".join([*mended.values(), ""]).encode(), layout, [])
        cells, numbers = pa.concat_tables([cells, more]), np.append(numbers, list(mended))
    for place, column in enumerate(cells.columns):
        # Here it takes a copy of one block, and later it would take one of the whole file.
        if column.type == TEXT_DICTIONARY and column.num_chunks:
            texts = column.combine_chunks()
            texts = pa.DictionaryArray.from_arrays(texts.indices, trimmed(texts.dictionary))
            cells = cells.set_column(place, cells.field(place), texts)
    return _Block(cells, numbers, broken, count)


def _with_all_cells(row: pyarrow.csv.InvalidRow, layout: _Layout, is_cut: bool) -> str | None:
    """A row may leave its last cells out, or end in empty ones. A stray line of prose is no row."""
    separator, lacking = layout.separator, row.expected_columns - row.actual_columns
    if lacking < 0:
        return row.text[:lacking] if row.text.endswith(separator * -lacking) else None
    if any(name.strip() for name in layout.names[row.actual_columns :]):
        is_spaced = row.text.count(f"{separator} ") == row.actual_columns - 1
        if is_cut or is_spaced or lacking > row.actual_columns:
            return None
    return row.text + separator * lacking


def _arrow(block: bytes | bytearray, layout: _Layout, invalid: list) -> pa.Table:
    names = [column_name(name) for name in layout.names]
    texts = ["text"] if "text" in names else named(names, *PARTS["posts"]["text"])
    types = {str(n): TEXT_DICTIONARY if name in texts else TEXT for n, name in enumerate(names)}
    if not block:
        return pa.schema(types).empty_table()

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        invalid.append(row)
        return "skip"

    cells = pyarrow.csv.read_csv(
        pa.BufferReader(block),
        # Only on one thread does Arrow know the numbers of invalid rows.
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=len(block) + 1, column_names=[*types]
        ),
        pyarrow.csv.ParseOptions(
            delimiter=layout.separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False),
    )
    # Checked afterwards, a text that many rows share is checked once.
    cells.validate(full=True)
    return cells
