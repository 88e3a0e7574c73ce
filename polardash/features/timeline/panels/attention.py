"""How much attention the conversation draws, and when it spiked."""

import numpy as np

from polardash.charts.palette import NEUTRAL
from polardash.charts.plots import Chart, Figure, hover
from polardash.charts.wording import counted, listing, sentence
from polardash.core.grids import top
from polardash.core.panel import Answer, Choice, panel
from polardash.core.stretches import spell_stretch, stretch_link
from polardash.core.study import Study
from polardash.features.timeline import spike_search, volume
from polardash.features.timeline.calendar import camp_bars, camp_columns
from polardash.features.timeline.methods.spikes import FEWEST_CYCLES
from polardash.features.timeline.span import time_span
from polardash.features.timeline.spike_search import Spike, shown_spikes
from polardash.methods.windows import DAY, HOUR, UNITS, calendar_windows

COUNT = Choice("count", "Count", {"posts": "Posts", "accounts": "Active accounts"})
BUSIEST, _LABELLED_SPIKES = 3, 4


@panel(
    "Attention",
    "Bars count posts and reposts, or the accounts that made them. The dotted line is the normal "
    "number of posts, allowing for the time of day and the day of the week. A spike, shaded, "
    "reaches at least twice that, is far beyond the usual ups and downs, and is more than a few "
    "accounts' doing. It may last only a few hours of the bar under its mark. Click a mark or a "
    "bar, or drag across the bars, to filter to that time.",
    wide=True,
)
def attention(study: Study) -> Answer:
    calendar, measure = volume.shown_calendar(study), COUNT.of(study)
    counts = {"posts": volume.posts_by_camp(study), "accounts": volume.accounts_by_camp(study)}
    columns = {name: by_camp.sum(axis=1) for name, by_camp in counts.items()}
    for name, by_camp in counts.items():
        columns |= camp_columns(study, by_camp, f"{name}: ")
    normal = spike_search.normal_posts(study, calendar).round(1)
    columns |= {"normal_posts": normal, "spike": spike_search.holding_spikes(study, calendar)}

    bars = camp_bars(calendar, counts[measure], measure.removesuffix("s"), 340)
    traces = [*bars.traces, _spike_marks(study, columns[measure])]
    if measure == "posts" and not np.isnan(normal).all():
        line = {"color": NEUTRAL, "width": 1.5, "dash": "dot", "shape": "hvh"}
        style = {"type": "scatter", "mode": "lines", "line": line, "hoverinfo": "skip"}
        traces.append({"name": "Normal", "x": calendar.x, "y": normal.tolist(), **style})
    bands = spike_search.spike_bands(study, calendar)
    windows = volume.window_choice(study)
    return Answer(
        calendar.table(columns),
        Chart(traces, bars.layout | {"shapes": bands}, bars.height),
        _finding(study, columns["posts"]),
        volume.volume_note(study),
        (COUNT, windows) if len(windows.options) > 1 else (COUNT,),
        notable=bool(shown_spikes(study)),
    )


def _spike_marks(study: Study, heights: np.ndarray) -> Figure:
    """Above each spike's highest bar. Of the spikes that share a bar, the largest has the mark."""
    calendar, marked = volume.shown_calendar(study), dict[int, Spike]()
    for spike in shown_spikes(study):
        windows = calendar.touching(spike.start, spike.stop)
        marked.setdefault(windows.start + int(heights[windows].argmax()), spike)
    spikes = list(marked.values())
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": [calendar.x[place] for place in marked],
        "y": (heights[list(marked)] + 0.04 * heights.max()).tolist(),
        "text": [
            _label(s, calendar.unit) if n < _LABELLED_SPIKES else "" for n, s in enumerate(spikes)
        ],
        "textposition": "top center",
        "marker": {"symbol": "triangle-down", "size": 9, "color": NEUTRAL},
        "customdata": [stretch_link(study, spike.start, spike.stop) for spike in spikes],
        "showlegend": False,
        "cliponaxis": False,
        **hover([f"{_when(study, spike)}\n{sentence(_height(spike))}" for spike in spikes]),
    }


def _label(spike: Spike, unit: str) -> str:
    """A spike of a few hours is a multiple of their normal, not of its bar's."""
    hours = (spike.stop - spike.start) // HOUR
    brief = not spike.from_nothing and 0 < hours < 24 and UNITS[unit] > HOUR
    return f"{multiple(spike)} for {hours} h" if brief else multiple(spike)


def multiple(spike: Spike) -> str:
    return "" if spike.from_nothing else f"{_times(spike)}×"


def _times(spike: Spike) -> str:
    return f"{spike.rise:.1f}" if spike.rise < 10 else f"{spike.rise:,.0f}"


def _height(spike: Spike) -> str:
    if spike.from_nothing:
        return f"{counted(spike.posts, 'post')} from almost none"
    return f"{_times(spike)} times the normal posts"


def _when(study: Study, spike: Spike) -> str:
    return spell_stretch(study.data, spike.start, spike.stop)


def _peak_day(study: Study, spike: Spike) -> str:
    if spike.stop - spike.start < UNITS["week"]:
        return ""
    days = calendar_windows(spike.start, spike.stop - 1, "day", study.data.facts.timezone).edges
    busiest = np.diff(volume.selected_times(volume.undated(study)).searchsorted(days)).argmax()
    return f", with its peak on {spell_stretch(study.data, *days[busiest : busiest + 2])}"


def _finding(study: Study, posts: np.ndarray) -> str:
    if spikes := shown_spikes(study):
        when, height, dates = _when(study, spikes[0]), _height(spikes[0]), study.scope.dates
        when += _peak_day(study, spikes[0])
        if len(spikes) > 1:
            often = "twice" if len(spikes) == 2 else f"{len(spikes)} times"
            return f"Attention spiked {often}. The largest spike, to {height}, was {when}."
        if spikes[0].start < dates.start or dates.stop < spikes[0].stop:
            return f"These dates hold part of a spike to {height}: {when}."
        return f"Attention spiked once, to {height}: {when}."
    calendar = volume.shown_calendar(study)
    busiest = [calendar.spelled[place] for place in top(posts, BUSIEST) if posts[place]]
    if calendar.windows.within_a_day:
        busiest = busiest[:1]
    which = f"{calendar.unit}s were" if len(busiest) > 1 else f"{calendar.unit} was"
    opening = "Attention shows no spike; the" if spike_search.could_search(study) else "The"
    first, last = time_span(study.data)
    if spike_search.could_search(study) and DAY < last - first < FEWEST_CYCLES * DAY:
        # Too few days to tell a swell of attention from the daytime.
        opening = "Attention has no peak far above its busy hours; the"
    return f"{opening} busiest {which} {listing(busiest)}."
