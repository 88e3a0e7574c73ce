"""Taking turns at the files that hold the user's work on a data set."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from polardash.errors import InputError


@contextmanager
def lock_in(folder: Path, name: str) -> Iterator[None]:
    """Hold the lock `name` in a data set's folder. A bare FileLock would remake a removed one."""
    _require_data_set(folder)
    with FileLock(folder / name):
        _require_data_set(folder)
        yield


def _require_data_set(folder: Path) -> None:
    if not (folder / "manifest.json").exists():
        raise InputError(f"“{folder.name}” has been removed or renamed.")
