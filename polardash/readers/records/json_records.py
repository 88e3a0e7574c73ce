"""The records of a JSON file, be it one record a line, an array, or documents in a row."""

import codecs
import json
import mmap
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import msgspec

from polardash.errors import InputError
from polardash.readers import limits
from polardash.readers.files import AROUND_JSON, File

Record = bytes | msgspec.Raw
# A document that must be held as text to be read. Files of one record a line have no such limit.
_DOCUMENT_BYTES = 256 * limits.MEGABYTE
_BETWEEN_RECORDS = re.compile(rf"(?:{AROUND_JSON}[,\[\]\ufeff\x1e]+)*+{AROUND_JSON}")
_INDENTED = re.compile(r'\s*\{[^\n]*(?<![}\s])\s*\n\s*"|\s*\{\s*\n')
_ARRAY = msgspec.json.Decoder(list[msgspec.Raw])
_MONGO_TYPES = {"$numberLong", "$numberInt", "$numberDouble", "$oid", "$date"}


def _without_type(fields: dict[str, Any]) -> Any:
    """mongoexport wraps a value in the name of its type."""
    if len(fields) != 1 or (name := next(iter(fields))) not in _MONGO_TYPES:
        return fields
    return int(fields[name]) if re.fullmatch(r"-?\d{1,19}", str(fields[name])) else fields[name]


_LENIENT = json.JSONDecoder(object_hook=_without_type, parse_constant=lambda _: None, strict=False)


@dataclass(frozen=True)
class Records:
    """`unit` is what a record's number counts: lines, or the items of a document."""

    file: File

    @property
    def unit(self) -> str:
        return "record" if self._is_document() else "line"

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        return enumerate(self._items() if self._is_document() else self._lines(), 1)

    def first(self, count: int) -> Iterator[Any]:
        """The first records that can be read, as plain values."""
        for record in self._leading_items(count) or (r for _, r in islice(self, count)):
            yield from (json.loads(mended) for mended in mend(record) if mended)

    def _leading_items(self, count: int) -> list[bytes]:
        """An index of millions of small records outweighs their file, and a sample needs none."""
        if self.file.size <= limits.LINE_BYTES or not self._is_document():
            return []
        with self.file.path.open(encoding=self.file.unicode_encoding, errors="replace") as stream:
            text, end, items = stream.read(limits.MEGABYTE), 0, []
        try:
            for _ in range(count):
                item, end = _record_at(text, _next_record(text, end))
                items.append(item)
        except json.JSONDecodeError:
            return []
        return items

    def _is_document(self) -> bool:
        start = self.file.head.decode(self.file.unicode_encoding, "replace")
        start = re.sub(f"^{AROUND_JSON}", "", start)
        if start.startswith("["):
            return not re.match(r"\[.*\]\s*\n\s*\[", start)
        return bool(_INDENTED.match(start))

    def _lines(self) -> Iterator[bytes]:
        name, encoding = self.file.name, self.file.unicode_encoding
        if encoding == "utf-8":
            with self.file.path.open("rb", buffering=limits.MEGABYTE) as stream:
                yield from limits.lines(name, stream)
        else:
            with self.file.path.open(encoding=encoding, errors="replace") as text:
                yield from (line.encode() for line in limits.lines(name, text))

    def _items(self) -> Iterator[Record]:
        with self.file.path.open("rb") as stream:
            content = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        try:
            items = _ARRAY.decode(content[3:] if content[:3] == codecs.BOM_UTF8 else content)
        except msgspec.DecodeError as error:
            if len(content) > _DOCUMENT_BYTES:
                raise InputError(
                    f"{self.file.name} is not one valid JSON array ({error}). Past "
                    f"{_DOCUMENT_BYTES // limits.MEGABYTE} MB, other JSON needs one record a line."
                ) from None
            if b"[" not in self.file.head.partition(b"{")[0]:
                # Only an array may run on in one line. Reading the others' lines checks them.
                deque(self._lines(), 0)
            return self._loose_items(str(content, self.file.unicode_encoding, "replace"))
        if max(map(len, items), default=0) > limits.LINE_BYTES:
            raise limits.too_long(f"{self.file.name} has a record that")
        return iter(items)

    def _loose_items(self, text: str) -> Iterator[bytes]:
        """A broken record is passed on as it is, where it is clear how far it reaches."""
        start = 0
        while (start := _next_record(text, start)) < len(text):
            try:
                record, start = _record_at(text, start)
                yield record
            except json.JSONDecodeError as error:
                end = _end_of_broken(text, start, error)
                if end is None:
                    raise InputError(
                        f"{self.file.name}, line {error.lineno}, column {error.colno}: this is "
                        f"not valid JSON ({error.msg})."
                    ) from None
                yield text[start:end].encode()
                start = end


def mend(record: Record) -> Iterator[bytes | None]:
    """What a line holds that strict JSON refuses: NaN, half an emoji, records run together.

    None stands for the part that is broken. A blank line holds nothing.
    """
    try:
        text, start = str(record, "utf-8"), 0
        while (start := _next_record(text, start)) < len(text):
            mended, start = _record_at(text, start)
            if not mended.startswith(b"{"):
                raise ValueError
            yield mended
    except ValueError:
        yield None


@contextmanager
def within_depth(file: File) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError(
            f"{file.name} nests its JSON deeper than the limit of about 1,000 levels."
        ) from None


def _next_record(text: str, start: int) -> int:
    gap = _BETWEEN_RECORDS.match(text, start)
    return gap.end() if gap else start


def _record_at(text: str, start: int) -> tuple[bytes, int]:
    value, end = _LENIENT.raw_decode(text, start)
    return json.dumps(value, ensure_ascii=False).encode(errors="replace"), end


def _end_of_broken(text: str, start: int, error: json.JSONDecodeError) -> int | None:
    """The next record begins a line just as this one does. Without one, the file must end here."""
    margin = text[text.rfind("\n", 0, start) + 1 : start]
    indent = margin if not margin.strip() else r"[ \t]?"
    if following := re.compile(rf"\n{indent}\{{").search(text, start):
        return following.start()
    is_cut = error.msg.startswith("Unterminated") or len(text[error.pos :].strip()) < 12
    return len(text) if is_cut else None
