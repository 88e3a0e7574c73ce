"""Twenty viewers change filters for two minutes while an import runs. Any error stops it."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.harness import Bench
from polardash.catalog import PANELS
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace
from tests.browser.driver import serving
from tests.scale.crowd import browse

VIEWERS, SECONDS = 20, 120


def run(bench: Bench) -> None:
    home = bench.analysed()
    words = PANELS["word_clouds"].answer(open_study(Workspace(home).entry("planted"))).table.word
    options = ["--workers", "2", "--redis", os.environ.get("POLARDASH_REDIS", "")]
    with serving(home, options=options) as address, ThreadPoolExecutor(1) as pool:
        importing = pool.submit(bench.polardash, "analysed", "import", "second", bench.data)
        waits = browse(address, "planted", words[:VIEWERS].tolist(), SECONDS)
        importing.result()
    Workspace(home).remove("second")
    bench.report(
        "twenty viewers, 95th percentile",
        np.percentile(waits, 95),
        f"{len(waits):,} pages, no error",
    )
