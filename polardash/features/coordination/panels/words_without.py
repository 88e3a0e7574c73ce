"""Do the words and topics rest on the coordinated accounts?"""

from contextlib import suppress

import numpy as np

from polardash.charts.drawings import Cell, Grid
from polardash.charts.wording import DASH, counted, number, percent, quoted, sentence
from polardash.core.grids import top
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.coordination.changes import both_views
from polardash.features.coordination.panels.with_and_without import HEADINGS, as_table
from polardash.features.text.stages import terms
from polardash.features.topics.stages import text_topics
from polardash.features.words.groups import BETWEEN
from polardash.features.words.sentences import word_link
from polardash.features.words.term_counts import tally_of

_WORDS, _LEADING_WORDS, _LOSERS = 5, 200, 3
# Words of like strength swap places at any change, so only one that falls below this is gone.
_STILL_THERE = 25
Rows = list[list[Cell]]


@panel(
    "Words and topics, with and without",
    "Each camp's most distinctive words, the common words that lose the largest share of their "
    "uses, and the topics, found again from the start. A topic's counterpart is the one that now "
    "holds most of its remaining posts. Topics can shift somewhat with any change to the data.",
    wide=True,
    obeys_filter=False,
    keeps_everyone=True,
)
def words_without(study: Study) -> Answer:
    whole, rest = both_views(study)
    whole.get(terms)
    kept = rest.data.authors[whole.data.posts.author]
    rows: Rows = []
    findings: list[str] = []
    for part in (_distinctive_words, _lost_uses, _topics):
        with suppress(Unavailable):
            more, finding = part(whole, rest, kept)
            rows, findings = rows + more, [*findings, finding]
    if not rows:
        raise Unavailable("There is too little text to compare the words or topics.")
    basis = f"{counted(int(np.sum(~kept)), 'post')} left out"
    finding = f"Without them, {'; '.join(findings)}."
    return Answer(as_table(rows), Grid(HEADINGS, rows), finding, basis)


def _distinctive_words(whole: Study, rest: Study, kept: np.ndarray) -> tuple[Rows, str]:
    before, after = tally_of(whole), tally_of(rest)
    if not (before.compares and after.compares):
        raise Unavailable("There are no camps to compare.")
    # Camps may have swapped their names, so each is followed by its posts.
    now = np.full(len(kept), len(after.groups))
    for row, group in enumerate(after.groups):
        now[np.flatnonzero(kept)[group.posts]] = row
    rows, gone = [], []
    for row, group in before.shown:
        twin = int(np.bincount(now[group.posts], minlength=len(after.groups) + 1)[:-1].argmax())
        old, new = (
            before.spelled(before.distinctive(row, _WORDS)),
            after.spelled(after.distinctive(twin, _WORDS)),
        )
        still = {word.lower() for word in after.spelled(after.distinctive(twin, _STILL_THERE))}
        gone += [word for word in old if word.lower() not in still]
        cells = [
            Cell(", ".join(words) or DASH, view.selection.link("words"))
            for words, view in ((old, whole), (new, rest))
        ]
        rows.append([Cell(f"Words that set {group.phrase} apart", tone=group.tone), *cells])
    if not gone:
        return rows, "each camp keeps its most distinctive words"
    verb = "is" if len(gone) == 1 else "are"
    named = quoted(gone) if len(gone) <= _LOSERS else f"{len(gone)} words"
    return rows, f"{named} {verb} no longer among the most distinctive"


def _lost_uses(whole: Study, rest: Study, kept: np.ndarray) -> tuple[Rows, str]:
    before, after = (
        tally_of(view.view(view.selection.change({BETWEEN: "nobody", "terms": "words"})))
        for view in (whole, rest)
    )
    left = dict(zip(map(str.lower, after.words.to_pylist()), after.uses[0].tolist(), strict=True))
    leading = top(before.uses[0], _LEADING_WORDS)
    words, old = before.spelled(leading), before.uses[0][leading]
    new = np.array([left.get(word.lower(), 0) for word in words])
    losers = [n for n in top(1 - new / old, _LOSERS) if new[n] < old[n]]
    rows = [
        [
            Cell(f"Uses of “{words[n]}”"),
            Cell(number(old[n]), word_link(whole, words[n])),
            Cell(number(new[n]), word_link(rest, words[n])),
        ]
        for n in losers
    ]
    if not losers:
        return rows, "no common word loses a use"
    first = losers[0]
    return rows, f"“{words[first]}” loses {percent(1 - new[first] / old[first])} of its uses"


def _topics(whole: Study, rest: Study, kept: np.ndarray) -> tuple[Rows, str]:
    before, after = whole.get(text_topics), rest.get(text_topics)
    old, new = before.of(whole.data.posts.text), after.of(rest.data.posts.text)
    overlap = np.zeros((len(before.names), len(after.names)), int)
    np.add.at(overlap, (old[kept], new), 1)
    size, twin = np.bincount(old, minlength=len(overlap)), overlap[:, 1:].argmax(axis=1) + 1
    lasts = 2 * overlap[np.arange(len(overlap)), twin] > size
    topics = 1 + np.flatnonzero(size[1:])
    lost = 1 - overlap.sum(axis=1)[topics] / size[topics]
    counts = [
        Cell(number(len(found.names) - 1), view.selection.link("topics"))
        for found, view in ((before, whole), (after, rest))
    ]
    rows = [[Cell("Topics"), *counts]]
    for place in top(lost + ~lasts[topics], _LOSERS):
        one = int(topics[place])
        now = Cell("No counterpart")
        if lasts[one]:
            posts = counted(int(np.sum(new == twin[one])), "post")
            link = rest.selection.link("posts", topic=int(twin[one]))
            now = Cell(f"{sentence(after.names[twin[one]])}: {posts}", link)
        label = Cell(f"A topic that is {percent(lost[place])} theirs")
        link = whole.selection.link("posts", topic=one)
        rows.append(
            [label, Cell(f"{sentence(before.names[one])}: {counted(size[one], 'post')}", link), now]
        )
    return rows, f"{lasts[topics].sum()} of the {counted(len(topics), 'topic')} can be found again"
