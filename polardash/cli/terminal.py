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


def describe_import(name: str, receipt: dict[str, Any]) -> str:
    from polardash.readers.receipt import of_posts

    nouns = {"reposts": "repost", "replies": "reply", "quotes": "quote"}
    kinds = ", ".join(f"{receipt[n]:,} {one if receipt[n] == 1 else n}" for n, one in nouns.items())
    lines = [
        f"Imported “{name}”: {receipt['posts']:,} posts by {receipt['authors']:,} "
        f"accounts ({kinds})."
    ]
    formats = ", ".join(dict.fromkeys(entry["format"] for entry in of_posts(receipt)["files"]))
    lines.append(f"Read {receipt['rows']:,} rows as {formats}, and kept {receipt['posts']:,}.")
    lines += _skipped(receipt)
    if nameless := receipt["without_author"]:
        lines.append(f"{nameless:,} of the posts have a deleted author, and enter no analysis.")
    for kind, account in receipt["companions"].items():
        lines += [f"Read {account['rows']:,} rows of {kind}.", *_skipped(account)]
    others = [name for name in ("replies", "quotes") if receipt[name]]
    if others and not receipt["reposts"]:
        lines.append(
            f"There are no reposts. Words and activity can be shown, and so can a network of "
            f"{' or '.join(others)} (--relation {'reply' if receipt['replies'] else 'quote'}), "
            "though those do not mean agreement."
        )
    return "\n".join([*lines, "Run “polardash” to explore it."])


def _skipped(account: dict[str, Any]) -> list[str]:
    return [
        f"Skipped {count:,} ({reason}): {'; '.join(account['examples'][reason])}"
        for reason, count in account["skipped"].items()
    ] + account["notes"]
