"""The data sets that the server has open."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field, replace
from typing import TypeVar

from polardash.errors import InputError, PolardashError
from polardash.pipeline.study import Pending, Study
from polardash.selection import Selection
from polardash.store.workspace import Entry, Workspace
from polardash.web.jobs import Jobs

T = TypeVar("T")
# On data this small, work often ends within this many seconds, and then needs no progress bar.
_QUICK_POSTS, _PATIENCE = 150_000, 0.15
_OPEN_DATASETS = 3


@dataclass(frozen=True)
class View:
    """One request's study. It never computes: what is missing goes to the workers."""

    entry: Entry
    study: Study
    jobs: Jobs
    began: float = field(default_factory=time.monotonic)

    def ask(self, question: Callable[[Study], T], wait: bool = False) -> T:
        """Unless it may `wait`, raises Pending for work that does not finish almost at once."""
        small = self.entry.facts.receipt["posts"] <= _QUICK_POSTS
        while True:
            try:
                return question(self.study)
            except Pending as pending:
                job = self.jobs.request(self.entry, pending)
                while wait and self.jobs.running(self.entry, pending.key):
                    futures.wait([job.future], 1)
                futures.wait(
                    [job.future], max(self.began + _PATIENCE - time.monotonic(), 0) * small
                )
                if not job.future.done() or job.future.cancelled():
                    raise
                if error := job.future.exception():
                    cause = str(error) or type(error).__name__
                    raise PolardashError(f"{pending.stage.activity} failed: {cause}") from error


class Library:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.jobs = Jobs()
        self._studies: OrderedDict[str, Study] = OrderedDict()
        self._guard = threading.Lock()

    def view(self, selection: Selection) -> View:
        """Without a data set in the selection, the newest one."""
        name = selection.get("dataset") or next(iter(self.workspace.names()), "")
        if not name:
            raise InputError("There is no data set yet. Add one with “polardash import”.")
        entry = self.workspace.entry(name)
        study = self._study(entry).view(selection.change({"dataset": name}))
        return View(entry, study, self.jobs)

    def _study(self, entry: Entry) -> Study:
        with self._guard:
            if entry.version not in self._studies:
                self._studies[entry.version] = replace(Study.of(entry), computes=False)
                self.jobs.prepare(entry)
            self._studies.move_to_end(entry.version)
            if len(self._studies) > _OPEN_DATASETS:
                self._studies.popitem(last=False)
            return self._studies[entry.version]
