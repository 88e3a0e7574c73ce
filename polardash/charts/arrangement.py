"""Where to draw the hundred or so nodes of a close-up network."""

import networkx as nx
import numpy as np

WIDTH, HEIGHT = 1000, 600


def arrange(weights: np.ndarray, radius: np.ndarray, side: np.ndarray) -> np.ndarray:
    """Canvas positions: a spring layout, turned so that the sides lie left and right."""
    count = len(radius)
    if count == 1:
        return np.array([[WIDTH / 2, HEIGHT / 2]])
    both = weights + weights.T
    scale = np.sqrt(np.maximum(both.sum(axis=1), 1e-12))
    pull = np.sqrt(both / np.outer(scale, scale))
    # A faint pull to the first node keeps unconnected ones from drifting off.
    pull[0] += 0.08
    random = np.random.default_rng(0)
    start = random.normal(size=(count, 2)) * 0.3 + np.c_[side, np.zeros(count)]
    graph = nx.from_numpy_array(np.triu(pull, 1))
    placed = nx.spring_layout(graph, 1.1 / np.sqrt(count), dict(enumerate(start)), method="force")
    layout = np.array(list(placed.values()))
    at = layout - np.average(layout, axis=0, weights=radius**2)
    # Springs crowd the centre and fling the loosely tied far out. This evens the two out.
    distance = np.hypot(*at.T) + 1e-9
    even = np.sqrt((np.argsort(np.argsort(distance)) + 1) / count)
    at *= ((0.7 * even + 0.3 * distance / distance.max()) / distance)[:, None]
    toward = (side - side.mean()) @ at if np.ptp(side) else np.linalg.svd(at)[2][0]
    cos, sin = toward / (np.hypot(*toward) or 1)
    at = at @ np.array([[cos, -sin], [sin, cos]])
    margin, canvas = np.array([70, 45]), np.array([WIDTH, HEIGHT])
    at = margin + (at - at.min(axis=0)) / np.maximum(np.ptp(at, axis=0), 1e-9) * (
        canvas - 2 * margin
    )
    room = radius[:, None] + radius + (34 if count <= 50 else 10)
    for _ in range(25):
        across, down = (coordinate[:, None] - coordinate for coordinate in at.T)
        distance = np.hypot(across, down) + 1e-6
        push = 0.5 * np.maximum(room - distance, 0) / distance
        at = np.clip(
            at + np.c_[(across * push).sum(axis=1), (down * push).sum(axis=1)],
            margin,
            canvas - margin,
        )
    return at.round(1)
