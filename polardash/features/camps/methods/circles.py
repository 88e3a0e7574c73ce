"""Circles, the small communities of a network, and how they ally."""

import numpy as np
from scipy import sparse

from polardash.features.camps.methods.voting import between_groups

MOST_ALLIED = 200
MOST_OF_A_CAMP = 2 / 3


def alliances(ties: sparse.csr_array, circle: np.ndarray, smallest: float) -> dict[int, np.ndarray]:
    """Join the two groups with most ties for their size, again and again.

    Gives, by their number, the last groups that each held the `smallest` share of the nodes.
    Nodes in smaller ones are −1.
    """
    count = min(int(circle.max()) + 1, MOST_ALLIED)
    circle = np.where(circle < count, circle, -1)
    between = between_groups(ties, circle, count)
    volume, share = between.sum(axis=1) + 1e-9, np.bincount(circle + 1)[1:] / len(circle)
    group, found = np.arange(count), {}
    for _ in range(count):
        large = share >= smallest
        found[int(large.sum())] = np.where(large, np.cumsum(large) - 1, -1)[group]
        pairs = np.triu(np.outer(share, share) > 0, 1)
        affinity = np.where(pairs, between / np.outer(volume, volume), -1)
        keep, drop = np.unravel_index(affinity.argmax(), affinity.shape)
        for totals in (between, between.T, volume, share):
            totals[keep] += totals[drop]
        share[drop], group[group == drop] = 0, keep
    return {number: np.append(groups, -1)[circle] for number, groups in found.items()}


def minor_circles(ties: sparse.csr_array, circle: np.ndarray, camp: np.ndarray) -> np.ndarray:
    """Each node's circle within its camp. A circle that is most of its camp is the camp itself,
    and its nodes each get a number of their own.
    """
    degree, group = ties.sum(axis=1), circle * (camp.max() + 1) + camp
    major = np.bincount(group, degree)[group] > MOST_OF_A_CAMP * np.bincount(camp, degree)[camp]
    return np.where(major, group.max() + 1 + np.arange(len(group)), group)
