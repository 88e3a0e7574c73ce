"""Raymond's topic centrality, and his bridging and bonding quadrants."""

import numpy as np
import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell
from polardash.charts.labels import label_trace
from polardash.charts.palette import MEASURE, NEUTRAL, translucent
from polardash.charts.plots import Chart, Figure, axis, guide, hover, multiples, plain
from polardash.charts.wording import counted, decimal, signed
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, Choice, panel
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.topics import topic_counts
from polardash.features.topics.engagement_stages import leader_engagement
from polardash.features.topics.methods.engagement_centrality import topic_z
from polardash.features.topics.stages import text_topics

AGGREGATE = Choice("aggregate", "Per topic", {"z": "z-score", "mean": "Mean", "sum": "Sum"})
_QUADRANTS = (
    "Raymond calls a topic bridging if it is central in the whole graph but not among a leader's "
    "own reposters, and bonding if the reverse. Both axes are z-scores. The whole graph's "
    "centrality often belongs to one leader, so where this differs from the direct measure under "
    "Bridging and bonding topics, trust that one."
)


def _aggregates(study: Study, how: str) -> tuple[np.ndarray, list[str], np.ndarray]:
    """The leaders' topics, the leaders' names, and a row of values for the total and per leader."""
    found, count = study.get(leader_engagement), len(study.get(text_topics).names)
    numbers = np.unique(found.topic[found.topic > 0]).astype(int)
    if not len(numbers):
        raise Unavailable("None of the leaders' messages fits a topic.")

    def per_topic(values: np.ndarray, topic: np.ndarray) -> np.ndarray:
        if how == "z":
            return topic_z(values, topic, count)
        messages = np.bincount(topic, minlength=count)
        divisor = np.where(messages > 0, messages if how == "mean" else 1, np.nan)
        return np.bincount(topic, values, count) / divisor

    parts = [found.leader == place for place in range(len(found.leaders))]
    rows = [
        per_topic(found.total, found.topic),
        *(per_topic(found.own[p], found.topic[p]) for p in parts),
    ]
    return numbers, study.data.names(found.leaders), np.array(rows)[:, numbers]


@panel(
    "Topic centrality",
    "The eigenvector centrality of a topic's messages in the whole engagement graph (Total), and "
    "in each leader's own part of it. A z-score is the topic's mean less the mean of all messages, "
    "in standard deviations. A dash means that the leader never used the topic. The last row tests "
    "whether the topics differ at all; messages share reposters, so read its p as a rough guide.",
    wide=True,
    obeys_filter=False,
)
def topic_centrality(study: Study) -> Answer:
    how, found = AGGREGATE.of(study), study.get(leader_engagement)
    numbers, names, values = _aggregates(study, how)
    labels, keys = ["Total", *names], ["total", *(f"@{name}" for name in names)]
    table = pd.DataFrame({"topic": numbers} | dict(zip(keys, values, strict=True)))
    show = signed if how == "z" else lambda value: decimal(value, 3)
    columns = [text_column("topic", "Topic", lambda number: topic_counts.topic_cell(study, number))]
    drawing = grid(
        table, columns + [Column(k, label, show) for k, label in zip(keys, labels, strict=True)]
    )
    tests = [Cell(_p(p), note=f"H = {decimal(h, 1)}, df = {df}") for h, df, p in found.tests]
    drawing.rows.append([Cell("Kruskal–Wallis p"), *tests])
    h, df, p = found.tests[0]
    verdict = "differ" if p < 0.05 else "do not clearly differ"
    finding = (
        f"Topics {verdict} in total centrality (H = {decimal(h, 1)}, df = {df}, p "
        f"{'' if p < 0.001 else '= '}{_p(p)})."
    )
    if np.isnan(p):
        finding = "These messages are too few, or too alike, to test whether topics differ."
    for key, (h, _, p) in zip(keys, found.tests, strict=True):
        table[f"{key} H"], table[f"{key} p"] = h, p
    return Answer(table, drawing, finding, counted(len(found.text), "message"), (AGGREGATE,))


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else decimal(value, 3)


@panel(
    "Centrality quadrants",
    f"Each topic's own-audience centrality is averaged over the leaders who used it. {_QUADRANTS}",
    obeys_filter=False,
)
def topic_quadrants(study: Study) -> Answer:
    numbers, names, z = _aggregates(study, "z")
    table = _placed(numbers, z[0], pd.DataFrame(z[1:]).mean().to_numpy())
    parts = []
    for kind in ("bridging", "bonding"):
        if len(rows := table[table.quadrant == kind]):
            number = rows.topic[(rows.total - rows.own).abs().idxmax()]
            parts.append(
                f"{topic_counts.quoted_name(study, number)} lies furthest into the {kind} quadrant"
            )
    finding = (
        f"Among the leaders' audiences, "
        f"{wording.listing(parts) or 'no topic falls in a shaded quadrant'}."
    )
    labels = topic_counts.short_labels(study, table.topic.to_numpy(), 14)
    height = max(380, 110 + topic_counts.ROW_HEIGHT * min(len(numbers), 16))
    chart = _quadrants(study, table, labels, height)
    return Answer(
        table,
        chart,
        finding,
        f"mean of {counted(len(names), 'leader')} · untested, so the direct measure decides "
        f"what bridges",
    )


@panel(
    "Centrality quadrants per leader",
    f"Dots are numbered by topic, and a topic that a leader never used is left out. {_QUADRANTS}",
    wide=True,
    obeys_filter=False,
)
def leader_quadrants(study: Study) -> Answer:
    numbers, names, z = _aggregates(study, "z")
    own = {name: row for name, row in zip(names, z[1:], strict=True) if not np.isnan(row).all()}
    if not own:
        raise Unavailable("No leader's messages differ in centrality.")
    tables = {name: _placed(numbers, z[0], row) for name, row in own.items()}
    plots = [_quadrants(study, rows, list(map(str, rows.topic)), 200) for rows in tables.values()]
    chart = multiples([f"<b>{plain(name)}</b>" for name in tables], plots, 260)
    table = pd.concat(tables, names=["account"]).reset_index(level=0).reset_index(drop=True)
    return Answer(table, chart, "", counted(len(tables), "leader"))


def _placed(numbers: np.ndarray, total: np.ndarray, own: np.ndarray) -> pd.DataFrame:
    kinds = [(total > 0) & (own < 0), (total < 0) & (own > 0), (total > 0) & (own > 0)]
    quadrant = np.select(kinds, ["bridging", "bonding", "central to both"], "central to neither")
    table = pd.DataFrame(
        {"topic": numbers, "total": total, "own": own, "quadrant": quadrant}
    ).dropna()
    if table.empty:
        raise Unavailable("The leaders' messages do not differ in centrality.")
    return table


def _quadrants(study: Study, table: pd.DataFrame, labels: list[str], height: int) -> Chart:
    x, y, numbers = table.own.to_numpy(), table.total.to_numpy(), table.topic.to_numpy()
    across, up = (1.3 * float(np.abs(values).max()) or 1 for values in (x, y))
    notes = [
        f"{label}\nTotal {signed(total)}, own audience {signed(own)}"
        for label, total, own in zip(topic_counts.topic_labels(study, numbers), y, x, strict=True)
    ]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": x.tolist(),
        "y": y.tolist(),
        "marker": {"color": MEASURE, "size": 9},
        "customdata": [topic_counts.topic_link(study, number) for number in numbers],
        **hover(notes),
    }
    names = label_trace(labels, x, y, (220 / across, (height - 70) / 2 / up), 5)
    shapes: list[Figure] = [guide(0), guide(0, "y")]
    for sign, text, corner in ((-1, "Bridging", "top left"), (1, "Bonding", "bottom right")):
        shapes.append(
            {"type": "rect", "x0": 0, "x1": sign * across, "y0": 0, "y1": -sign * up}
            | {"fillcolor": translucent(NEUTRAL, 0.13), "line": {"width": 0}, "layer": "below"}
            | {"label": {"text": text, "textposition": corner, "font": {"size": 11, "weight": 600}}}
        )
    layout = {
        "xaxis": axis("Among own reposters (z)", range=[-across, across], showgrid=False),
        "yaxis": axis("In the whole graph (z)", range=[-up, up], showgrid=False),
        "shapes": shapes,
        "showlegend": False,
    }
    return Chart([dots, names], layout, height)
