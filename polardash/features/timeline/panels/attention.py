"""How much attention the conversation draws, its spikes, and what they were about."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from polardash.charts.drawings import Cell, Rankings
from polardash.charts.palette import NEUTRAL
from polardash.charts.plots import Chart, hover
from polardash.charts.wording import counted, listing, quoted, sentence
from polardash.core.grids import top
from polardash.core.memoize import per_selection
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.posts.panels import post_list
from polardash.features.text.keyword_filter import KEYWORDS
from polardash.features.text.stages import HASHTAG, WORD, terms, word_kinds
from polardash.features.timeline.calendar import side_bars, side_names
from polardash.features.timeline.frame import (
    Frame,
    frame_of,
    post_windows,
    posts_in,
    undated,
    volume,
    window_choice,
)
from polardash.features.timeline.methods.spikes import FEWEST_WINDOWS
from polardash.methods.counting import distinct, marked
from polardash.methods.word_contrast import log_odds

COUNT = Choice("count", "Count", {"posts": "Posts", "accounts": "Active accounts"})
_LISTED_SPIKES, _LISTED_WORDS, _LISTED_POSTS, _BUSIEST = 4, 8, 6, 3
# The chance that any word is listed for a spike that is like normal times.
_FALSE_WORDS = 0.01


@panel(
    "Attention",
    "Bars count posts and reposts, or the accounts that made them, by side. The dotted line is the "
    "normal number of posts: the median of the windows around, allowing for the time of day or day "
    "of the week. A spike, shaded, has at least twice as many, is far beyond the usual ups and "
    "downs, and brings in more accounts. Its mark gives the multiple over all its windows. Drag "
    "across the bars, or click one, to filter "
    "to those dates.",
    wide=True,
)
def attention(study: Study) -> Answer:
    frame, measure = frame_of(study), COUNT.of(study)
    counts = {
        name: {pole: values[frame.shown] for pole, values in sides.items()}
        for name, sides in volume(study).items()
    }
    totals = {name: np.sum(list(sides.values()), axis=0) for name, sides in counts.items()}
    columns = {
        f"{name}: {side}": counts[name][pole]
        for name in counts
        for pole, side in side_names(study).items()
    }
    marks = {"normal_posts": frame.spikes.normal.round(1), "spike": frame.spikes.flagged}
    bars = side_bars(frame.calendar, counts[measure], measure.removesuffix("s"), 340)
    traces = [*bars.traces, _spike_marks(frame, totals[measure])]
    if measure == "posts" and not np.isnan(frame.spikes.normal).all():
        line = {"color": NEUTRAL, "width": 1.5, "dash": "dot", "shape": "hvh"}
        normal = {"x": frame.calendar.x, "y": marks["normal_posts"].tolist(), "line": line}
        traces.append(
            {"type": "scatter", "mode": "lines", "name": "Normal", "hoverinfo": "skip", **normal}
        )
    windows = window_choice(study)
    return Answer(
        frame.calendar.table(totals | columns | marks),
        Chart(traces, bars.layout | {"shapes": frame.bands}, bars.height),
        _finding(frame, totals["posts"]),
        f"{counted(totals['posts'].sum(), 'post')} · {frame.calendar.zone}",
        (COUNT, windows) if len(windows.options) > 1 else (COUNT,),
    )


def _spike_marks(frame: Frame, heights: np.ndarray) -> dict:
    runs, calendar = frame.spikes.runs, frame.calendar
    peaks = [start + int(heights[start:stop].argmax()) for start, stop in runs]
    labelled = _largest(frame)[:_LISTED_SPIKES]
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [calendar.x[peak] for peak in peaks],
        "y": (heights[peaks] + 0.04 * heights.max()).tolist(),
        "text": [_multiple(frame, run) if run in labelled else "" for run in runs],
        "textposition": "top center",
        "marker": {"symbol": "triangle-down", "size": 9, "color": NEUTRAL},
        "customdata": [calendar.link(*run) for run in runs],
        "showlegend": False,
        "cliponaxis": False,
        **hover([f"{_title(frame, run)}\n{sentence(_height(frame, run))}" for run in runs]),
    }


def _largest(frame: Frame) -> list[tuple[int, int]]:
    """The spikes, by their posts beyond the normal."""
    surplus = frame.posts - frame.spikes.normal
    return sorted(frame.spikes.runs, key=lambda run: -surplus[slice(*run)].sum())


def _multiple(frame: Frame, run: tuple[int, int]) -> str:
    return "" if frame.from_nothing(*run) else f"{frame.rise(*run):.1f}×"


def _height(frame: Frame, run: tuple[int, int]) -> str:
    if frame.from_nothing(*run):
        return f"{counted(frame.posts[slice(*run)].sum(), 'post')} from almost none"
    return f"{frame.rise(*run):.1f} times the normal posts"


def _title(frame: Frame, run: tuple[int, int]) -> str:
    return sentence(frame.calendar.stretch(*run))


def _finding(frame: Frame, posts: np.ndarray) -> str:
    if runs := _largest(frame):
        when, rise = frame.calendar.stretch(*runs[0]), _height(frame, runs[0])
        often = "twice" if len(runs) == 2 else f"{len(runs)} times"
        if len(runs) == 1:
            return f"Attention spiked once, to {rise}: {when}."
        return f"Attention spiked {often}; the busiest, at {rise}, was {when}."
    busiest = [frame.calendar.spelled[place] for place in top(posts, _BUSIEST) if posts[place]]
    which = f"{frame.unit}s were" if len(busiest) > 1 else f"{frame.unit} was"
    opening = "The" if np.isnan(frame.spikes.normal).all() else "Attention shows no spike; the"
    return f"{opening} busiest {which} {listing(busiest)}."


def _notable(frame: Frame) -> list[tuple[int, int]]:
    """The spikes, or for want of any the busiest windows."""
    if np.isnan(frame.spikes.normal).all():
        raise Unavailable(
            f"It takes {FEWEST_WINDOWS} windows with posts to tell a spike from normal."
        )
    busiest = [(n, n + 1) for n in top(frame.posts, _BUSIEST).tolist() if frame.posts[n]]
    return _largest(frame) or busiest


def _posts_in(study: Study, run: tuple[int, int]) -> np.ndarray:
    first = frame_of(study).shown.start
    return posts_in(study, first + run[0], first + run[1])


def _word_uses(study: Study, texts: np.ndarray) -> np.ndarray:
    """In how many of these distinct texts each word or hashtag is."""
    uses = study.get(terms).texts_with_each_word(marked(texts, len(study.data.texts)))
    return uses * np.isin(study.get(word_kinds).kind, (WORD, HASHTAG))


@per_selection
def _normal_uses(study: Study) -> np.ndarray:
    frame = frame_of(study)
    normal = np.ones(len(frame.posts), bool)
    for run in _notable(frame):
        normal[slice(*run)] = False
    texts = study.scope.of_posts(study.data.posts.text)
    return _word_uses(study, texts.compress(np.append(normal, False)[post_windows(study)]))


def _spike_words(study: Study, runs: list[tuple[int, int]]) -> pd.DataFrame:
    frame, normal, rows = frame_of(study), _normal_uses(undated(study)), []
    for run in runs:
        uses = _word_uses(study, study.data.posts.text[_posts_in(study, run)])
        known = np.flatnonzero(uses + normal)
        z = log_odds(normal[known], uses[known])[1] if uses.any() and normal.any() else 0.0 * known
        chance = -ndtri(_FALSE_WORDS / max(len(known), 1))
        places = [place for place in top(z, _LISTED_WORDS) if z[place] >= chance]
        words = study.get(terms).usual_spelling.take(known[places]).to_pylist()
        rows += [
            (_title(frame, run), word, uses[known[place]], z[place])
            for word, place in zip(words, places, strict=True)
        ]
    return pd.DataFrame(rows, columns=["spike", "word", "texts", "z"])


@panel(
    "What the spikes were about",
    "For the busiest spikes, the words that are more common than in normal times, by the z-score "
    "of their log-odds ratio. Each distinct text counts once. Click a word or a date "
    "for the posts.",
    wide=True,
)
def spike_words(study: Study) -> Answer:
    frame = frame_of(study)
    runs = _notable(frame)
    if not _normal_uses(undated(study)).any():
        raise Unavailable(
            "All the selected words fall in spikes, so there is no normal to compare."
        )
    table, lists = _spike_words(study, runs[:_LISTED_SPIKES]), []
    for run in sorted(runs[:_LISTED_SPIKES]):
        rows = [
            (
                Cell(row.word, frame.calendar.link(*run, "words", word=row.word) + "#word_posts"),
                Cell(
                    f"z = {row.z:.1f}",
                    bar=row.z / table.z.max(),
                    value=row.z,
                    note=counted(row.texts, "text"),
                ),
            )
            for row in table[table.spike == _title(frame, run)].itertuples()
        ]
        title = " · ".join(filter(None, [_title(frame, run), _multiple(frame, run)]))
        lists += [(Cell(title, frame.calendar.link(*run, "posts")), rows)] if rows else []
    words = table.word[table.spike == _title(frame, runs[0])].tolist()[:3]
    about = f"was about {quoted(words)}" if words else "used the same words as normal times"
    spikes = len(frame.spikes.runs)
    subject = f"{'busiest ' * (spikes > 1)}spike" if spikes else f"busiest {frame.unit}"
    finding = f"The {subject} {about}."
    basis = counted(spikes, "spike") if spikes else f"no spike, so the busiest {frame.unit}s"
    return Answer(
        table, Rankings(lists), finding, basis, all_rows=lambda: _spike_words(study, runs)
    )


@panel(
    "The posts behind a spike", "The texts that were posted or reposted most during it.", wide=True
)
def spike_posts(study: Study) -> Answer:
    frame = frame_of(study)
    runs = {str(frame.shown.start + run[0]): run for run in _notable(frame)}
    choice = Choice("spike", "Spike", {key: _title(frame, run) for key, run in runs.items()}, False)
    run = runs[choice.of(study)]
    posts = _posts_in(study, run)
    listed = post_list(study, posts, "spike", KEYWORDS.of(study), _LISTED_POSTS)
    finding = f"{_title(frame, run)} drew {counted(len(posts), 'post')}."
    controls = (choice,) if len(runs) > 1 else ()
    return Answer(listed.table, listed.drawing, finding, "", controls, listed.all_rows)


def spike_rows(study: Study) -> pd.DataFrame:
    frame, data = frame_of(study), study.data
    runs, edges = frame.spikes.runs, frame.calendar.windows.edges
    has_text = study.optional(terms) is not None
    words = _spike_words(study, runs) if has_text and runs else None
    rows = [
        (
            data.local(edges[run[0]]).isoformat(),
            data.local(edges[run[1]] - 1).isoformat(),
            len(posts := _posts_in(study, run)),
            len(distinct(data.posts.author[posts])),
            frame.rise(*run),
            "" if words is None else ", ".join(words.word[words.spike == _title(frame, run)]),
        )
        for run in runs
    ]
    return pd.DataFrame(
        rows, columns=["start", "end", "posts", "accounts", "times_normal", "words"]
    )
