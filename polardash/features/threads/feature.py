"""Threads, the exchanges in them, and sides from text."""

from polardash.core.feature import Feature
from polardash.core.panel import BETWEEN_WHOM, Page
from polardash.features.threads.examples import WORK, edit_examples
from polardash.features.threads.panels.arguments import debate_words
from polardash.features.threads.panels.axes import axes_of_difference
from polardash.features.threads.panels.exchange import OPTIONS, exchange
from polardash.features.threads.panels.fights import contested_threads, opponents, thread_list
from polardash.features.threads.panels.text_sides import placed_by_text, text_placement

FEATURE = Feature(
    pages=(
        Page(
            "threads",
            BETWEEN_WHOM,
            (contested_threads, debate_words, opponents, exchange),
            (thread_list,),
            order=6,
        ),
        Page("exchange", BETWEEN_WHOM, (exchange,), listed=False),
        Page(
            "sides-from-text",
            BETWEEN_WHOM,
            (text_placement, axes_of_difference),
            (placed_by_text,),
            order=7,
        ),
    ),
    options=OPTIONS,
    edits={WORK: edit_examples},
)
