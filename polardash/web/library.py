"""The data sets that the server has open."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field, replace
from typing import TypeVar

from polardash.core.selection import LEAVE_OUT, Selection
from polardash.core.study import Pending, StageFailed, Study
from polardash.errors import InputError, PolardashError, Unavailable
from polardash.presenting.mask import Mask
from polardash.presenting.presentation import Presentation, mask_for
from polardash.presenting.public import applies
from polardash.store.studies import open_study
from polardash.store.tables import gone
from polardash.store.workspace import Entry, Workspace
from polardash.web.jobs import Jobs

T = TypeVar("T")
# On data this small, work often ends within this many seconds, and then needs no progress bar.
_QUICK_POSTS, _PATIENCE = 150_000, 0.15
_OPEN_DATASETS = 3


@dataclass(frozen=True)
class View:
    """One request's study. It never computes: what is missing goes to the workers, if any."""

    shown: Presentation
    study: Study
    library: "Library"
    narrow: bool = False
    began: float = field(default_factory=time.monotonic)

    @property
    def entry(self) -> Entry:
        return self.shown.entry

    @property
    def jobs(self) -> Jobs:
        return self.library.jobs

    @property
    def is_small(self) -> bool:
        return bool(self.entry.facts.receipt["posts"] <= _QUICK_POSTS)

    def ask(self, question: Callable[[Study], T], wait: bool = False) -> T:
        """Unless it may `wait`, raises Pending for work that does not finish almost at once."""
        while True:
            try:
                return question(self.study)
            except Pending as pending:
                if self.library.read_only:
                    raise Unavailable(
                        "This dashboard is read-only, and this was not computed for this view. "
                        "Clear the filter, or go back to the default options."
                    ) from None
                job = self.jobs.request(self.entry, pending)
                while wait and self.jobs.running(self.entry, pending.key):
                    futures.wait([job.future], 1)
                futures.wait(
                    [job.future], max(self.began + _PATIENCE - time.monotonic(), 0) * self.is_small
                )
                if not job.future.done() or job.future.cancelled():
                    raise
                if error := job.future.exception():
                    if isinstance(error, PolardashError):
                        raise error from None
                    raise StageFailed(f"{pending.stage.activity} was cut off. {error}") from error
                if not self.entry.is_stored():
                    raise gone(self.entry.name) from None


class Library:
    """`public` lists who keeps their name in a pseudonymous dashboard. None means everyone."""

    def __init__(
        self, workspace: Workspace, read_only: bool = False, public: tuple[str, ...] | None = None
    ) -> None:
        self.workspace, self.read_only, self.public = workspace, read_only, public
        self.editable = not read_only and public is None
        self.jobs = Jobs(working=not read_only)
        self._open: OrderedDict[str, tuple[Study, Mask | None]] = OrderedDict()
        self._guard = threading.Lock()

    def view(self, selection: Selection) -> View:
        """Without a data set in the selection, the newest one."""
        name = selection.get("dataset") or next(iter(self.workspace.names()), "")
        if not name:
            raise InputError("There is no data set yet. Add one on the Data page.")
        entry = self.workspace.entry(name)
        shown = Presentation.of(entry, *self._opened(entry))
        view = View(shown, shown.study.view(selection.change({"dataset": name})), self)
        if selection.get(LEAVE_OUT):
            # Not even the page's frame can be drawn before it is known which posts remain.
            view.ask(lambda study: study.data.posts, wait=True)
        return view

    def _opened(self, entry: Entry) -> tuple[Study, Mask | None]:
        with self._guard:
            if entry.version not in self._open:
                study, mask = open_study(entry), None
                if self.public is not None:
                    present = tuple(n for n in self.public if applies(study.data, n))
                    mask = mask_for(entry, study, present)
                self._open[entry.version] = replace(study, computes=False), mask
                if not self.read_only:
                    self.jobs.prepare(entry)
            self._open.move_to_end(entry.version)
            if len(self._open) > _OPEN_DATASETS:
                self._open.popitem(last=False)
            return self._open[entry.version]
