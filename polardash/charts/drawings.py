"""The forms that an answer takes. Each can also stand in a notebook as a Plotly figure."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from polardash.charts.labels import under_circles
from polardash.charts.palette import COLORS
from polardash.charts.plots import Chart, Figure, axis, guide, hover, plain
from polardash.charts.text_table import text_table


@dataclass(frozen=True)
class Cell:
    """`tone` puts a side's dot before the text. `bar` and `shade` run from 0 to 1.

    `value` is what the bar stands for, where it is drawn against the largest of its kind.
    """

    text: str
    link: str = ""
    tone: str = ""
    note: str = ""
    bar: float | None = None
    bar_tone: str = "measure"
    shade: float = 0
    value: float = 0


@dataclass(frozen=True)
class Heading:
    text: str
    numeric: bool = False
    link: str = ""
    sorted: str = ""
    help: str = ""
    minor: bool = False


@dataclass(frozen=True)
class Pager:
    text: str
    previous: str
    next: str


@dataclass(frozen=True)
class Grid:
    """Long cells are cut short, unless it `wraps`."""

    headings: list[Heading]
    rows: list[list[Cell]]
    pager: Pager | None = None
    wraps: bool = False

    def figure(self) -> Figure:
        return text_table(
            [heading.text for heading in self.headings],
            [[c.text for c in row] for row in self.rows],
        )


@dataclass(frozen=True)
class Rankings:
    """Short ranked lists side by side: a title with its tone, then (name, value) pairs."""

    lists: list[tuple[Cell, list[tuple[Cell, Cell]]]]

    def figure(self) -> Figure:
        # By place and not by name, since one name can be in several lists.
        starts = np.cumsum([0, *(len(rows) + 0.5 for _, rows in self.lists)])
        places = [
            (start + np.arange(len(rows))).tolist()
            for start, (_, rows) in zip(starts, self.lists, strict=False)
        ]
        traces = [
            {
                "type": "bar",
                "orientation": "h",
                "name": plain(title.text),
                "width": 0.8,
                "y": y,
                "x": [value.bar for _, value in rows],
                "text": [value.text for _, value in rows],
                "textposition": "outside",
                "cliponaxis": False,
                "marker": {"color": COLORS[title.tone or "measure"]},
            }
            for (title, rows), y in zip(self.lists, places, strict=True)
        ]
        names = [plain(name.text) for _, rows in self.lists for name, _ in rows]
        ticks: Figure = {"tickvals": [place for y in places for place in y], "ticktext": names}
        layout = {
            "xaxis": axis(visible=False, range=[0, 1.1]),
            "yaxis": axis(autorange="reversed", showgrid=False, **ticks),
        }
        rows = sum(len(rows) for _, rows in self.lists)
        return Chart(traces, layout | {"barmode": "overlay"}, 120 + 22 * rows).figure()


@dataclass(frozen=True)
class Tile:
    value: str
    label: str
    note: str = ""
    link: str = ""
    tone: str = ""


@dataclass(frozen=True)
class Tiles:
    tiles: list[Tile]

    def figure(self) -> Figure:
        return text_table(["", "", ""], [[t.label, t.value, t.note] for t in self.tiles])


@dataclass(frozen=True)
class Gauge:
    """A verdict in a word, its number with an interval on a scale of 0 to 1, and why.

    `marks` label places on the scale. Without a `value` (NaN) there is no scale. It is shaded
    from `threshold`.
    """

    word: str
    measure: Tile
    value: float
    low: float
    high: float
    marks: dict[float, str]
    paragraphs: list[str]
    threshold: float = 0.5

    def figure(self) -> Figure:
        interval = {
            "type": "data",
            "array": [self.high - self.value],
            "arrayminus": [self.value - self.low],
        }
        trace = {
            "type": "scatter",
            "mode": "markers+text",
            "x": [self.value],
            "y": [0],
            "error_x": interval,
            "text": [f"{self.word}: {self.measure.value}"],
            "textposition": "top center",
            "marker": {"size": 14, "color": COLORS["measure"]},
        }
        layout = {
            "xaxis": axis(self.measure.label, range=[-0.15, 1.15], showgrid=False),
            "yaxis": axis(visible=False),
            "shapes": [guide(at, label=label) for at, label in self.marks.items()],
        }
        return Chart([trace], layout, 180).figure()


@dataclass(frozen=True)
class Post:
    """`parts` alternate between plain and highlighted text. `depth` is its place in a thread."""

    author: Cell
    when: str
    parts: list[str]
    reach: str
    depth: int = 0


@dataclass(frozen=True)
class PostList:
    """With `abreast`, each row has that many posts, to be compared. `threaded` ones go down."""

    posts: list[Post]
    pager: Pager | None = None
    abreast: int = 0
    threaded: bool = False

    def figure(self) -> Figure:
        rows = [[p.author.text, p.when, "".join(p.parts), p.reach] for p in self.posts]
        return text_table(["Author", "Time", "Text", "Reach"], rows)


@dataclass(frozen=True)
class Mark:
    """Something placed on a canvas, with y growing downwards: a word, or a network's node."""

    label: str
    x: float
    y: float
    size: float
    tone: str
    link: str
    note: str
    width: float = 0


@dataclass(frozen=True)
class Clouds:
    """Word clouds of one size, each with its title. A word's `size` is its font size."""

    clouds: list[tuple[Cell, list[Mark]]]
    width: int
    height: int

    def figure(self) -> Figure:
        traces = [
            {
                "type": "scatter",
                "mode": "text",
                "name": plain(title.text),
                "x": [word.x + place * self.width for word in words],
                "y": [word.y for word in words],
                "text": [plain(word.label) for word in words],
                "textfont": {
                    "size": [w.size for w in words],
                    "color": [COLORS[w.tone] for w in words],
                },
                **hover([word.note for word in words]),
            }
            for place, (title, words) in enumerate(self.clouds)
        ]
        width = self.width * len(traces)
        titles = [
            {
                "text": f"<b>{plain(title.text)}</b>",
                "x": (place + 0.5) * self.width,
                "y": 0,
                "yanchor": "bottom",
                "showarrow": False,
                "font": {"color": COLORS[title.tone]},
            }
            for place, (title, _) in enumerate(self.clouds)
        ]
        return _canvas(
            traces,
            width,
            self.height,
            width=max(width, 2 * self.width),
            annotations=titles,
            showlegend=False,
        )


@dataclass(frozen=True)
class Network:
    """`edges` are (from, to, weight between 0 and 1). `trail` leads back up from a drill-down."""

    nodes: list[Mark]
    edges: list[tuple[int, int, float]]
    directed: bool
    legend: list[Cell]
    width: int
    height: int
    trail: list[Cell] = field(default_factory=list)
    # What the largest node's area stands for.
    largest: float = 0

    def fitted(self, width: int, height: int, font: float) -> "Network":
        """On another canvas, turned if that is upright, with the labels that still have room."""
        place = np.array([(node.x, node.y) for node in self.nodes])
        canvas = np.array([self.width, self.height])
        if height > width:
            place, canvas = place[:, ::-1], canvas[::-1]
        scale = np.array([width, height]) / canvas
        x, y = (place * scale).T
        size = np.array([node.size for node in self.nodes]) * scale.min()
        labels = under_circles([node.label for node in self.nodes], x, y, size / 2, font, width)
        nodes = [
            replace(node, label=labels[n], x=x[n], y=y[n], size=size[n])
            for n, node in enumerate(self.nodes)
        ]
        return replace(self, nodes=nodes, width=width, height=height)

    def figure(self) -> Figure:
        # A trace has one line style, so ties are drawn in a few grades of strength.
        grades: dict[tuple[float, str], list[Mark | None]] = defaultdict(list)
        for a, b, strength in self.edges:
            grades[round(strength * 6) / 6, self.nodes[a].tone] += (
                self.nodes[a],
                self.nodes[b],
                None,
            )
        lines = [
            {
                "type": "scatter",
                "mode": "lines",
                "x": [node and node.x for node in ends],
                "y": [node and node.y for node in ends],
                "line": {"color": COLORS[tone], "width": 0.6 + 5 * strength},
                "opacity": 0.14 + 0.3 * strength,
                "hoverinfo": "skip",
            }
            for (strength, tone), ends in sorted(grades.items())
        ]
        dots = {
            "type": "scatter",
            "mode": "markers+text",
            "x": [node.x for node in self.nodes],
            "y": [node.y for node in self.nodes],
            "text": [plain(node.label) for node in self.nodes],
            "textposition": "bottom center",
            "textfont": {"size": 12, "shadow": "auto"},
            "cliponaxis": False,
            "marker": {
                "opacity": 1,
                "size": [node.size for node in self.nodes],
                "color": [COLORS[node.tone] for node in self.nodes],
            },
            **hover([node.note for node in self.nodes]),
        }
        key = [
            {
                "type": "scatter",
                "mode": "markers",
                "name": entry.text,
                "x": [None],
                "marker": {"color": COLORS[entry.tone], "size": 10},
            }
            for entry in self.legend
        ]
        unlisted = [trace | {"showlegend": False} for trace in (*lines, dots)]
        return _canvas([*unlisted, *key], self.width, self.height, showlegend=True)


Drawing = Chart | Grid | Rankings | Tiles | Gauge | PostList | Clouds | Network


def _canvas(traces: list[Figure], across: float, down: int, **layout: Any) -> Figure:
    hidden = {
        "xaxis": axis(visible=False, range=[0, across]),
        "yaxis": axis(visible=False, range=[down, 0]),
    }
    return Chart(traces, hidden | layout, down + 40).figure()
