"""A text file as blocks of whole rows, which can be parsed side by side.

Arrow lets a quote that is never closed swallow the rows after it, and takes a quote after a space
for text. Finding where rows end means following the quotes, so both are mended on the way.
"""

import re
from collections.abc import Iterator

import charset_normalizer
import numpy as np
import pyarrow as pa

from polardash.errors import InputError
from polardash.readers import limits
from polardash.readers.files import File, Unrecognised

BLOCK_BYTES = 4 << 20
_SAMPLE_BYTES = 4 << 20
_CACHED_BYTES = 1 << 17
_QUOTE, _SPACE = b'" '
_LINE_END = re.compile(rb"\r\n?|\n")


def first_lines(file: File) -> tuple[str, list[str]]:
    """The file's encoding, and the lines that begin it."""
    with file.path.open("rb") as stream:
        sample = stream.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rpartition(b"\n")[0] or sample
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    )
    # Text that is valid UTF-8 is so by design, however its other readings score.
    match = next((one for one in matches if "utf_8" in one.could_be_from_charset), matches.best())
    if match is None:
        raise Unrecognised(f"{file.name} is not a text table. Save it as CSV in UTF-8.")
    return match.encoding, re.split(r"\r\n?|\n", str(match)[:200_000])


def blocks(
    file: File, encoding: str, skipped_lines: int = 0, separator: str = "", spoiler: bytes = b""
) -> Iterator[bytearray]:
    """In UTF-8. With a separator, quotes count, and `spoiler` replaces one that is never closed."""
    # Given a path, Arrow would unpack by the ending of its name.
    with pa.transcoding_input_stream(pa.OSFile(str(file.path)), encoding, "utf-8") as stream:
        rest, is_last = bytearray(), False
        while not is_last:
            block = bytearray(len(rest) + BLOCK_BYTES)
            block[: len(rest)] = rest
            try:
                size = stream.readinto(memoryview(block)[len(rest) :])
            except UnicodeDecodeError:
                raise mixed_encodings(file) from None
            del block[len(rest) + size :]
            is_last = size < BLOCK_BYTES
            for _ in range(skipped_lines):
                del block[: found.end() if (found := _LINE_END.search(block)) else len(block)]
            skipped_lines = 0
            gives_up = is_last or len(block) > limits.LINE_BYTES
            quoted, unclosed = _quoted_spans(block, separator, gives_up)
            end = len(block) if is_last else _last_row_end(block, quoted)
            rest = block[end:]
            if len(rest) > limits.LINE_BYTES:
                raise limits.too_long(f"{file.name} has a line that")
            del block[end:]
            for place in reversed([place for place in unclosed if place < end]):
                block[place : place + 1] = spoiler
            if block:
                yield block


def mixed_encodings(file: File) -> InputError:
    return InputError(f"{file.name} mixes text encodings. Save it as UTF-8.")


def _quoted_spans(block: bytearray, separator: str, gives_up: bool) -> tuple[np.ndarray, list[int]]:
    """Where quoted cells open and close, in turn, and where a quote opens that never closes."""
    content = np.frombuffer(block, np.uint8)
    if not separator or len(block) < 2 or _QUOTE not in block:
        return np.array([], int), []
    starts = range(0, len(content), _CACHED_BYTES)
    quotes = np.concatenate(
        [
            start + np.flatnonzero(content[start : start + _CACHED_BYTES] == _QUOTE)
            for start in starts
        ]
    )
    runs = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
    first, length = quotes[runs], np.diff(runs, append=len(quotes))
    is_edge = np.zeros(256, bool)
    is_edge[list(f"\r\n{separator}".encode())] = True
    before, after = content[first - 1], content.take(first + length, mode="clip")
    starts_cell = (first == 0) | is_edge[before]
    ends_cell = (first + length == len(content)) | is_edge[after]
    after_space = (first > 1) & (before == _SPACE) & (content[first - 2] == ord(separator))
    # Two quotes in a row stand for one, and change nothing.
    odd = length % 2 == 1
    marks = first[odd]
    paired, unclosed = _pair(
        block, marks, (starts_cell | after_space)[odd], ends_cell[odd], gives_up
    )
    spans = marks[paired]
    spaced = np.setdiff1d(first[after_space], unclosed) if after_space.any() else first[:0]
    spaced = spaced[np.searchsorted(spans, spaced) % 2 == 0]
    content[spaced - 1], content[spaced] = _QUOTE, _SPACE
    return spans, unclosed


def _pair(
    block: bytearray, marks: np.ndarray, opens: np.ndarray, closes: np.ndarray, gives_up: bool
) -> tuple[np.ndarray, list[int]]:
    """Which quotes enclose cells. Only the irregular ones are looked at one by one."""
    paired, unclosed, turn = np.ones(len(marks), bool), [], 0
    irregular = ~(opens & np.append(closes[1:], False))
    by_parity = [2 * np.flatnonzero(irregular[parity::2]) + parity for parity in (0, 1)]
    while (place := np.searchsorted(by_parity[turn % 2], turn)) < len(by_parity[turn % 2]):
        odd_one = int(by_parity[turn % 2][place])
        is_last = odd_one + 1 == len(marks)
        if is_last:
            may_close = not gives_up
        else:
            # Text such as `"No" he said` closes its quote too early, but in its own line.
            may_close = not _LINE_END.search(block, marks[odd_one], marks[odd_one + 1])
        if opens[odd_one] and may_close:
            turn = odd_one + 2
            continue
        paired[odd_one], turn = False, odd_one + 1
        if opens[odd_one]:
            unclosed.append(int(marks[odd_one]))
    return paired, unclosed


def _last_row_end(block: bytearray, quoted: np.ndarray) -> int:
    end = len(block)
    while (end := max(block.rfind(b"\n", 0, end), block.rfind(b"\r", 0, max(end - 1, 0)))) >= 0:
        inside = int(np.searchsorted(quoted, end))
        if inside % 2 == 0:
            return end + 1
        end = int(quoted[inside - 1])
    return 0
