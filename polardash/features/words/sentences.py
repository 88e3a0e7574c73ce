"""What the Words panels say of a tally, and their links."""

from urllib.parse import quote_plus

import numpy as np

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.wording import counted
from polardash.core.dataset import NONE
from polardash.core.study import Study
from polardash.features.text.methods.repeats import without_repeats
from polardash.features.words.groups import BETWEEN, VERSUS, Group, way_of
from polardash.features.words.term_counts import CASE, KIND, SIZE, caveat, noun_of, tally_of

ANY_WORD = "\0"
# With fewer writers, finding no difference does not show that there is none.
_ENOUGH_WRITERS = 30


def word_link(study: Study, word: str, group: Group | None = None) -> str:
    """To the posts with the word. All sides and camps are shown there, each with its rate."""
    options = (KIND.name, CASE.name, SIZE.name, BETWEEN, VERSUS)
    kept = {name: study.selection.get(name) for name in options}
    filters = group.filters if group and way_of(study) not in ("sides", "camps") else {}
    return study.selection.link("words", word=word, **kept, **filters) + "#word_posts"


def for_word(link: str, word: str) -> str:
    """From the link for ANY_WORD, which spares building hundreds of them."""
    return link.replace(quote_plus(ANY_WORD), quote_plus(word))


def word_cell(study: Study, word: str, group: Group | None = None) -> Cell:
    return Cell(word, word_link(study, word, group))


def posts_per_group(study: Study, groups: list[Group]) -> str:
    text = study.data.posts.text
    posts = [(group, int(np.sum(text[group.posts] != NONE))) for group in groups]
    counts = [f"{group.name}: {counted(n, 'post')}" for group, n in posts if n and group.shown]
    return " · ".join(filter(None, [*counts, caveat(study, groups)]))


def contrast_finding(study: Study) -> str:
    tally, noun = tally_of(study), noun_of(study)
    each = 3 if len(tally.shown) == 2 else 2
    parts = [
        f"{group.phrase} says {wording.quoted(without_repeats(tally.spelled(places))[:each])}"
        for row, group in tally.shown
        if len(places := tally.distinctive(row, 3 * each))
    ]
    if parts:
        return wording.sentence("; ".join(parts[:3])) + "."
    whom = f"the {way_of(study)}" if way_of(study) not in ("rest", VERSUS) else "the two selections"
    writers = np.sort(tally.contrast.writers[[row for row, _ in tally.shown]])
    if len(writers) < 2 or writers[-2] < _ENOUGH_WRITERS:
        return (
            f"Too few accounts wrote different texts to tell whether any {noun} set {whom} apart."
        )
    return f"No {noun.replace(' and ', ' or ')} set {whom} apart beyond chance."
