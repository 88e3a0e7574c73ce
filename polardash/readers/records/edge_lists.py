"""Edge lists as network tools write them: no header, often with spaces between the names."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.readers.columns import kind_of, sign_of
from polardash.readers.files import File
from polardash.readers.receipt import EXAMPLES_PER_REASON, Receipt
from polardash.readers.records.headers import IsHeader
from polardash.readers.records.text_blocks import blocks, mixed_encodings
from polardash.readers.table import TEXT, Table, flags

_SEPARATORS = (",", "\t", ";", None)
_COMMENT = r"^\s*(%|#[\s#]|#?$)"
# networkx writes an edge's attributes as a dictionary.
_WEIGHT, _ATTRIBUTES = r"\{.*'weight': ([^,}]+).*\}", r"\{.*\}"
_FURTHER_CELL = re.compile(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?|\d{4}-\d\d-\d\d.*|")
_SAMPLE_LINES = 5000


def read_bare_edges(
    file: File, encoding: str, lines: list[str], is_header: IsHeader, insist: bool
) -> Table | None:
    """The table, with its columns named 1, 2, … if it has no header. None if it is no edge list."""
    for separator in _SEPARATORS:
        rows = _split(pa.array(lines[:_SAMPLE_LINES], TEXT), separator)[0].to_pylist()
        width = len(rows[0]) if rows else 0
        regular = [[cell.strip('" ') for cell in row] for row in rows if len(row) == width]
        if 2 <= width <= 5 and len(regular) >= 0.9 * (len(rows) - 1):
            break
    else:
        return None
    has_header = separator is None and is_header(regular[0])
    if not (has_header or insist or _looks_like_edges(regular)):
        return None
    names = regular[0] if has_header else [str(place + 1) for place in range(width)]
    table = _read(file, encoding, separator, names, has_header)
    table.has_header, table.is_edge_list = has_header, not has_header
    return table


def _split(lines: pa.Array, separator: str | None) -> tuple[pa.Array, np.ndarray]:
    """The cells of the lines that are no comments, and which lines those are."""
    kept = np.flatnonzero(~flags(pc.match_substring_regex(lines, _COMMENT)))
    lines = pc.utf8_trim_whitespace(lines.take(kept)) if separator is None else lines.take(kept)
    if pc.any(pc.match_substring(lines, "{")).as_py():
        weighted = pc.replace_substring_regex(lines, _WEIGHT, r"\1")
        lines = pc.replace_substring_regex(weighted, _ATTRIBUTES, "1")
    return pc.split_pattern(lines, separator) if separator else pc.utf8_split_whitespace(
        lines
    ), kept


def _looks_like_edges(rows: list[list[str]]) -> bool:
    """Whole names, of which the two columns share some, with no header of other words above."""
    for cell in {cell for row in rows for cell in row[2:]}:
        if not _FURTHER_CELL.fullmatch(cell) and kind_of(cell) is None and sign_of(cell) is None:
            return False
    sources, targets = ({row[place] for row in rows} for place in (0, 1))
    if any(re.fullmatch(r"-?\d+\.\d*[1-9]\d*|(\S+\s+){3}.*", name) for name in sources | targets):
        return False
    below = {name for row in rows[1:] for name in row[:2]}
    are_numbers = all(name.isdigit() for name in below)
    if below and are_numbers and not rows[0][0].isdigit():
        return False
    return bool(sources & targets) or (len(rows[0]) > 2 and not are_numbers)


def _read(
    file: File, encoding: str, separator: str | None, names: list[str], has_header: bool
) -> Table:
    receipt, before, parts, numbers = Receipt(), 0, [], []
    for block in blocks(file, encoding):
        try:
            text = block.decode().lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            raise mixed_encodings(file) from None
        lines = pc.split_pattern(pa.array([text], TEXT), "\n").flatten()
        rows, kept = _split(lines, separator)
        is_whole = pc.list_value_length(rows).to_numpy() == len(names)
        broken = kept[~is_whole][:EXAMPLES_PER_REASON]
        places = [f"{file.name}, row {before + line + 1}" for line in broken]
        receipt.skip("broken line", int((~is_whole).sum()), places, lines.take(broken).to_pylist())
        whole = rows.filter(is_whole)
        cells = [pc.utf8_trim(pc.list_element(whole, n), '" ') for n in range(len(names))]
        parts.append(pa.table(cells, names))
        numbers.append(before + kept[is_whole] + 1)
        before += len(lines) - 1
    first = int(has_header)
    return Table.of(
        file.name, pa.concat_tables(parts)[first:], np.concatenate(numbers)[first:], receipt
    )
