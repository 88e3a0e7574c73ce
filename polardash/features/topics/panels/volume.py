"""Each topic over time."""

import numpy as np
import pandas as pd

from polardash.charts.palette import MEASURE
from polardash.charts.plots import Chart, axis, plain
from polardash.charts.wording import counted
from polardash.core.dataset import NO_TIME, rows_of
from polardash.core.dates import spell
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.topics import topic_counts
from polardash.features.topics.stages import text_topics
from polardash.methods.counting import occurrences
from polardash.methods.windows import Windows

_MOST_BARS = 120
_UNITS = (("day", "D", 1), ("week", "W", 7), ("month", "M", 31), ("year", "Y", np.inf))


@panel(
    "Topics over time",
    "Each row counts a topic's posts and reposts per day (or per week or month, in long data "
    "sets). All rows have the same scale. Click a row to filter to its topic.",
    wide=True,
)
def topic_volume(study: Study) -> Answer:
    data, numbers = study.data, topic_counts.shown_topics(study)
    time, topic = study.scope.of_posts(data.posts.time), topic_counts.post_topics(study)
    dated = (time != NO_TIME) & (topic > 0)
    if not dated.any():
        raise Unavailable("These posts have no times. Import them with a time column.")
    rows = rows_of(dated)
    time, topic = time[rows], topic[rows]
    first, last = (data.local(moment).date() for moment in (time[0], time[-1]))
    unit, frequency, _ = next(u for u in _UNITS if (last - first).days / u[2] < _MOST_BARS)
    begins = pd.period_range(first, last, freq=frequency).start_time
    starts = begins.tz_localize(
        data.facts.timezone, ambiguous=np.ones(len(begins), bool), nonexistent="shift_forward"
    )
    period = Windows(unit, np.append(starts.as_unit("s").asi8, time[-1] + 1)).of_sorted(time)
    count = len(study.get(text_topics).names)
    posts = occurrences(period * count + topic, count * len(begins))
    posts = posts.reshape(-1, count).T[numbers]
    table = pd.DataFrame(
        {
            "topic": np.repeat(numbers, len(begins)),
            unit: np.tile(begins.date, len(numbers)),
            "posts": posts.ravel(),
        }
    )

    days, peak = [day.isoformat() for day in begins.date], int(posts.max())
    traces = [
        {
            "type": "bar",
            "name": plain(label),
            "x": days,
            "base": row + 0.45,
            "y": (-0.9 * posts[row] / peak).round(4).tolist(),
            "text": posts[row].tolist(),
            "textposition": "none",
            "marker": {"color": MEASURE},
            "customdata": [study.selection.link(topic=numbers[row])] * len(days),
            "hovertemplate": "%{fullData.name}<br>%{x|%-d %b %Y}: %{text:,} posts<extra></extra>",
        }
        for row, label in enumerate(topic_counts.topic_labels(study, numbers))
    ]
    ticks = {"dtick": 86_400_000} if (last - first).days < 9 else {}
    layout = {
        "barmode": "overlay",
        "bargap": 0.15,
        "showlegend": False,
        "xaxis": axis("", type="date", tickformat="%-d %b" if unit == "day" else "%b %Y", **ticks),
        "yaxis": topic_counts.topic_axis(study, numbers, showgrid=False),
        "margin": {"l": 8, "r": 12, "t": 4, "b": 8},
    }
    row, column = np.unravel_index(posts.argmax(), posts.shape)
    when = f"{'on' if unit == 'day' else f'in the {unit} from'} {spell(begins.date[column])}"
    finding = f"The highest peak is {topic_counts.quoted_name(study, numbers[row])}, {when}."
    basis = f"{counted(len(time), 'post')} · a full row is {counted(peak, 'post')} per {unit}"
    return Answer(table, Chart(traces, layout, max(220, 40 + 36 * len(numbers))), finding, basis)
