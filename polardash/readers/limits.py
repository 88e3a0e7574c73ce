"""The limits on what is read. docs/formats.md states them."""

import os
from collections.abc import Iterator
from typing import IO, AnyStr

from polardash.errors import InputError

MEGABYTE = 1 << 20
LINE_BYTES = 32 * MEGABYTE
ARCHIVE_DEPTH = 3
# Posts pack 10 to 30 times smaller. A file made to fill the disk packs 1,000 times smaller.
_UNPACKED_RATIO = 200
_UNPACKED_MEGABYTES = 512
_UPLOAD_MEGABYTES = 64 * 1024


def unpacked_bytes(packed: int) -> int:
    allowed = _megabytes("POLARDASH_UNPACKED_MB", _UNPACKED_MEGABYTES) * MEGABYTE
    return max(allowed, _UNPACKED_RATIO * packed)


def upload_bytes() -> int:
    return _megabytes("POLARDASH_UPLOAD_MB", _UPLOAD_MEGABYTES) * MEGABYTE


def unpacks_too_far(file: str, limit: int) -> InputError:
    return InputError(
        f"{file} unpacks to more than {limit // MEGABYTE:,} MB, the limit for a file of its size. "
        "If you trust it, unpack it yourself or raise POLARDASH_UNPACKED_MB."
    )


def too_long(what: str) -> InputError:
    return InputError(f"{what} is longer than the limit of {LINE_BYTES // MEGABYTE} MB.")


def lines(file: str, stream: IO[AnyStr]) -> Iterator[AnyStr]:
    """The stream's lines, without ever holding more than the longest one allowed."""
    number = 0
    while line := stream.readline(LINE_BYTES + 1):
        number += 1
        if len(line) > LINE_BYTES:
            raise too_long(f"{file}, line {number}")
        yield line


def _megabytes(variable: str, default: int) -> int:
    given = os.environ.get(variable) or str(default)
    if not given.isdecimal():
        raise InputError(f"{variable} must be a whole number of megabytes, not “{given}”.")
    return int(given)
