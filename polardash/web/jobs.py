"""Whole-graph work runs in worker processes, so that requests stay quick while it does."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from polardash.core.selection import Selection
from polardash.core.stage import Stage
from polardash.core.study import Pending, Study
from polardash.core.work import Work
from polardash.errors import PolardashError
from polardash.preparing import prepare_pages, were_prepared
from polardash.store.studies import open_study
from polardash.store.tables import gone
from polardash.store.workspace import Entry

# A failure is shown for this long. After that, opening the page tries again.
_FAILURE_SECONDS = 20
# Browsers ask again several times a second, so a job not asked for this long has no reader.
_ABANDONED_SECONDS = 2
# What a reader waits for never queues behind what is only being got ready.
_WORKERS = {"asked": 2, "ahead": 1}
_last_study: dict[str, Study] = {}


@dataclass(frozen=True)
class _Task:
    stage: Stage[Any]
    key: str
    selection: Selection
    work: Work


@dataclass
class Job:
    future: Future[None]
    pending: Pending
    started: float = field(default_factory=time.monotonic)
    wanted: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started


class Jobs:
    """Equal requests share one job. Workers hand results over through the store."""

    def __init__(self, working: bool = True) -> None:
        self._pools = {pool: _new_pool(_WORKERS[pool]) for pool in _WORKERS if working}
        self._one_by_one = {pool: ThreadPoolExecutor(1) for pool in self._pools}
        self._jobs: dict[tuple[str, str], Job] = {}
        self._guard = threading.RLock()

    def prepare(self, entry: Entry) -> None:
        """Get every page ready in the background."""
        with self._guard:
            self._submit("ahead", entry, None)

    def request(self, entry: Entry, pending: Pending) -> Job:
        key = (entry.version, pending.key)
        with self._guard:
            if job := self.running(entry, pending.key) or self._failed(key):
                return job
            for old in self._jobs.values():
                if time.monotonic() - old.wanted > _ABANDONED_SECONDS:
                    old.future.cancel()
            self._jobs = {
                k: job for k, job in self._jobs.items() if not job.future.done() or self._failed(k)
            }
            task = _Task(pending.stage, pending.key, pending.study.selection, pending.study.work)
            future = self._submit("asked", entry, task)
            self._jobs[key] = Job(future, pending)
            return self._jobs[key]

    def running(self, entry: Entry, key: str) -> Job | None:
        job = self._jobs.get((entry.version, key))
        if job is None or job.future.done():
            return None
        job.wanted = time.monotonic()
        return job

    def close(self) -> None:
        for pool in (*self._one_by_one.values(), *self._pools.values()):
            pool.shutdown(wait=False, cancel_futures=True)
        for worker in multiprocessing.active_children():
            worker.terminate()

    def _failed(self, key: tuple[str, str]) -> Job | None:
        job = self._jobs.get(key)
        failed = job and job.future.done() and not job.future.cancelled() and job.future.exception()
        return job if job and failed and time.monotonic() - job.wanted < _FAILURE_SECONDS else None

    def _submit(self, pool: str, entry: Entry, task: _Task | None) -> Future[None]:
        if entry.open().is_large:
            return self._one_by_one[pool].submit(_work_and_end, entry, task)
        try:
            return self._pools[pool].submit(_work, entry, task)
        except BrokenExecutor:  # A worker was killed, most likely for want of memory.
            self._pools[pool] = _new_pool(_WORKERS[pool])
            return self._pools[pool].submit(_work, entry, task)


def _work_and_end(entry: Entry, task: _Task | None) -> None:
    """In a process of its own, which returns the gigabytes that an idle worker would keep."""
    with _new_pool(1) as pool:
        pool.submit(_work, entry, task).result()


def _new_pool(workers: int) -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    # Workers start on demand, and the first click should not wait for that.
    for _ in range(workers):
        pool.submit(os.getpid)
    return pool


def _start_worker() -> None:
    if hasattr(os, "nice"):
        os.nice(5)  # Requests come first.
    follow_parent()


def follow_parent() -> None:
    """End with the server, however it ends."""

    def watch() -> None:
        if server := multiprocessing.parent_process():
            server.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _open(entry: Entry) -> Study:
    """The worker keeps its last data set open: most jobs are for the same one."""
    study = _last_study.get(entry.version) or open_study(entry)
    _last_study.clear()
    _last_study[entry.version] = study
    return study


def _work(entry: Entry, task: _Task | None) -> None:
    @contextmanager
    def report(step: Stage[Any]) -> Iterator[None]:
        if not entry.is_stored():
            raise gone(entry.name)
        started = time.monotonic()
        slow = threading.Timer(1, print, (f"{entry.name}: {step.activity}…",), {"file": sys.stderr})
        slow.start()
        try:
            yield
        finally:
            slow.cancel()
        if (seconds := time.monotonic() - started) > 1:
            print(f"{entry.name}: {step.activity}: done in {seconds:.1f} s", file=sys.stderr)

    study = replace(_open(entry), progress=report)
    if task is None:
        if not were_prepared(study):
            prepare_pages(study)
        return
    study = replace(study, work=task.work).view(task.selection)
    if study.key(task.stage) != task.key:
        raise PolardashError("polardash has changed since this dashboard started. Start it again.")
    study.store(task.stage)
