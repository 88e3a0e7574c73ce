"""Raymond's topic centrality, on the graph of leaders, their messages and who reposts them.

>>> topic_z(np.array([3.0, 3, 1, 1]), np.array([0, 0, 1, 1]), 2).tolist()
[1.0, -1.0]
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds


def engagement_matrix(
    leader: np.ndarray, message: np.ndarray, reposter: np.ndarray
) -> sparse.csr_array:
    """Messages × accounts, 0 or 1. `leader` wrote each message; the other two list the reposts."""
    accounts = np.unique(np.r_[leader, reposter], return_inverse=True)[1]
    ends = (np.r_[np.arange(len(leader)), message], accounts)
    return sparse.csr_array((np.ones(len(accounts)), ends)).sign()


def message_centrality(matrix: sparse.csr_array) -> np.ndarray:
    """The messages' part of the graph's leading eigenvector, which has length 1 over all nodes.

    Power iteration oscillates on a bipartite graph. The leading singular vector is the same thing.
    """
    if min(matrix.shape) < 3:
        vector = np.linalg.svd(matrix.toarray(), full_matrices=False)[0]
    else:
        vector = svds(matrix, 1, v0=np.ones(min(matrix.shape)), rng=0)[0]
    # Rounding keeps the solver's noise from ranking messages that are equal, or cut off.
    return np.round(np.abs(vector[:, 0]) / np.sqrt(2), 12)


def topic_z(centrality: np.ndarray, topic: np.ndarray, topics: int) -> np.ndarray:
    """(A topic's mean − the mean of all messages) / their standard deviation. NaN if unused."""
    count = np.bincount(topic, minlength=topics)
    mean = np.bincount(topic, centrality, topics) / np.where(count > 0, count, np.nan)
    return (mean - centrality.mean()) / (centrality.std() if np.ptp(centrality) else np.nan)


def kruskal_wallis(centrality: np.ndarray, topic: np.ndarray) -> tuple[float, int, float]:
    """H, its degrees of freedom and p, for whether the topics differ in centrality."""
    from scipy.stats import kruskal

    groups = [centrality[topic == one] for one in np.unique(topic)]
    if not 1 < len(groups) < len(topic) or not np.ptp(centrality):
        return np.nan, max(len(groups) - 1, 0), np.nan
    found = kruskal(*groups)
    return float(found.statistic), len(groups) - 1, float(found.pvalue)
