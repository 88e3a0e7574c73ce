"""Who reposts a topic: how often the other side does, against the same authors' other topics."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Bridging:
    """Per topic: its reposts, those that cross sides, and their null's mean and variance."""

    reposts: np.ndarray
    crossing: np.ndarray
    expected: np.ndarray
    variance: np.ndarray

    def share(self, counts: np.ndarray) -> np.ndarray:
        return counts / np.where(self.reposts > 0, self.reposts, np.nan)

    @property
    def z(self) -> np.ndarray:
        testable = np.where(self.variance > 1e-9, self.variance, np.nan)
        return (self.crossing - self.expected) / np.sqrt(testable)


def bridging(
    author: np.ndarray, topic: np.ndarray, reposts: np.ndarray, crossing: np.ndarray, topics: int
) -> Bridging:
    """One entry per reposted message. The null shuffles topics among each author's messages.

    A message's surplus is its crossing reposts less what its author's overall rate predicts. The
    shuffle draws an author's surpluses without replacement, so their sum over a topic has mean 0
    and a known variance, and no shuffle has to be run.
    """
    author = np.unique(author, return_inverse=True)[1]
    expected = reposts * (np.bincount(author, crossing) / np.bincount(author, reposts))[author]
    written = np.bincount(author)[author]
    squares = np.bincount(author, (crossing - expected) ** 2)[author]
    cell = author * topics + topic
    others = written - np.bincount(cell)[cell]
    variance = others * squares / (written * np.maximum(written - 1, 1))
    parts = (reposts, crossing, expected, variance)
    return Bridging(*(np.bincount(topic, part, topics) for part in parts))
