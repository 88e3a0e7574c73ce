"""Direct labels that do not collide, for scatter plots and networks."""

import unicodedata

import numpy as np

from polardash.charts.plots import Figure, plain

_NARROW, _WIDE = frozenset("ijlI.,:;'!|1 ftr"), frozenset("mwMW@%")


def text_width(text: str, size: float) -> float:
    """An estimate, in pixels, for the interface's typeface."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        if letter in _NARROW or letter in _WIDE:
            return 0.34 if letter in _NARROW else 0.9
        return 0.69 if letter.isupper() or letter == "#" else 0.59

    return size * sum(map(ems, text))


def uncrowded(
    labels: list[str],
    spots: list[tuple[np.ndarray, np.ndarray]],
    size: float = 11,
    most: int = 40,
    edges: tuple[float, float] = (-np.inf, np.inf),
) -> dict[int, int]:
    """The labels that fit, each with the first free one of its `spots`: centres, in pixels."""
    half = np.array([text_width(label, size) / 2 + 2 for label in labels])
    kept: dict[int, int] = {}
    taken_x, taken_y = np.full((2, len(labels)), np.inf)
    for index in range(len(labels)):
        for option, (x, y) in enumerate(spots):
            if x[index] - half[index] < edges[0] or x[index] + half[index] > edges[1]:
                continue
            beside = np.abs(taken_x - x[index]) < half + half[index]
            if not (beside & (np.abs(taken_y - y[index]) < size * 1.25)).any():
                kept[index], taken_x[index], taken_y[index] = option, x[index], y[index]
                break
        if len(kept) == most:
            break
    return kept


def under_circles(
    labels: list[str], x: np.ndarray, y: np.ndarray, radius: np.ndarray, size: float, width: float
) -> list[str]:
    """The labels, less those that would meet another, a larger circle or the canvas's edge."""
    half, down = np.array([text_width(label, size) / 2 for label in labels]), y + radius + 8
    gap_across = np.maximum(np.abs(x[:, None] - x) - half[:, None], 0)
    gap_down = np.maximum(np.abs(down[:, None] - y) - size / 4, 0)
    covered = ((np.hypot(gap_across, gap_down) < radius) & (radius > radius[:, None])).any(axis=1)
    free = np.flatnonzero((half > 0) & (half < np.minimum(x, width - x)) & ~covered)
    kept = free[list(uncrowded([labels[n] for n in free], [(x[free], down[free])], size))]
    return [label if n in kept else "" for n, label in enumerate(labels)]


def label_trace(
    labels: list[str],
    x: np.ndarray,
    y: np.ndarray,
    scale: tuple[float, float],
    radius: np.ndarray | float = 3,
    positions: tuple[str, ...] = ("top center", "bottom center"),
    most: int = 30,
    within: tuple[float, float] = (-np.inf, np.inf),
) -> Figure:
    """Text by the points that have room, and `within` a range of x.

    `scale` is about how many pixels a unit takes.
    """
    reach = radius + np.array([text_width(label, 11) / 2 + 4 for label in labels])
    across, up = x * scale[0], y * scale[1]
    spots = {
        "top center": (across, up + radius + 8),
        "bottom center": (across, up - radius - 8),
        "middle right": (across + reach, up),
        "middle left": (across - reach, up),
    }
    edges = within[0] * scale[0], within[1] * scale[0]
    kept = uncrowded(labels, [spots[position] for position in positions], 11, most, edges)
    return {
        "type": "scatter",
        "mode": "markers+text",
        "x": x[list(kept)].tolist(),
        "y": y[list(kept)].tolist(),
        "text": [plain(labels[index]) for index in kept],
        "textposition": [positions[option] for option in kept.values()],
        "textfont": {"size": 11, "shadow": "auto"},
        # Plotly sets text off from its marker, so an unseen one has the size of the real one.
        "marker": {
            "size": np.broadcast_to(1.6 * radius, len(x))[list(kept)].tolist(),
            "opacity": 0,
        },
        "hoverinfo": "skip",
        "showlegend": False,
        "cliponaxis": False,
    }
