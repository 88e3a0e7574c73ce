"""A table as a Plotly figure, tall enough for all its rows: an image cannot scroll."""

import textwrap

from polardash.charts.labels import text_width
from polardash.charts.plots import RULE, Chart, Figure, plain

WIDTH = 1000
_FONT, _LINE, _PADDING, _WIDEST_COLUMN = 12, 16, 20, 420


def text_table(headings: list[str], rows: list[list[str]]) -> Figure:
    """Plotly would wrap cells by itself, and then need more height than was foreseen."""
    columns = list(zip(headings, *rows, strict=True))
    widths = [min(max(text_width(cell, _FONT) for cell in one), _WIDEST_COLUMN) for one in columns]
    lines = [
        [_lines(cell, width) for cell in column]
        for column, width in zip(columns, widths, strict=True)
    ]
    cells = [["<br>".join(map(plain, cell)) for cell in column] for column in lines]
    heights = [_PADDING + _LINE * max(map(len, row)) for row in zip(*lines, strict=True)]
    trace = {
        "type": "table",
        "columnwidth": [width + _PADDING for width in widths],
        "header": {"values": [one[0] for one in cells], "align": "left", "fill": {"color": RULE}},
        "cells": {
            "values": [one[1:] for one in cells],
            "align": "left",
            "height": 28,
            "fill": {"color": "#fff"},
        },
    }
    width = max(WIDTH, round(sum(widths)) + _PADDING * (len(widths) + 1))
    return Chart([trace], {"width": width}, 50 + sum(heights)).figure()


def _lines(text: str, width: float) -> list[str]:
    needed = text_width(text, _FONT)
    letters = len(text) if needed <= width else int(0.9 * len(text) * width / needed)
    return textwrap.wrap(text, max(letters, 1)) or [""]
