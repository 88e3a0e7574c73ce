"""An import in a process of its own, which any server process can watch or cancel through files."""

import multiprocessing
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Any

import msgspec
from filelock import FileLock

from polardash.errors import InputError, PolardashError, for_the_browser
from polardash.importing.corrections import sources_of
from polardash.importing.examples import fetch_example
from polardash.importing.files import add_files, import_files, undo_addition
from polardash.store.atomic import replacing
from polardash.store.history import Step, new_step_id
from polardash.store.uploads import Draft
from polardash.store.workspace import Entry, Workspace

_BEAT_SECONDS, _SILENT_SECONDS = 0.2, 60
_STOPPED = "The import was stopped, perhaps for want of memory or disk space."


@dataclass(frozen=True)
class Status:
    """`state` is reading, analysing, done, failed or cancelled. `id` becomes that of the Step."""

    id: str = ""
    dataset: str = ""
    uploads: tuple[str, ...] = ()
    state: str = ""
    text: str = ""

    @property
    def is_running(self) -> bool:
        return self.state in ("reading", "analysing")


class BackgroundImport:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.draft = workspace, Draft(workspace)
        self._status, self._cancel = (self.draft.folder / n for n in ("status.json", "cancel"))
        self._scratch = self.draft.folder / "scratch"

    def status(self) -> Status:
        status = self._read_status()
        with suppress(FileNotFoundError):
            if status.is_running and time.time() - self._status.stat().st_mtime > _SILENT_SECONDS:
                self._conclude(status.id)  # The server that started it is gone.
                return self._read_status()
        return status

    def step(self, status: Status) -> Step | None:
        """What the import has stored, if that is still the latest change of its data set."""
        with suppress(PolardashError):
            if (last := self.workspace.entry(status.dataset).history[-1]).id == status.id:
                return last
        return None

    def start(self, name: str, example: str = "", **options: Any) -> None:
        """Import an example, or else the uploaded files."""
        uploads = () if example else tuple(self.draft.read()["files"])
        status = Status(new_step_id(), name, uploads, "reading", "Starting")
        self.require_idle()
        with self._lock():
            _refuse_if_running(self._read_status())
            self._cancel.unlink(missing_ok=True)
            self._say(status)
        process = multiprocessing.get_context("spawn").Process(
            target=self._work, args=(status, example, options), daemon=True
        )
        process.start()

        def conclude() -> None:
            process.join()
            self._conclude(status.id)

        threading.Thread(target=conclude, daemon=True).start()

    def require_idle(self) -> None:
        _refuse_if_running(self.status())

    def cancel(self, import_id: str) -> None:
        """However late this comes, what the import stored is taken back."""
        with self._lock():
            status = self._read_status()
            if status.id == import_id and status.is_running:
                self._cancel.touch()
            elif status.id == import_id and status.state == "done":
                self._take_back(replace(status, uploads=()))

    def dismiss(self) -> None:
        """Forget the outcome of the last import."""
        with self._lock():
            if not self._read_status().is_running:
                self._status.unlink(missing_ok=True)

    def _lock(self) -> FileLock:
        return FileLock(self.draft.make_folder() / "status.lock")

    def _read_status(self) -> Status:
        try:
            return msgspec.json.decode(self._status.read_bytes(), type=Status)
        except (OSError, msgspec.DecodeError):
            return Status()

    def _say(self, status: Status, **changes: Any) -> None:
        with replacing(self._status, durable=False) as file:
            file.write(msgspec.json.encode(replace(status, **changes)))

    def _conclude(self, import_id: str) -> None:
        """Once the process has ended, in whatever way."""
        with self._lock():
            status = self._read_status()
            if status.id != import_id:
                return
            shutil.rmtree(self._scratch, ignore_errors=True)
            if not status.is_running:
                return
            if self._cancel.exists():
                self._take_back(status)
            elif status.state == "analysing" or self.step(status):
                self.draft.discard(list(status.uploads))
                self._say(status, state="done", text="")
            else:
                self._say(status, state="failed", text=_STOPPED)

    def _take_back(self, status: Status) -> None:
        try:
            if self.step(status):
                entry = self.workspace.entry(status.dataset)
                if entry.additions:
                    undo_addition(self.workspace, entry)
                else:
                    self.workspace.remove(entry.name)
        except (PolardashError, OSError) as error:
            text = f"The import could not be cancelled. {for_the_browser(error)}"
            self._say(status, state="failed", text=text)
        else:
            self._say(status, state="cancelled", text="")

    def _work(self, status: Status, example: str, options: dict[str, Any]) -> None:
        threading.Thread(target=self._beat, daemon=True).start()
        self._scratch.mkdir(exist_ok=True)
        tempfile.tempdir = str(self._scratch)
        verb = "Downloading" if example else "Reading"
        try:
            entry = self._read(
                status, example, options, lambda file: self._say(status, text=f"{verb} {file}")
            )
        except (PolardashError, OSError) as error:
            self._say(status, state="failed", text=for_the_browser(error))
        else:
            self._analyse(entry, replace(status, state="analysing", text="Analysing"))

    def _read(
        self, status: Status, example: str, options: dict[str, Any], progress: Callable[[str], None]
    ) -> Entry:
        if example:
            return fetch_example(self.workspace, example, status.dataset, progress, status.id)
        read = add_files if options.pop("adding") else import_files
        sources = sources_of(self.draft, status.uploads)
        return read(
            self.workspace, status.dataset, sources, step_id=status.id, progress=progress, **options
        )

    def _analyse(self, entry: Entry, status: Status) -> None:
        from polardash.core_study import CORE
        from polardash.store.studies import open_study

        def announce(stage: Any) -> Any:
            self._say(status, text=stage.activity)
            return nullcontext()

        self._say(status)
        # The pages say what went wrong, each for its own part.
        with suppress(PolardashError):
            replace(open_study(entry), progress=announce).run(CORE)

    def _beat(self) -> None:
        server = multiprocessing.parent_process()
        while not self._cancel.exists() and server and server.is_alive():
            with suppress(OSError):
                os.utime(self._status)
            time.sleep(_BEAT_SECONDS)
        os._exit(1)


def _refuse_if_running(status: Status) -> None:
    if status.is_running:
        raise InputError("An import is under way. Wait for it, or cancel it.")
