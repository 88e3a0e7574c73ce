"""An import in a process of its own, which any server process can watch or cancel through files."""

import json
import multiprocessing
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any

from polardash.errors import InputError, PolardashError
from polardash.importing.examples import fetch_example
from polardash.importing.files import add_files, import_files
from polardash.readers import Source
from polardash.readers.files import File
from polardash.store.atomic import replacing
from polardash.store.uploads import Draft
from polardash.store.workspace import Entry, Workspace

RUNNING = ("reading", "analysing")
_BEAT_SECONDS, _SILENT_SECONDS = 0.2, 60
_STOPPED = "The import was stopped, perhaps for want of memory or disk space."


class BackgroundImport:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.draft = workspace, Draft(workspace)
        self._status, self._cancel = (self.draft.folder / n for n in ("status.json", "cancel"))
        self._scratch = self.draft.folder / "scratch"

    def status(self) -> dict[str, str]:
        """`state` is reading, analysing, done or failed. Empty when nothing is to be shown."""
        try:
            status, changed = json.loads(self._status.read_bytes()), self._status.stat().st_mtime
        except (OSError, ValueError):
            return {}
        if status["state"] in RUNNING and time.time() - changed > _SILENT_SECONDS:
            return {"state": "failed", "text": _STOPPED}
        return dict(status)

    def start(self, name: str, example: str = "", **options: Any) -> None:
        """Import an example, or else the uploaded files."""
        with self.draft.changing():
            self.require_idle()
            self._cancel.unlink(missing_ok=True)
            self._say("reading", "Starting")
        process = multiprocessing.get_context("spawn").Process(
            target=self._work, args=(name, example, options), daemon=True
        )
        process.start()
        threading.Thread(target=self._clear_up_after, args=(process,), daemon=True).start()

    def require_idle(self) -> None:
        if self.status().get("state") in RUNNING:
            raise InputError("An import is under way. Wait for it, or cancel it.")

    def dismiss(self) -> None:
        """Cancel the import, or forget its outcome."""
        if self.status().get("state") in RUNNING:
            self._cancel.touch()
        else:
            self._status.unlink(missing_ok=True)

    def _say(self, state: str, text: str) -> None:
        with replacing(self._status, durable=False) as file:
            file.write(json.dumps({"state": state, "text": text}).encode())

    def _clear_up_after(self, process: Any) -> None:
        process.join()
        shutil.rmtree(self._scratch, ignore_errors=True)
        if process.exitcode and self.status().get("state") in RUNNING:
            self._status.unlink()
            if not self._cancel.exists():
                self._say("failed", _STOPPED)

    def _work(self, name: str, example: str, options: dict[str, Any]) -> None:
        threading.Thread(target=self._beat, daemon=True).start()
        self._scratch.mkdir(exist_ok=True)
        tempfile.tempdir = str(self._scratch)
        verb = "Downloading" if example else "Reading"
        try:
            entry = self._read(
                name, example, options, lambda f: self._say("reading", f"{verb} {f}")
            )
        except (PolardashError, OSError) as error:
            self._say("failed", getattr(error, "strerror", None) or str(error))
            return
        self._analyse(entry)
        self._say("done", entry.name)

    def _read(
        self, name: str, example: str, options: dict[str, Any], progress: Callable[[str], None]
    ) -> Entry:
        if example:
            return fetch_example(self.workspace, example, name, progress)
        files = self.draft.read()["files"]
        sources = [
            # What came with a folder is passed over if it holds no data.
            Source(
                File(f["name"], self.draft.path(key), "/" not in f["name"]), f["kind"], f["columns"]
            )
            for key, f in sorted(files.items(), key=lambda item: item[1]["name"].count("/"))
        ]
        read = add_files if options.pop("adding") else import_files
        entry = read(self.workspace, name, sources, progress=progress, **options)
        self.draft.discard(list(files))
        return entry

    def _analyse(self, entry: Entry) -> None:
        from polardash.core_study import CORE
        from polardash.store.studies import open_study

        def announce(stage: Any) -> Any:
            self._say("analysing", stage.activity)
            return nullcontext()

        self._say("analysing", "Analysing")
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
