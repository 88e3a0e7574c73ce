"""Files on their way in from the browser. All is on disk, so a reload loses nothing."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from filelock import FileLock

from polardash.errors import InputError
from polardash.store.atomic import replacing
from polardash.store.workspace import Workspace

_BLOCK_BYTES = 1 << 20


class Draft:
    """The next import: its files by key, and what the user has chosen for them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        # A server of only some data sets must not see what is uploaded to another.
        scope = hashlib.sha256(ascii(sorted(workspace.only)).encode()).hexdigest()[:12]
        self.folder = workspace.root / (f"uploads-{scope}" if workspace.only else "uploads")

    def make_folder(self) -> Path:
        return self._workspace.private_folder(self.folder.name)

    def read(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / "draft.json").read_bytes()))
        except (OSError, ValueError):
            return {"files": {}, "options": {}}

    @contextmanager
    def changing(self) -> Iterator[dict[str, Any]]:
        with FileLock(self.make_folder() / "draft.lock"):
            draft = self.read()
            yield draft
            with replacing(self.folder / "draft.json", durable=False) as file:
                file.write(json.dumps(draft).encode())

    def path(self, key: str) -> Path:
        """Only keys made here become paths, never a name that the browser sent."""
        if not (key.isascii() and key.isalnum()):
            raise InputError("There is no such upload.")
        return self.folder / f"{key}.upload"

    def received(self, key: str) -> int:
        return self.path(key).stat().st_size if self.path(key).exists() else 0

    def announce(self, name: str, size: int, modified: int, limit: int) -> str:
        """The file's key. The same file gets the same one, and so resumes."""
        if not 0 <= size <= limit:
            raise InputError(
                f"{name} is past the upload limit of {limit >> 20:,} MB. Pack it as a zip file, or "
                "import it in a terminal, where there is no such limit."
            )
        key = hashlib.sha256(ascii((name, size, modified)).encode()).hexdigest()[:24]
        with self.changing() as draft:
            if size - self.received(key) > shutil.disk_usage(self.folder).free:
                raise InputError(f"There is no room on the disk for {name}.")
            draft["files"].setdefault(key, {"name": name, "size": size})
            self.path(key).touch()
        return key

    def receive(self, key: str, offset: int, length: int, stream: IO[bytes]) -> None:
        file = self.read()["files"].get(key)
        if not file or not 0 <= offset <= self.received(key) or offset + length > file["size"]:
            raise InputError("This upload was cancelled, or is out of step. Drop the file again.")
        with self.path(key).open("r+b") as stored:
            stored.seek(offset)
            shutil.copyfileobj(stream, stored, _BLOCK_BYTES)

    def discard(self, keys: list[str]) -> None:
        # The files go first, since a full disk has no room for the new list until they have.
        for key in keys:
            self.path(key).unlink(missing_ok=True)
        with self.changing() as draft:
            draft["files"] = {key: f for key, f in draft["files"].items() if key not in keys}
            if not draft["files"]:
                draft["options"] = {}
