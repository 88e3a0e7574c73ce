"""Whole-graph work runs in worker processes, so that requests stay quick while it does."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from polardash.panels.pages import prepare_pages
from polardash.pipeline.stage import Stage
from polardash.pipeline.study import Study
from polardash.selection import Selection
from polardash.store.workspace import Entry

# A failure is shown for this long. After that, opening the page tries again.
_FAILURE_SECONDS = 20


@dataclass(frozen=True)
class Job:
    future: Future[None]
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started


class Jobs:
    """Equal requests share one job. Workers hand results over through the store."""

    def __init__(self) -> None:
        self._pool = _new_pool()
        self._jobs: dict[tuple[str, str], Job] = {}
        self._guard = threading.Lock()

    def prepare(self, entry: Entry) -> None:
        """Get every page ready in the background."""
        with self._guard:
            self._submit(entry, Selection(), None)

    def request(self, entry: Entry, study: Study, stage: Stage[Any]) -> Job:
        key = (str(entry.results_folder), study.key(stage))
        with self._guard:
            if key not in self._jobs:
                job = self._jobs[key] = Job(self._submit(entry, study.selection, stage))
                job.future.add_done_callback(lambda done: self._forget(key, done))
                return job
            return self._jobs[key]

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for worker in multiprocessing.active_children():
            worker.terminate()

    def _submit(self, entry: Entry, selection: Selection, stage: Stage[Any] | None) -> Future[None]:
        try:
            return self._pool.submit(_work, entry, selection, stage)
        except BrokenExecutor:  # A worker was killed, most likely for want of memory.
            self._pool = _new_pool()
            return self._pool.submit(_work, entry, selection, stage)

    def _forget(self, key: tuple[str, str], done: Future[None]) -> None:
        failed = not done.cancelled() and done.exception()
        timer = threading.Timer(_FAILURE_SECONDS if failed else 0, self._jobs.pop, (key, None))
        timer.daemon = True
        timer.start()


def _new_pool() -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"), _follow_server)
    for _ in range(2):  # Workers start on demand, and the first click should not wait for that.
        pool.submit(os.getpid)
    return pool


def _follow_server() -> None:
    """End with the server, however it ends."""

    def watch() -> None:
        if server := multiprocessing.parent_process():
            server.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _work(entry: Entry, selection: Selection, stage: Stage[Any] | None) -> None:
    @contextmanager
    def report(step: Stage[Any]) -> Iterator[None]:
        started = time.monotonic()
        slow = threading.Timer(1, print, (f"{entry.name}: {step.activity}…",), {"file": sys.stderr})
        slow.start()
        try:
            yield
        finally:
            slow.cancel()
        if (seconds := time.monotonic() - started) > 1:
            print(f"{entry.name}: {step.activity}: done in {seconds:.1f} s", file=sys.stderr)

    study = replace(Study.of(entry), progress=report).view(selection)
    if stage is None:
        prepare_pages(study)
    else:
        study.optional(stage)
