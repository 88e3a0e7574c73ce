"""Compressed files and archives, unpacked one member at a time into a temporary folder."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import zstandard

from polardash.errors import InputError
from polardash.readers import limits
from polardash.readers.files import PACKED, File, is_visible

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
# Reddit's dumps are packed with the largest window that there is.
_ZSTD_WINDOW = 2**31
_OPENERS: dict[str, Any] = {
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
    "zstd": lambda path: zstandard.ZstdDecompressor(max_window_size=_ZSTD_WINDOW).stream_reader(
        path.open("rb"), read_across_frames=True
    ),
}
_DAMAGE = (
    gzip.BadGzipFile,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    zstandard.ZstdError,
    # zipfile's errors for a password, and for a method of compression that it lacks.
    RuntimeError,
)


def is_workbook(file: File) -> bool:
    try:
        with zipfile.ZipFile(file.path) as archive:
            members = archive.infolist()
    except zipfile.BadZipFile as error:
        raise _damaged(file, error) from None
    if sum(member.file_size for member in members) > (limit := limits.unpacked_bytes(file.size)):
        raise limits.unpacks_too_far(file.name, limit)
    return any(member.filename in _WORKBOOK_PARTS for member in members)


def unpack(file: File, notes: list[str], only_first: int | None) -> Iterator[File]:
    """With `only_first`, each member stops after about that many bytes."""
    with TemporaryDirectory(prefix="polardash-") as folder:
        limit = limits.unpacked_bytes(file.size)
        yield from _Unpacking(file.name, Path(folder), limit, only_first, notes).within(file, 1)


@dataclass
class _Unpacking:
    """One limit holds for all that comes out of a file, however deeply it is packed."""

    name: str
    folder: Path
    limit: int
    only_first: int | None
    notes: list[str]
    written: int = 0

    def within(self, file: File, depth: int) -> Iterator[File]:
        if depth > limits.ARCHIVE_DEPTH:
            raise InputError(f"{self.name} is packed more than {limits.ARCHIVE_DEPTH} layers deep.")
        # A member's own name never becomes a path.
        path = self.folder / str(depth)
        try:
            for name, stream in _members(file):
                with stream:
                    self._copy(name, stream, path)
                member = File(name, path, file.chosen and file.kind in _OPENERS)
                yield from self.within(member, depth + 1) if member.kind in PACKED else [member]
        except _DAMAGE as error:
            raise _damaged(file, error) from None

    def _copy(self, name: str, stream: Any, path: Path) -> None:
        with path.open("wb") as copy:
            try:
                while block := stream.read1(limits.MEGABYTE):
                    self.written += copy.write(block)
                    if self.written > self.limit:
                        raise limits.unpacks_too_far(self.name, self.limit)
                    if self.only_first and copy.tell() > self.only_first:
                        return
            except EOFError:
                self.notes.append(f"{name} breaks off before its end. It is read up to there.")


def _members(file: File) -> Iterator[tuple[str, Any]]:
    if file.kind == "zip":
        with zipfile.ZipFile(file.path) as archive:
            for entry in archive.infolist():
                if not entry.is_dir() and is_visible(entry.filename):
                    yield f"{file.name}/{entry.filename}", archive.open(entry)
    elif file.kind == "tar":
        with tarfile.open(file.path) as tape:
            for member in tape:
                if member.isfile() and is_visible(member.name):
                    yield f"{file.name}/{member.name}", tape.extractfile(member)
    else:
        yield file.name, _OPENERS[file.kind](file.path)


def _damaged(file: File, error: Exception) -> InputError:
    return InputError(f"{file.name} cannot be unpacked: {error}")
