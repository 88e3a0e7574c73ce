"""Compressed files and archives, unpacked one member at a time into a temporary folder."""

import bz2
import errno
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

# Reddit's dumps are packed with the largest window that there is.
_ZSTD_WINDOW = 2**31
_PACKED_BLOCK = 1 << 10
_OPENERS: dict[str, Any] = {
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
}
_DAMAGE = (
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    zstandard.ZstdError,
    # zipfile's errors for a password, and for a method of compression that it lacks.
    RuntimeError,
)


def unpacked(file: File, notes: list[str], only_first: int | None = None) -> Iterator[File]:
    """The file itself, or what it holds. Each unpacked file lasts until the next is asked for.

    With `only_first`, each member stops after about that many bytes.
    """
    if file.kind not in PACKED:
        yield file
        return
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
                self._copy(name, stream, path)
                member = File(name, path, file.chosen and file.kind not in ("zip", "tar"))
                yield from self.within(member, depth + 1) if member.kind in PACKED else [member]
        except _DAMAGE as error:
            raise _damaged(file, error) from None
        except OSError as error:
            # So bzip2 and zip report damage. A full disk has another number.
            if error.errno not in (None, errno.EINVAL):
                raise
            raise _damaged(file, error) from None

    def _copy(self, name: str, stream: Iterator[bytes], path: Path) -> None:
        with path.open("w+b") as copy:
            try:
                for block in stream:
                    self.written += copy.write(block)
                    if self.written > self.limit:
                        raise limits.unpacks_too_far(self.name, self.limit)
                    if self.only_first and copy.tell() > self.only_first:
                        break
                else:
                    return
            except EOFError:
                self.notes.append(
                    f"{name} breaks off before its end, so its later rows are missing. It is read "
                    "up to there. Download or copy it again to get the rest."
                )
            # Half a line could pass for a whole one.
            start = copy.seek(max(0, copy.tell() - limits.MEGABYTE))
            if b"\0" not in (tail := copy.read()) and b"\n" in tail:
                copy.truncate(start + tail.rindex(b"\n") + 1)


def _members(file: File) -> Iterator[tuple[str, Iterator[bytes]]]:
    if file.kind == "zip":
        with zipfile.ZipFile(file.path) as archive:
            for entry in archive.infolist():
                if not entry.is_dir() and is_visible(entry.filename):
                    yield f"{file.name}/{entry.filename}", _blocks(archive.open(entry))
    elif file.kind == "tar":
        with tarfile.open(file.path) as tape:
            for member in tape:
                if member.isfile() and is_visible(member.name):
                    yield f"{file.name}/{member.name}", _blocks(tape.extractfile(member))
    elif file.kind == "zstd":
        yield file.name, _zstd_blocks(file.path)
    else:
        yield file.name, _blocks(_OPENERS[file.kind](file.path))


def _blocks(stream: Any) -> Iterator[bytes]:
    with stream:
        while block := stream.read1(limits.MEGABYTE):
            yield block


def _zstd_blocks(path: Path) -> Iterator[bytes]:
    """Frame by frame, since zstandard's stream ends without a word where a file breaks off."""
    unpacker = zstandard.ZstdDecompressor(max_window_size=_ZSTD_WINDOW)
    frame, rest = unpacker.decompressobj(), b""
    with path.open("rb") as stream:
        while packed := rest or stream.read(_PACKED_BLOCK):
            frame = unpacker.decompressobj() if frame.eof else frame
            yield frame.decompress(packed)
            rest = frame.unused_data
    if not frame.eof:
        raise EOFError


def _damaged(file: File, error: Exception) -> InputError:
    return InputError(f"{file.name} cannot be unpacked: {error}")
