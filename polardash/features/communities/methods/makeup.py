"""What each community is made of, and its Shannon diversity (Tien et al.)."""

from dataclasses import dataclass

import numpy as np

from polardash.methods.community_detection import shannon_diversity

# A community belongs to a camp that has this share of its placed members.
MAJORITY = 2 / 3


@dataclass(frozen=True)
class Makeup:
    """`counts` has a row per community and a column per camp. Column 0 is the unplaced."""

    counts: np.ndarray

    @property
    def size(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @property
    def placed(self) -> np.ndarray:
        return self.counts[:, 1:].sum(axis=1)

    @property
    def known(self) -> np.ndarray:
        """A few members cannot speak for the rest, so most must be placed."""
        return 2 * self.placed > self.size

    @property
    def largest_share(self) -> np.ndarray:
        return self.counts[:, 1:].max(axis=1) / np.where(self.known, self.placed, np.nan)

    @property
    def majority(self) -> np.ndarray:
        """Each community's camp, or 0 if it is mixed or unknown."""
        return np.where(self.largest_share >= MAJORITY, self.counts[:, 1:].argmax(axis=1) + 1, 0)

    @property
    def shannon(self) -> np.ndarray:
        return np.where(self.known, shannon_diversity(self.counts[:, 1:]), np.nan)


def makeup(community: np.ndarray, camp: np.ndarray, communities: int) -> Makeup:
    """From each account's community, and its camp or 0.

    >>> found = makeup(np.array([0, 0, 1, 1, 2, 2, 2]), np.array([2, 2, 1, 2, 1, 0, 0]), 3)
    >>> found.majority.tolist(), found.shannon.round(2).tolist()
    ([2, 0, 0], [0.0, 0.69, nan])
    """
    width = max(int(camp.max(initial=0)), 2) + 1
    cell = np.multiply(community, width, dtype=np.intp) + camp
    return Makeup(np.bincount(cell, minlength=communities * width).reshape(-1, width))
