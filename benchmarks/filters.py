"""Uncached filter changes: the server's whole answer to the browser's request, page by page."""

import random
import time
from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np

import polardash
from benchmarks.harness import Bench
from polardash.panels.pages import PAGES
from polardash.selection import Selection
from polardash.store.workspace import Workspace
from polardash.web.app import create_app
from polardash.web.library import Library
from tests.support import page_request

FILTERS_PER_PAGE = 40


def run(bench: Bench) -> None:
    bench.imported("filters")
    bench.polardash("filters", "analyze", "planted")
    library = Library(Workspace(bench.folder / "filters"))
    try:
        measure(bench, library)
    finally:
        library.jobs.close()


def measure(bench: Bench, library: Library) -> None:
    client = create_app(library).server.test_client()

    def request(page: str, query: str) -> tuple[float, int]:
        body = page_request(page, query)
        started = time.perf_counter()
        response = client.post("/_dash-update-component", json=body)
        seconds = time.perf_counter() - started
        assert response.status_code == 200 and b"This panel failed" not in response.data
        # Work that a filter sets off in the background must not slow the next measurement.
        while response.json["response"]["shown"]["data"]["waiting"]:
            time.sleep(0.5)
            response = client.post("/_dash-update-component", json=body)
        return seconds, len(response.data)

    conversation = polardash.load(bench.data)
    words = conversation.table("word_table").nlargest(200, "Left").word.tolist()
    account = conversation.table("side_leaders").account[0]
    everything = []
    for page in PAGES:
        request(page, f"account={account}&q={words[0]}&side=left")
        queries = [
            query for _, query in zip(range(FILTERS_PER_PAGE), _queries(page, words), strict=False)
        ]
        seconds, sizes = np.array([request(page, f"{q}&account={account}") for q in queries]).T
        bench.report(
            f"filter on {page}, 95th percentile",
            np.percentile(seconds, 95),
            f"at most {sizes.max() / 1000:.0f} kB",
        )
        everything += seconds.tolist()
    bench.report("filter on any page, 95th percentile", np.percentile(everything, 95))
    bench.report("filter on any page, median", np.median(everything))


def _queries(seed: str, words: list[str]) -> Iterator[str]:
    """Distinct filters of one or two parts."""
    draw, seen = random.Random(seed), set()
    while True:
        first = date(2024, 1, 1) + timedelta(draw.randrange(50))
        parts = [
            {"community": draw.randint(1, 12)},
            {"side": draw.choice(["left", "right"])},
            {"q": draw.choice(words)},
            {"from": first, "to": first + timedelta(draw.randrange(5, 90))},
            {"attr.state": draw.sample(["TX", "FL", "CA", "NY", "OH", "GA"], 2)},
        ]
        chosen = {
            k: v for part in draw.sample(parts, draw.choice([1, 1, 2])) for k, v in part.items()
        }
        if (query := Selection().change(chosen).query) not in seen:
            seen.add(query)
            yield query
