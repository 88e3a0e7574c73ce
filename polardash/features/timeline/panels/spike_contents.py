"""What the spikes were about: their words and their posts."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from polardash.charts.drawings import Cell, Rankings
from polardash.charts.wording import counted, quoted
from polardash.core.grids import top
from polardash.core.memoize import per_view
from polardash.core.panel import Answer, Choice, panel
from polardash.core.stretches import spell_stretch, stretch_link
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.posts.text_list import post_list
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.text.stages import terms, word_kinds
from polardash.features.text.word_kinds import HASHTAG, WORD
from polardash.features.timeline import spike_search, volume
from polardash.features.timeline.methods.spikes import FEWEST_WINDOWS
from polardash.features.timeline.panels.attention import BUSIEST, multiple
from polardash.features.timeline.spike_search import Spike, shown_spikes
from polardash.features.timeline.volume import posts_between, undated
from polardash.methods.counting import distinct, marked
from polardash.methods.word_contrast import log_odds

_LISTED_SPIKES, _LISTED_WORDS, _LISTED_POSTS = 6, 6, 6
# The chance that any word is listed for a spike that is like normal times.
_FALSE_WORDS = 0.01

Stretch = tuple[int, int]


def _within_dates(study: Study, spike: Spike) -> Stretch:
    return max(spike.start, study.scope.dates.start), min(spike.stop, study.scope.dates.stop)


@per_view
def _notable(study: Study) -> list[Stretch]:
    """The spikes, or for want of any the busiest windows."""
    if spikes := shown_spikes(study):
        return [_within_dates(study, spike) for spike in spikes]
    if not spike_search.could_search(study):
        raise Unavailable(
            f"It takes {FEWEST_WINDOWS} windows with posts to tell a spike from normal."
        )
    edges, posts = volume.shown_calendar(study).edges.tolist(), volume.posts_by_camp(study).sum(1)
    return [(edges[n], edges[n + 1]) for n in top(posts, BUSIEST) if posts[n]]


def _word_uses(study: Study, texts: np.ndarray) -> np.ndarray:
    """In how many of these distinct texts each word or hashtag is."""
    uses = study.get(terms).texts_with_each_word(marked(texts, len(study.data.texts)))
    kinds = study.get(word_kinds)
    return uses * (np.isin(kinds.kind, (WORD, HASHTAG)) & ~kinds.filler)


@per_view
def _normal_uses(study: Study) -> np.ndarray:
    wider = undated(study)
    times = volume.selected_times(wider)
    normal = np.ones(len(times), bool)
    spikes = [(spike.start, spike.stop) for spike in spike_search.every_spike(study)]
    for stretch in (*spikes, *_notable(study)):
        normal[slice(*times.searchsorted(stretch))] = False
    return _word_uses(study, wider.scope.of_posts(study.data.posts.text).compress(normal))


def _words(study: Study, stretch: Stretch) -> pd.DataFrame:
    normal = _normal_uses(study)
    uses = _word_uses(study, study.data.posts.text[posts_between(study, *stretch)])
    known = np.flatnonzero(uses + normal)
    z = log_odds(normal[known], uses[known])[1] if uses.any() and normal.any() else 0.0 * known
    places = top(z, _LISTED_WORDS)
    places = places[z[places] >= -ndtri(_FALSE_WORDS / max(len(known), 1))]
    columns = {
        "spike": spell_stretch(study.data, *stretch),
        "word": pd.array(study.get(terms).usual_spelling.take(known[places]), dtype="str"),
        "texts": uses[known[places]],
        "z": z[places],
    }
    return pd.DataFrame(columns)


@panel(
    "What the spikes were about",
    "For the largest spikes, the words that are clearly more common than in normal times. Bars "
    "count the different texts that use the word. Click a word or a date for the posts.",
    wide=True,
)
def spike_words(study: Study) -> Answer:
    stretches, spikes = _notable(study), shown_spikes(study)
    if not _normal_uses(study).any():
        raise Unavailable(
            "All the selected words fall in spikes, so there is no normal to compare."
        )
    tables = {stretch: _words(study, stretch) for stretch in stretches[:_LISTED_SPIKES]}
    heights = dict(zip(stretches, map(multiple, spikes), strict=False))
    lists = []
    for stretch, table in sorted(tables.items()):
        rows = [
            (
                Cell(word, stretch_link(study, *stretch, "words", word=word) + "#word_posts"),
                Cell(f"{texts:,}", bar=texts / table.texts.max(), value=texts),
            )
            for word, texts in table.nlargest(len(table), "texts")[["word", "texts"]].to_numpy()
        ]
        if rows:
            title = " · ".join(filter(None, [table.spike[0], heights.get(stretch)]))
            lists.append((Cell(title, stretch_link(study, *stretch, "posts")), rows))

    words, unit = tables[stretches[0]].word.tolist()[:3], volume.shown_calendar(study).unit
    subject = {0: f"busiest {unit}", 1: "spike"}.get(len(spikes), "largest spike")
    about = f"was about {quoted(words)}" if words else "has no word that sets it apart"
    return Answer(
        pd.concat(tables.values(), ignore_index=True),
        Rankings(lists),
        f"The {subject} {about}.",
        counted(len(spikes), "spike") if spikes else f"no spike, so the busiest {unit}s",
        all_rows=lambda: pd.concat([_words(study, one) for one in stretches], ignore_index=True),
    )


@panel(
    "The posts behind a spike", "The texts that were posted or reposted most during it.", wide=True
)
def spike_posts(study: Study) -> Answer:
    stretches = {str(stretch[0]): stretch for stretch in _notable(study)}
    titles = {key: spell_stretch(study.data, *stretch) for key, stretch in stretches.items()}
    choice = Choice("spike", "Spike", titles, strict=False)
    posts = posts_between(study, *stretches[choice.of(study)])
    return replace(
        post_list(study, posts, "spike", KEYWORDS.of(study), _LISTED_POSTS),
        finding=f"{titles[choice.of(study)]} drew {counted(len(posts), 'post')}.",
        basis="",
        controls=(choice,) if len(stretches) > 1 else (),
    )


def spike_rows(study: Study) -> pd.DataFrame:
    data, has_text, rows = study.data, study.optional(terms) is not None, []
    for spike in sorted(shown_spikes(study), key=lambda spike: spike.start):
        start, stop = _within_dates(study, spike)
        posts = posts_between(study, start, stop)
        ends = data.local(start).isoformat(), data.local(stop - 1).isoformat()
        words = ", ".join(_words(study, (start, stop)).word) if has_text else ""
        rows.append((*ends, len(posts), len(distinct(data.posts.author[posts])), spike.rise, words))
    return pd.DataFrame(
        rows, columns=["start", "end", "posts", "accounts", "times_normal", "words"]
    )
