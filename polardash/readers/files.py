"""The first step: the files behind what a user names, and what kind of content each has."""

import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from polardash.errors import InputError
from polardash.readers import limits

_HEAD_BYTES = 1 << 16
PART_BYTES = 2 << 20
# JSON copied from a chat or a script comes in a fence, or under comments.
AROUND_JSON = r"(?:\s|```\w*|(?://|#)[^\n]*\n)*+"
_SIGNATURES = {
    "parquet": rb"PAR1",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "zip": rb"PK(\x03\x04|\x05\x06)",
    "gzip": rb"\x1f\x8b",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    "bzip2": rb"BZh\d1AY&SY",
    "xz": rb"\xfd7zXZ\x00",
    "tar": rb"(?s).{257}ustar(\x00|  \x00)",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|(?s:RIFF.{4}WEBP)",
    "pdf": rb"%PDF-",
}
_TEXT_STARTS = {
    "empty": r"\s*\Z",
    "x archive": r"window\.(YTD\.|__THAR)",
    "gdf": r"(?i)\s*nodedef>",
    "pajek": r"(?i)(\s*(%|\*network).*\n){0,50}\s*\*vertices",
    # A capture may begin in the middle of a record, or with its collector's greeting.
    "json": AROUND_JSON + r'(\[\s*[\[\]{]|\{\s*["}])|(.*\n){1,3}\{".*\}\s*(\n|\Z)',
    "xml": r"\s*<[?!a-zA-Z]",
    "gml": r"(?i)(\s*(#|creator\b|version\b).*\n){0,50}\s*graph\s*\[",
    "binary": r"([^\x00]*+\x00){8}",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
PACKED = ("zip", "gzip", "zstd", "bzip2", "xz", "tar")
_NO_DATA = {
    "empty": "is empty.",
    "picture": "is a picture, not a file of posts, a table or a graph.",
    "x archive": "is part of an X personal archive, which polardash does not read: it has the "
    "posts of one account, and no conversation.",
    "pdf": "is a PDF, not a file of posts, a table or a graph.",
    "binary": "is not a file of posts, a table or a graph in a format that polardash reads.",
}


class Unrecognised(InputError):
    """A file that holds nothing to import. In a folder or an archive, it is passed over."""


@dataclass(frozen=True)
class File:
    """`name` is only ever shown. `chosen` is off for what was merely found in a folder."""

    name: str
    path: Path
    chosen: bool = True

    @cached_property
    def head(self) -> bytes:
        try:
            with self.path.open("rb") as stream:
                return stream.read(_HEAD_BYTES)
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None

    @cached_property
    def unicode_encoding(self) -> str:
        return json.detect_encoding(self.head)

    @cached_property
    def kind(self) -> str:
        for kind, signature in _SIGNATURES.items():
            if re.match(signature, self.head):
                return "workbook" if kind == "zip" and self._is_workbook() else kind
        start = self.head.decode(self.unicode_encoding, "replace")
        kind = next((k for k, pattern in _TEXT_STARTS.items() if re.match(pattern, start)), "text")
        return "text" if kind == "empty" and self.size > _HEAD_BYTES else kind

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    def require_data(self) -> None:
        if self.kind in _NO_DATA:
            raise Unrecognised(f"{self.name} {_NO_DATA[self.kind]}")

    def _is_workbook(self) -> bool:
        try:
            with zipfile.ZipFile(self.path) as archive:
                members = archive.infolist()
        except zipfile.BadZipFile as error:
            raise InputError(f"{self.name} cannot be unpacked: {error}") from None
        if sum(one.file_size for one in members) > (limit := limits.unpacked_bytes(self.size)):
            raise limits.unpacks_too_far(self.name, limit)
        return any(member.filename in _WORKBOOK_PARTS for member in members)


def as_file(source: "str | Path | File") -> File:
    return source if isinstance(source, File) else File(Path(source).name, Path(source))


def files_in(folder: Path) -> list[File]:
    """The files at the top come first."""
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*")]
    names.sort(key=lambda name: (name.count("/"), name))
    return [File(n, folder / n, False) for n in names if (folder / n).is_file() and is_visible(n)]


def is_visible(name: str) -> bool:
    """Whether a file is the user's own, and not one that a system or an editor keeps beside it."""
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return not any(part.startswith((".", "~$", "__MACOSX")) for part in parts)


@contextmanager
def first_part(file: File) -> Iterator[File]:
    """The lines that begin a long text file, as a file. Other files cannot be cut."""
    if file.size <= PART_BYTES or file.kind not in ("text", "json"):
        yield file
        return
    with file.path.open("rb") as stream, TemporaryDirectory(prefix="polardash-") as folder:
        start, path = stream.read(PART_BYTES), Path(folder) / "part"
        path.write_bytes(start if b"\0" in start else start.rpartition(b"\n")[0] or start)
        yield replace(file, path=path)
