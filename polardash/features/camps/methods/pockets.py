"""Circles that would pass for a camp, and are none: rings, and the fan clubs of a few accounts.

Each function gives a mask over a core's nodes. `circle` is −1 where it is not known.
"""

from collections.abc import Iterator

import numpy as np

from polardash.features.camps.methods.core import Web
from polardash.methods.graph import edge_ends

FEWEST_IN_POCKET = 10
# In a ring, this share of all pairs is tied. It is a minority, and far denser than the rest.
RING_DENSITY, LARGEST_RING = 0.2, 0.4
TIMES_AS_DENSE, TIMES_THE_DEGREE = 10, 2.5
# A fan club keeps to itself. Without its few idols, it has under one tie for two accounts.
IDOLS, CLUB_KEEPS, LARGEST_CLUB = 3, 0.9, 0.15


def in_rings(web: Web, circle: np.ndarray) -> np.ndarray:
    """Near-cliques amid a sparse network."""
    degree, inner = _degrees(web, circle)
    found = np.zeros(web.size, bool)
    for members in _circles(circle, LARGEST_RING, inner > RING_DENSITY * FEWEST_IN_POCKET):
        size, within = members.sum(), inner[members].mean()
        density = within / (size - 1)
        if density >= RING_DENSITY:
            # Held near the median, so that one ring cannot hide another.
            usual = min(degree[~members].mean(), 2 * np.median(degree[~members]))
            denser = density >= TIMES_AS_DENSE * usual / (web.size - size)
            found[members] = denser and within >= TIMES_THE_DEGREE * usual
    return found


def in_fan_clubs(web: Web, circle: np.ndarray, smallest: float) -> np.ndarray:
    """Closed circles, of the `smallest` share or more, that two or three accounts hold together."""
    degree, inner = _degrees(web, circle)
    found = np.zeros(web.size, bool)
    for members in _circles(circle, LARGEST_CLUB, inner > 0):
        closed = inner[members].sum() >= CLUB_KEEPS * degree[members].sum()
        if closed and members.mean() >= smallest:
            fans = np.flatnonzero(members)[np.argsort(inner[members], kind="stable")[:-IDOLS]]
            found[members] = web.ties[fans][:, fans].nnz < len(fans)
    return found


def _degrees(web: Web, circle: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's ties, and those within its circle."""
    source, target = edge_ends(web.ties)
    inside = source[circle[source] == circle[target]]
    return np.diff(web.ties.indptr), np.bincount(inside, minlength=web.size)


def _circles(circle: np.ndarray, largest: float, promising: np.ndarray) -> Iterator[np.ndarray]:
    """A mask for each circle with enough `promising` nodes, and at most the `largest` share."""
    size, enough = np.bincount(circle + 1), np.bincount(circle + 1, promising) >= FEWEST_IN_POCKET
    for number in np.flatnonzero((enough & (size <= largest * len(circle)))[1:]):
        yield circle == number
