"""Filter changes: the server's whole answer to the browser's request, page by page.

Where a panel needs new whole-graph work, such as the verdict on the filter, the answer holds the
other panels and a progress bar. The time until that work is shown too is reported beside it.
"""

import mmap
import multiprocessing
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench
from polardash.catalog import PAGES, PANELS
from polardash.core.selection import Selection
from polardash.core.study import Study
from polardash.store.workspace import Workspace
from polardash.web.app import create_app
from polardash.web.library import Library
from tests.support import page_request


def run(bench: Bench) -> None:
    library = Library(Workspace(bench.analysed()))
    with ThreadPoolExecutor(1) as thread:
        measuring, peak = thread.submit(_measure, bench, library), 0.0
        while not wait([measuring], 0.2).done:
            peak = max(peak, _megabytes_with_workers())
    library.jobs.close()
    measuring.result()
    print(f"The server and its workers: at most {peak:.0f} MB together")


def _megabytes_with_workers() -> float:
    pages = 0
    for process in (multiprocessing.current_process(), *multiprocessing.active_children()):
        with suppress(OSError):
            pages += int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * mmap.PAGESIZE / 2**20


def _measure(bench: Bench, library: Library) -> None:
    study = library.view(Selection.parse("dataset=planted")).study
    client = create_app(library).server.test_client()

    def request(page: str, query: str) -> tuple[float, float, int]:
        body, started = page_request(page, query), time.perf_counter()
        response = client.post("/_dash-update-component", json=body)
        seconds, size = time.perf_counter() - started, len(response.data)
        while waiting := response.json["response"]["shown"]["data"]["waiting"]:
            time.sleep(0.1)
            body["inputs"][0]["value"]["waiting"] = waiting
            response = client.post("/_dash-update-component", json=body)
        assert b"This panel failed" not in response.data
        return seconds, time.perf_counter() - started, max(size, len(response.data))

    words = PANELS["word_clouds"].answer(study).table.word.tolist()
    account = f"account={PANELS['side_leaders'].answer(study).table.account[0]}"
    for page in PAGES:  # The first visit loads the results into memory.
        request(page, account)
    request("posts", f"q={words[0]}")
    everything, cached = [], []
    for page in PAGES:
        queries = [
            f"{q}&{account}"
            for q in islice(_queries(page, words, study), max(2 * bench.repeats, 4))
        ]
        first, whole, sizes = np.array([request(page, query) for query in queries]).T
        more = f"at most {sizes.max() / 1000:.0f} kB; complete after {np.median(whole):.2f} s"
        bench.report(f"filter on {page}, 95th percentile", np.percentile(first, 95), more)
        everything += first.tolist()
        cached += [request(page, query)[0] for query in queries]
    bench.report("filter on any page, 95th percentile", np.percentile(everything, 95))
    bench.report("filter on any page, median", np.median(everything))
    bench.report("cached filter, median", np.median(cached))


def _queries(seed: str, words: list[str], study: Study) -> Iterator[str]:
    """Distinct filters of one or two parts."""
    draw, seen = random.Random(seed), set()
    start, end = (study.data.local(moment).date() for moment in study.data.time_span or ())
    days = (end - start).days
    while True:
        first = start + timedelta(draw.randrange(days // 2))
        parts = [
            {"community": draw.randint(1, 12)},
            {"side": draw.choice(["left", "right"])},
            {"topic": draw.randint(1, 5)},
            {"q": draw.choice(words)},
            {"from": first, "to": first + timedelta(draw.randrange(5, days))},
            {"attr.state": draw.sample(["TX", "FL", "CA", "NY", "OH", "GA"], 2)},
        ]
        chosen = draw.sample(parts, draw.choice([1, 1, 2]))
        query = Selection().change({k: v for part in chosen for k, v in part.items()}).query
        if query not in seen:
            seen.add(query)
            yield query
