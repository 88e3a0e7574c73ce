"""Placing words in a cloud, on the server, so that each is real text that can be clicked."""

from functools import cache

import numpy as np

from polardash.charts.labels import text_width

WIDTH, HEIGHT = 520, 340
_LARGEST = 44


@cache
def _spots() -> np.ndarray:
    """Places to try, from the centre outwards."""
    x, y = np.meshgrid(np.arange(20, WIDTH, 12), np.arange(10, HEIGHT, 6))
    distance = np.hypot(x / WIDTH - 0.5, y / HEIGHT - 0.5).ravel()
    return np.array([x.ravel(), y.ravel()], np.int16)[:, np.argsort(distance, kind="stable")]


def place(
    words: list[str], weights: np.ndarray, smallest: float = 12
) -> list[tuple[int, float, float, float, float]]:
    """(index, x, y, font size, width) for each word that finds room. The heaviest come first."""
    x, y = _spots()
    root = np.sqrt(weights)
    scale = (root - root.min()) / np.ptp(root) if np.ptp(root) else np.full(len(root), 0.4)
    taken = np.zeros((4, len(words), 1), np.int16)
    placed: list[tuple[int, float, float, float, float]] = []
    for index, word in enumerate(words):
        size = min(
            smallest + (_LARGEST - smallest) * scale[index], 0.8 * WIDTH / text_width(word, 1)
        )
        width = text_width(word, size)
        across, down = int(width * 0.52 + 4), int(size * 0.56 + 1)
        left, right, top, bottom = taken[:, : len(placed)]
        hit = (x > left - across) & (x < right + across) & (y > top - down) & (y < bottom + down)
        inside = (x >= across) & (x <= WIDTH - across) & (y >= down) & (y <= HEIGHT - down)
        free = inside & ~hit.any(axis=0)
        if free.any():
            at_x, at_y = int(x[free.argmax()]), int(y[free.argmax()])
            taken[:, len(placed), 0] = at_x - across, at_x + across, at_y - down, at_y + down
            placed.append((index, at_x, at_y, round(float(size), 1), round(float(width), 1)))
            still_open = (np.abs(x - at_x) > across + 8) | (np.abs(y - at_y) > down + 6)
            x, y = x[still_open], y[still_open]
    return placed
