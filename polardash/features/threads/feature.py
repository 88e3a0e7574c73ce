"""Threads, the exchanges in them, and sides from text."""

from polardash.core.feature import Feature
from polardash.core.panel import BETWEEN_WHOM, Page
from polardash.features.threads.panels.exchange import OPTIONS, exchange
from polardash.features.threads.panels.fights import contested_threads, opponents, thread_list

FEATURE = Feature(
    pages=(
        Page(
            "threads",
            BETWEEN_WHOM,
            (contested_threads, opponents, exchange),
            (thread_list,),
            order=6,
        ),
        Page("exchange", BETWEEN_WHOM, (exchange,), listed=False),
    ),
    options=OPTIONS,
)
