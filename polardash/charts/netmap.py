"""A whole network as a picture, with its leading accounts as points that can be clicked.

The server draws the picture, so the chart is as light for a million accounts as for a hundred.
"""

import base64
import io
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import sparse

from polardash.charts.labels import label_trace
from polardash.charts.plots import Chart, Figure, axis, click_targets, plain
from polardash.methods.graph import edge_ends

# Picture pixels per pixel of the chart's height.
_SHARPNESS = 1.7
_SHADES = 16
_EDGE_SAMPLES = 400_000
# Beyond this many nodes, their dots cover the lines.
_MOST_NODES_WITH_EDGES = 50_000


@dataclass(frozen=True)
class Landmarks:
    """The nodes drawn as points, the most important first. `weight` sets their size."""

    nodes: np.ndarray
    weight: np.ndarray
    names: list[str]
    notes: list[str]
    links: list[str]


def network_map(
    position: np.ndarray,
    group: np.ndarray,
    legend: list[tuple[str, str]],
    landmarks: Landmarks,
    ties: sparse.csr_array,
    height: int = 560,
    labels: int = 12,
) -> Chart:
    """`legend` lists up to 15 (name, #rrggbb). `group` is a node's place in it; −1 hides it."""
    low, high = np.array([(along.min(), along.max()) for along in position.T]).T
    margin = 0.02 * max((high - low).max(), 1e-6)
    low, span = low - margin, high - low + 2 * margin
    pixel = [
        ((along - start) / span.max() * (_SHARPNESS * height)).astype(np.int32)
        for along, start in zip(position.T, low, strict=True)
    ]
    size = (span / span.max() * (_SHARPNESS * height)).astype(int) + 1
    picture = {
        "source": _picture(
            np.column_stack(pixel), size, group, [color for _, color in legend], ties
        ),
        "xref": "x",
        "x": float(low[0]),
        "sizex": float(span[0]),
        "yref": "y",
        "y": float(low[1] + span[1]),
        "sizey": float(span[1]),
        "sizing": "stretch",
        "layer": "below",
    }
    x, y = position[landmarks.nodes].astype(float).round(4).T
    radius = 2.5 + height / 60 * np.sqrt(landmarks.weight / max(landmarks.weight.max(initial=0), 1))
    traces: list[Figure] = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": plain(name),
            "x": [None],
            "marker": {"color": color, "size": 10},
        }
        for place, (name, color) in enumerate(legend)
        if (group == place).any()
    ]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": x.tolist(),
        "y": y.tolist(),
        "marker": {
            "size": (2 * radius).round(1).tolist(),
            "color": [legend[place][1] for place in group[landmarks.nodes]],
            "opacity": 1,
            "line": {"color": "#fff", "width": 1},
        },
        "showlegend": False,
        "hoverinfo": "skip",
    }
    scale = min(height / span[1], 1.7 * height / span[0]) * 0.65
    traces += [
        points,
        label_trace(landmarks.names, x, y, (scale, scale), radius, most=labels),
        click_targets(x, y, (scale, scale), landmarks.links, landmarks.notes),
    ]
    layout = {
        "images": [picture],
        "xaxis": axis(
            visible=False, range=[float(low[0]), float(low[0] + span[0])], constrain="domain"
        ),
        "yaxis": axis(
            visible=False,
            range=[float(low[1]), float(low[1] + span[1])],
            scaleanchor="x",
            constrain="domain",
        ),
        "showlegend": True,
        "legend": {
            "orientation": "h",
            "x": 0,
            "y": 1,
            "yanchor": "bottom",
            "itemclick": False,
            "itemdoubleclick": False,
        },
    }
    return Chart(traces, layout, height)


def _picture(
    pixel: np.ndarray,
    size: np.ndarray,
    group: np.ndarray,
    colors: list[str],
    ties: sparse.csr_array,
) -> str:
    """A PNG as a data URL. A pixel takes the colour drawn last, and darkens with each stroke."""
    width, height = size
    ink, owner = np.zeros(width * height, np.float32), np.zeros(width * height, np.uint8)

    def stamp(x: np.ndarray, y: np.ndarray, groups: np.ndarray, strength: float) -> None:
        place = y.clip(0, height - 1) * width + x.clip(0, width - 1)
        owner[place] = groups
        np.add.at(ink, place, np.float32(strength))

    if len(group) <= _MOST_NODES_WITH_EDGES:
        edges = edge_ends(ties)
        source, target = (end[(group[edges[0]] >= 0) & (group[edges[1]] >= 0)] for end in edges)
        x, y, drawn = _along(pixel[source], pixel[target])
        stamp(x, y, group[source][drawn], np.clip(40 / np.sqrt(len(x) + 1), 0.04, 0.3))
    shown = np.flatnonzero(group >= 0)
    radius = float(np.clip(0.22 * size.max() / np.sqrt(len(group)), 0.5, 6))
    reach = range(-int(radius), int(radius) + 1)
    (x, y), colored = pixel.take(shown, axis=0).T, group[shown]
    for across, up in ((a, b) for a in reach for b in reach if np.hypot(a, b) <= radius):
        stamp(x + across, y + up, colored, 0.6)

    shade = np.ceil((_SHADES - 1) * ink / (0.6 + ink)).astype(np.uint8)
    image = Image.fromarray((owner * _SHADES + shade).reshape(height, width)[::-1])
    image.putpalette(b"".join(bytes.fromhex(color[1:]) * _SHADES for color in colors))
    opacity = bytes(round(255 * (level / (_SHADES - 1)) ** 1.15) for level in range(_SHADES))
    content = io.BytesIO()
    image.save(content, "PNG", transparency=opacity * len(colors), compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"


def _along(start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pixels of as many evenly chosen lines as the budget allows, and each pixel's line."""
    length = np.abs(end - start).max(axis=1, initial=0) + 1
    lines = np.arange(0, len(length), 1 + length.sum() // _EDGE_SAMPLES)
    length = length[lines]
    line = np.repeat(lines, length)
    step = np.arange(len(line), dtype=np.float32) - np.repeat(np.cumsum(length) - length, length)
    part = (step / np.repeat(length, length)).astype(np.float32)
    x, y = (
        np.repeat(start[lines, n], length)
        + (np.repeat((end - start)[lines, n], length) * part).astype(np.int32)
        for n in (0, 1)
    )
    return x, y, line
