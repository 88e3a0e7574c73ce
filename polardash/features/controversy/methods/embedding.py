"""Embedding controversy (EC): how far apart a force-directed layout puts the two sides.

Garimella et al., Quantifying Controversy on Social Media (arXiv 1507.05224).
"""

import numpy as np

from polardash.features.controversy.methods.estimate import Estimate

PAIRS = 20_000


def embedding_controversy(position: np.ndarray, side: np.ndarray, seed: int) -> Estimate:
    """1 − mean distance within the sides / mean distance between them, from sampled pairs."""
    own, other = position[side], position[~side]
    if min(len(own), len(other)) < 2:
        return Estimate(np.nan)
    random = np.random.default_rng(seed)

    def distances(start: np.ndarray, end: np.ndarray) -> np.ndarray:
        first = random.integers(len(start), size=PAIRS)
        # A non-zero offset keeps a node from being paired with itself.
        offset = random.integers(1 if start is end else 0, len(end), size=PAIRS)
        return np.linalg.norm(start[first] - end[(first + offset) % len(end)], axis=1)

    within = (distances(own, own) + distances(other, other)) / 2
    between = distances(own, other)
    if not between.any():
        return Estimate(np.nan)
    ratio = within.mean() / between.mean()
    error = np.std(within - ratio * between) / between.mean() / np.sqrt(PAIRS)
    return Estimate(float(1 - ratio), float(error))
