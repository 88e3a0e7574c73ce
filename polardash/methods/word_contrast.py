"""Which words set two sides apart. `first` and `second` are each side's count per word.

The statistics are Gentzkow and Shapiro's χ², and the log-odds of Monroe et al.

>>> first, second = np.array([6, 4]), np.array([2, 8])
>>> chi_square(first, second).round(2).tolist(), np.sign(log_odds(first, second)[1]).tolist()
([3.33, 3.33], [-1.0, 1.0])
"""

import numpy as np

# The prior weighs as much as this many words of text at the pooled frequencies.
PRIOR_WORDS = 1000


def chi_square(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's χ² of each word against all others: Gentzkow and Shapiro's, times the total."""
    a, b = first.astype(float), second.astype(float)
    c, d = a.sum() - a, b.sum() - b
    margins = (a + b) * (a + c) * (b + d) * (c + d)
    return (a + b + c + d) * (a * d - b * c) ** 2 / np.where(margins > 0, margins, np.inf)


def log_odds(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds ratio with an informative prior (Monroe et al.), and its z-score.

    Positive means the second side. Every word must occur on at least one side.
    """
    if len(first) < 2:
        return np.zeros(len(first)), np.zeros(len(first))
    pooled = (first + second).astype(float)
    prior = pooled / pooled.sum() * min(PRIOR_WORDS, pooled.sum())

    def odds(count: np.ndarray) -> np.ndarray:
        return np.log((count + prior) / (count.sum() + prior.sum() - count - prior))

    ratio = odds(second) - odds(first)
    return ratio, ratio / np.sqrt(1 / (first + prior) + 1 / (second + prior))
