"""The Timeline and Switchers pages: all of each one's analysis, in a fresh process."""

import sys

from benchmarks.harness import Bench, timed

_PAGE = (
    "import polardash, sys; from polardash.catalog import PAGES; "
    "c = polardash.load('planted'); [c.finding(p.name) for p in PAGES[sys.argv[1]].panels]"
)


def run(bench: Bench) -> None:
    for page in ("timeline", "switchers"):
        bench.imported(page)
        core = bench.polardash(page, "analyze", "planted", "--core")
        home = str(bench.folder / page)
        result = timed([sys.executable, "-c", _PAGE, page], POLARDASH_HOME=home)
        bench.report(f"{page} page, after the core", result.seconds, f"{result.megabytes:.0f} MB")
        bench.report(f"{page} page, with the core", core.then(result).seconds)
