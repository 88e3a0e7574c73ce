"""The full analysis, then each of its stages, each export and each Python call."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import polardash
from benchmarks.harness import Bench
from polardash import catalog
from polardash.catalog import PAGES
from polardash.core.stage import Stage
from polardash.errors import PolardashError
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace


def run(bench: Bench) -> None:
    shutil.rmtree(bench.folder / "analysed", ignore_errors=True)
    bench.imported("analysed")
    full = bench.polardash("analysed", "analyze", "planted")
    bench.report("analyze: every page", full.seconds, f"{full.megabytes:.0f} MB")
    for name in (*catalog.RECORDS, *catalog.TABLES):
        result = bench.polardash("analysed", "export", "planted", name)
        bench.report(f"export {name}", result.seconds, f"{result.megabytes:.0f} MB")
    if bench.size != "huge":
        _in_python(bench)


def _in_python(bench: Bench) -> None:
    """One stage at a time, without the store."""

    @contextmanager
    def timing(stage: Stage[Any]) -> Iterator[None]:
        started = time.perf_counter()
        yield
        bench.report(f"stage {stage.name}", time.perf_counter() - started)

    def call(what: str, function: Callable[..., Any], *arguments: Any) -> None:
        started = time.perf_counter()
        with suppress(PolardashError):
            function(*arguments)
            bench.report(f"Python: {what}", time.perf_counter() - started)

    entry = Workspace(bench.folder / "analysed").entry("planted")
    conversation = polardash.Conversation(replace(open_study(entry), results=None, progress=timing))
    panels = [panel.name for page in PAGES.values() if page.listed for panel in page.panels]
    for name in panels:
        with suppress(PolardashError):
            conversation.finding(name)
    for name in panels:
        call(f"figure {name}", conversation.figure, name)
    call("summary", conversation.summary)
    call("table accounts", conversation.table, "accounts")
    tables = {name: path for name, path in bench.files.items() if name != "posts"}
    call("load", lambda: polardash.load(bench.files["posts"], **tables))
