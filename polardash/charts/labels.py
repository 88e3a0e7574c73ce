"""Direct labels that do not collide, for scatter plots and networks."""

import unicodedata

import numpy as np

from polardash.charts.plots import MUTED, Figure, plain

_NARROW, _WIDE = frozenset("ijlI.,:;'!|1 ftr"), frozenset("mwMW@%")


def text_width(text: str, size: float) -> float:
    """An estimate, in pixels, for the interface's typeface."""

    def ems(letter: str) -> float:
        if unicodedata.category(letter) in ("Mn", "Cf", "Sk"):  # Marks, joiners and skin tones.
            return 0.0
        if unicodedata.category(letter) == "So":
            return 1.3
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        if letter in _NARROW or letter in _WIDE:
            return 0.34 if letter in _NARROW else 0.9
        return 0.69 if letter.isupper() or letter == "#" else 0.59

    return size * sum(map(ems, text))


def uncrowded(
    labels: list[str], spots: list[tuple[np.ndarray, np.ndarray]], size: float = 11, most: int = 40
) -> dict[int, int]:
    """The labels that fit, each with the first free one of its `spots`: centres, in pixels."""
    half = np.array([text_width(label, size) / 2 + 2 for label in labels])
    kept: dict[int, int] = {}
    taken_x, taken_y = np.full((2, len(labels)), np.inf)
    for index in range(len(labels)):
        for option, (x, y) in enumerate(spots):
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
) -> Figure:
    """Text by the points that have room. `scale` is about how many pixels a unit takes."""
    reach = radius + np.array([text_width(label, 11) / 2 + 4 for label in labels])
    across, up = x * scale[0], y * scale[1]
    spots = {
        "top center": (across, up + radius + 8),
        "bottom center": (across, up - radius - 8),
        "middle right": (across + reach, up),
        "middle left": (across - reach, up),
    }
    kept = uncrowded(labels, [spots[position] for position in positions], most=most)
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


def callouts(
    labels: dict[int, str],
    x: np.ndarray,
    y: np.ndarray,
    radius: np.ndarray,
    ranges: tuple[tuple[float, float], tuple[float, float]],
    size: tuple[float, float],
) -> list[Figure]:
    """Annotations for some of the circles, each clear of all circles and of the other labels.

    A line joins each to its circle's centre. `size` is the plot's width and height in pixels.
    """
    across, up = (
        (values - low) / (high - low) * pixels
        for values, (low, high), pixels in zip((x, y), ranges, size, strict=True)
    )
    angle = np.tile(np.radians([90, 0, 180, 270, 20, 160, 45, 135, 340, 200, 315, 225]), 5)
    gap = np.repeat([2, 16, 34, 56, 80], len(angle) // 5)
    notes, taken = [], np.empty((0, 3))
    for place, label in labels.items():
        half = text_width(label, 11) / 2 + 2
        right = np.cos(angle) * (radius[place] + gap) + np.sign(np.cos(angle).round(9)) * half
        above = np.sin(angle) * (radius[place] + gap + 7)
        left_right, up_down = (across[place] + right)[:, None], (up[place] + above)[:, None]
        to_circles = np.hypot(
            np.maximum(np.abs(left_right - across) - half, 0),
            np.maximum(np.abs(up_down - up) - 6, 0),
        )
        beside = np.abs(left_right - taken[:, 0]) < half + taken[:, 2]
        free = (to_circles >= radius).all(axis=1)
        free &= ~(beside & (np.abs(up_down - taken[:, 1]) < 14)).any(axis=1)
        free &= np.abs(left_right[:, 0] - size[0] / 2) <= size[0] / 2 - half
        free &= np.abs(up_down[:, 0] - size[1] / 2) <= size[1] / 2
        if not free.any():
            continue
        spot = free.argmax()
        taken = np.vstack([taken, [left_right[spot, 0], up_down[spot, 0], half]])
        line = {"arrowhead": 0, "arrowwidth": 0.7, "arrowcolor": MUTED, "borderpad": 0}
        notes.append(
            {"text": plain(label), "x": float(x[place]), "y": float(y[place]), "font": {"size": 11}}
            | {"ax": round(right[spot]), "ay": -round(above[spot]), **line}
        )
    return notes
