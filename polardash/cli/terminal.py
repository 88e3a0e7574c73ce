"""What the commands print. Progress goes to standard error, so that output can be piped."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Steps quicker than this are not worth a line.
_NOTICEABLE_SECONDS = 0.25


def say(text: str) -> None:
    sys.stderr.write(text + "\n")


class Steps:
    """A line per step as it ends, and on a terminal a spinner for each one that is under way."""

    def __init__(self) -> None:
        self._live: Any = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

            columns = SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
            self._live = Progress(*columns, console=Console(stderr=True), transient=True)

    def __enter__(self) -> "Steps":
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    @contextmanager
    def doing(self, activity: str) -> Iterator[None]:
        started = time.monotonic()
        task = self._live.add_task(activity) if self._live else None
        notice = threading.Timer(2, say, (f"{activity}…",))
        if not self._live:
            notice.start()
        try:
            yield
        finally:
            notice.cancel()
            if self._live:
                self._live.remove_task(task)
        if (seconds := time.monotonic() - started) > _NOTICEABLE_SECONDS:
            say(f"{activity}: {seconds:.1f} s")
