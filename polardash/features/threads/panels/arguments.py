"""What each side of a debate brings to it."""

import numpy as np
import pandas as pd

from polardash.charts.drawings import Cell, Rankings
from polardash.charts.palette import POLES
from polardash.charts.wording import decimal, quoted, sentence
from polardash.core.grids import ranking
from polardash.core.panel import Answer, panel
from polardash.core.privacy import HIDDEN
from polardash.core.study import Study
from polardash.errors import NothingToSay
from polardash.features.camps.side_names import sides_of
from polardash.features.camps.stages import scores
from polardash.features.debates.stages import debate
from polardash.features.text.stages import terms, word_kinds
from polardash.features.text.word_kinds import HASHTAG, WORD

_WORDS, _IN_FINDING = 10, 4


@panel(
    "What each side brings",
    "Opponents quote each other and share a subject, so their plain word counts look alike. Here a "
    "post counts only the words that the post it answers lacks, against the rest of its thread. "
    "The figure is a word's leaning in standard errors, by account. It is not corrected for the "
    "number of words tried: use these words to tell which side is which, and click one to read "
    "its posts.",
    wide=True,
    obeys_filter=False,
)
def debate_words(study: Study) -> Answer:
    tested, placing = study.optional(debate), study.optional(scores)
    found, network = tested and tested.sides, placing and placing.source("network")
    if not (found and found.uses_words and network and network.weight):
        raise NothingToSay("This needs a debate whose sides differ in their words.")
    kinds, words, sides = study.get(word_kinds), study.get(terms).words, sides_of(study)
    # Anchors may have turned the debate's sides round.
    leaning = found.word_leaning * np.sign(np.nansum(found.lean * network.values))
    leaning *= np.isin(kinds.kind, (WORD, HASHTAG)) & ~kinds.filler
    lists, rows, said = [], [], []
    for pole in POLES:
        best = np.argsort(-pole * leaning, kind="stable")[: 5 * _WORDS]
        named = zip(words.take(best).to_pylist(), pole * leaning[best], strict=True)
        shown = dict([(word, z) for word, z in named if z > 0 and word != HIDDEN][:_WORDS])
        cells = [Cell(w, study.selection.link("posts", q=w, side=sides.tone(pole))) for w in shown]
        values, largest = np.array(list(shown.values())), float(np.abs(leaning).max())
        lists.append(ranking(sides, pole, cells, values, largest, lambda z: decimal(z, 1)))
        rows += [(sides.name(pole), word, z) for word, z in shown.items()]
        if shown:
            said.append(f"{sides.phrase(pole)} brings {quoted(list(shown)[:_IN_FINDING])}")
    if not said:
        raise NothingToSay("No word that can be shown leans to a side.")
    return Answer(
        pd.DataFrame(rows, columns=["side", "word", "leaning"]),
        Rankings(lists),
        f"{sentence('; '.join(said))}.",
        "the sides were found with these words, so this describes them and is no evidence",
    )
