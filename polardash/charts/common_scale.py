"""Two drawings on one scale of bars and bubbles. The browser matches their axes."""

from dataclasses import replace

import numpy as np

from polardash.charts.drawings import Cell, Drawing, Grid, Network, Rankings
from polardash.charts.plots import Chart, Figure

_SMALLEST_BUBBLE = 4


def on_one_scale(drawings: list[Drawing]) -> list[Drawing]:
    """Each draws its own largest value full size, so all but one shrink."""
    largest = list(map(_largest, drawings))
    if not all(largest) or len({_bar_headings(one) for one in drawings}) > 1:
        return drawings
    return [_shrunk(one, own / max(largest)) for one, own in zip(drawings, largest, strict=True)]


def _bar_headings(drawing: Drawing) -> frozenset[str]:
    """A table may draw accounts in one view and posts in another."""
    if not isinstance(drawing, Grid):
        return frozenset()
    cells = (pair for row in drawing.rows for pair in zip(drawing.headings, row, strict=True))
    return frozenset(heading.text for heading, cell in cells if cell.value)


def _largest(drawing: Drawing) -> float:
    """What a full bar or the largest bubble stands for, or 0 if there is no such scale."""
    if isinstance(drawing, Chart | Network):
        return drawing.largest
    cells = []
    if isinstance(drawing, Rankings):
        cells = [bar for _, rows in drawing.lists for _, bar in rows]
    elif isinstance(drawing, Grid):
        cells = [cell for row in drawing.rows for cell in row]
    return max((cell.value / cell.bar for cell in cells if cell.value and cell.bar), default=0)


def _shrunk(drawing: Drawing, ratio: float) -> Drawing:
    def bar(cell: Cell) -> Cell:
        return replace(cell, bar=cell.bar * ratio) if cell.value and cell.bar else cell

    def diameter(size: float | list[float]) -> np.ndarray:
        return np.maximum(np.multiply(size, ratio**0.5), _SMALLEST_BUBBLE)

    def bubbles(trace: Figure) -> Figure:
        sizes = trace.get("marker", {}).get("size")
        if not isinstance(sizes, list):
            return trace
        return trace | {"marker": trace["marker"] | {"size": diameter(sizes).tolist()}}

    if isinstance(drawing, Rankings):
        return Rankings([(title, [(n, bar(b)) for n, b in rows]) for title, rows in drawing.lists])
    if isinstance(drawing, Grid):
        return replace(drawing, rows=[list(map(bar, row)) for row in drawing.rows])
    if isinstance(drawing, Network):
        nodes = [replace(node, size=float(diameter(node.size))) for node in drawing.nodes]
        return replace(drawing, nodes=nodes)
    if isinstance(drawing, Chart):
        phone = drawing.on_a_phone and replace(
            drawing.on_a_phone, traces=list(map(bubbles, drawing.on_a_phone.traces))
        )
        return replace(drawing, traces=list(map(bubbles, drawing.traces)), on_a_phone=phone)
    return drawing
