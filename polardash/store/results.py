"""Stage results on disk: one npz file per key, holding arrays and a JSON outline. No pickle."""

import dataclasses
import os
import sys
import time
import zipfile
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
from filelock import FileLock

from polardash.errors import MissingResult, Unavailable
from polardash.store.atomic import replacing

# Results may take this many bytes, or this many times the imported tables if that is more.
LEAST_ROOM, ROOM_PER_DATA, MOST_FILES = 1 << 30, 20, 4000
_ABANDONED_SECONDS = 24 * 3600
_OUTLINE = "outline"
_DAMAGE = (OSError, ValueError, KeyError, TypeError, AttributeError, EOFError, zipfile.BadZipFile)


class Results:
    """Holds dataclasses, lists and dicts of arrays, sparse matrices, text columns and scalars.

    Nothing is written unless `wanted`: work that outlives its data set must not bring it back.
    """

    def __init__(self, folder: Path, wanted: Callable[[], bool] = lambda: True) -> None:
        self.folder, self._wanted = folder, wanted

    def has(self, key: str) -> bool:
        return self._path(key).exists()

    def lock(self, key: str) -> AbstractContextManager[Any]:
        return FileLock(self.folder / f"{key}.lock") if self._wanted() else nullcontext()

    def save(self, key: str, result: object) -> None:
        if not self._wanted():
            return
        arrays: dict[str, Any] = {}
        outline = orjson.dumps(_outline(result, arrays))
        arrays[_OUTLINE] = np.frombuffer(outline, np.uint8)
        with suppress(FileNotFoundError):  # The data set went this very moment.
            self.folder.mkdir(exist_ok=True)
            # A result that a power cut tears fails its checksum and is computed again.
            with replacing(self._path(key), durable=False) as file:
                np.savez(file, **arrays)
            self._prune()

    def load(self, key: str) -> Any:
        with suppress(OSError):
            os.utime(self._path(key))
        try:
            with self._path(key).open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                return _rebuild(orjson.loads(arrays[_OUTLINE].tobytes()), arrays)
        except FileNotFoundError:
            raise MissingResult(key) from None
        except _DAMAGE:
            self._path(key).unlink(missing_ok=True)
            raise MissingResult(key) from None

    def _prune(self) -> None:
        """Drop the results that were used longest ago, and what killed processes left."""
        files = []
        for path in self.folder.iterdir():
            with suppress(OSError):  # Another process may be pruning too.
                files.append((path.stat(), path))
        files.sort(key=lambda file: -file[0].st_mtime)
        room = max(
            LEAST_ROOM,
            ROOM_PER_DATA * sum(p.stat().st_size for p in self.folder.parent.glob("*.parquet")),
        )
        for place, (status, path) in enumerate(files):
            if path.suffix == ".npz":
                room -= status.st_size
                stale = place > 0 and (room < 0 or place > MOST_FILES)
            else:
                stale = time.time() - status.st_mtime > _ABANDONED_SECONDS
            if stale:
                with suppress(OSError):
                    path.unlink()
                    path.with_suffix(".lock").unlink()

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.npz"


def _outline(value: Any, arrays: dict[str, np.ndarray]) -> list[Any]:
    from scipy import sparse  # Slow to load, and an import stores no results.

    def each(*parts: Any) -> list[Any]:
        return [_outline(part, arrays) for part in parts]

    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        arrays[name := f"array{len(arrays)}"] = value
        return ["array", name]
    if isinstance(value, sparse.csr_array):
        return ["matrix", *each(value.data, value.indices, value.indptr, value.shape)]
    if isinstance(value, pa.Array):
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, pa.schema({"": value.type})) as stream:
            stream.write_batch(pa.record_batch({"": value}))
        return ["column", *each(np.frombuffer(sink.getvalue(), np.uint8))]
    if isinstance(value, Unavailable):
        return ["unavailable", str(value)]
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return ["record", type(value).__module__, type(value).__name__, *each(fields)]
    if isinstance(value, dict):
        return ["dict", *each(*value.items())]
    if isinstance(value, list | tuple):
        return ["list" if isinstance(value, list) else "tuple", *each(*value)]
    # JSON has no NaN or infinity.
    return ["float", repr(value)] if isinstance(value, float) else ["plain", value]


def _rebuild(outline: list[Any], arrays: Any) -> Any:
    tag, *parts = outline
    if tag == "array":
        return arrays[parts[0]]
    if tag == "plain":
        return parts[0]
    if tag in ("float", "unavailable"):
        return (float if tag == "float" else Unavailable)(parts[0])
    if tag == "record":
        # Only dataclasses that polardash has loaded itself: a stored file cannot name other code.
        kind = getattr(sys.modules[parts[0]], parts[1])
        if not (parts[0].startswith("polardash.") and dataclasses.is_dataclass(kind)):
            raise TypeError(f"{parts[1]} is not a result")
        return kind(**_rebuild(parts[2], arrays))  # type: ignore[operator]
    values = [_rebuild(part, arrays) for part in parts]
    if tag == "matrix":
        from scipy import sparse

        return sparse.csr_array(tuple(values[:3]), shape=values[3])
    if tag == "column":
        return pa.ipc.open_stream(pa.py_buffer(values[0])).read_next_batch().column(0)
    return {"dict": dict, "list": list, "tuple": tuple}[tag](values)
