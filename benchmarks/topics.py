"""Default topics and ideology after the core study, and the topic and group filters."""

import sys
import time
from contextlib import suppress

import numpy as np

from benchmarks.harness import Bench, timed, typical
from polardash.catalog import PAGES
from polardash.core.selection import Selection
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace

REPEATS = 3
_BOTH = "import polardash; c = polardash.load('planted'); c.table('topics'); c.table('ideology')"
_PAGES = ("overview", "influence", "words", "posts", "topics", "ideology")
_FILTERS = {
    "topic": range(1, 7),
    "group": [f"{s}-science-{p}" for s in ("pro", "anti") for p in ("left", "moderate", "right")],
    "community": range(1, 7),
    "from": [f"2024-02-{day:02}" for day in range(1, 7)],
}


def run(bench: Bench) -> None:
    homes, runs = [f"topics{repeat}" for repeat in range(REPEATS)], []
    for home in homes:
        bench.imported(home)
        bench.polardash(home, "analyze", "planted", "--core")
        runs.append(timed([sys.executable, "-c", _BOTH], POLARDASH_HOME=str(bench.folder / home)))
    both = typical(runs)
    bench.report("topics + ideology, after the core", both.seconds, f"{both.megabytes:.0f} MB")

    study = open_study(Workspace(bench.folder / homes[0]).entry("planted"))
    for name, values in _FILTERS.items():
        views = [(page, Selection().change({name: v})) for page in _PAGES for v in values]
        for (
            page,
            selection,
        ) in views:  # Stages are computed once; the panels are what a click costs.
            _answer(study, page, selection)
        seconds = [_answer(study, page, selection) for page, selection in views]
        bench.report(
            f"panels under a {name} filter, median",
            float(np.median(seconds)),
            f"at most {max(seconds):.3f} s",
        )


def _answer(study: Study, page: str, selection: Selection) -> float:
    started, view = time.perf_counter(), study.view(selection)
    for panel in PAGES[page].panels:
        with suppress(Unavailable):
            panel.answer(view)
    return time.perf_counter() - started
