"""Computing what the pages need before anyone asks."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from polardash.catalog import PAGES, SIGNALS
from polardash.core.panel import Page
from polardash.core.signal import Category
from polardash.core.stage import STAGES
from polardash.core.study import StageFailed, Study
from polardash.core_study import CORE
from polardash.errors import Unavailable


def prepare_pages(study: Study, everything: bool = False) -> None:
    """Each page as it opens, or with `everything` its further panels too.

    A stage that fails stops only its own panels.
    """
    failures: dict[str, None] = {}

    def prepare(question: Callable[[Study], object]) -> None:
        try:
            question(study)
        except StageFailed as failure:
            failures[str(failure)] = None
        except Unavailable:
            pass

    def prepare_page(page: Page) -> None:
        for panel in page.every_panel if everything else page.panels:
            prepare(panel.answer)

    prepare(lambda study: study.run(CORE))
    # By page, because a page's panels wait for the same stages. Most of the work releases the GIL.
    with ThreadPoolExecutor(1 if study.data.is_large else 3) as pool:
        list(pool.map(prepare_page, [page for page in PAGES.values() if page.listed]))
    for signal in SIGNALS.values():
        if isinstance(signal, Category):
            prepare(signal.options)
    if failures:
        raise StageFailed(" ".join(failures))
    if study.results:
        study.results.save(_prepared_key(study), True)


def were_prepared(study: Study) -> bool:
    """Finding that out page by page would load every result. One lost since is made on request."""
    return study.results is not None and study.results.has(_prepared_key(study))


def _prepared_key(study: Study) -> str:
    keys = " ".join(sorted(map(study.key, STAGES.values())))
    return f"prepared-{hashlib.sha256(keys.encode()).hexdigest()[:20]}"
