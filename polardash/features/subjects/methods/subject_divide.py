"""How a subject's ties fall on the divide of the whole conversation."""

from dataclasses import dataclass

import numpy as np

from polardash.methods.counting import distinct

FEWEST_TIES = 20


@dataclass(frozen=True)
class SubjectDivide:
    """`divide` is 1 if both sides use the subject equally and no tie crosses. It is 0 if one side
    uses it alone, or if ties cross as by chance. Shares are of the `tested` distinct ties.
    """

    divide: float
    crossing: float
    positive_share: float
    tested: int


def subject_divide(
    source: np.ndarray, target: np.ndarray, in_subject: np.ndarray, side: np.ndarray
) -> SubjectDivide:
    """Each account is placed by its ties on other subjects, so no tie vouches for itself."""
    count, others = len(side), ~in_subject
    votes = np.bincount(source, side[target] * others, count)
    votes += np.bincount(target, side[source] * others, count)
    pairs = distinct(source[in_subject].astype(np.int64) * count + target[in_subject])
    ends = np.sign(votes[np.array(np.divmod(pairs, count))])
    sender, receiver = ends[:, ends.all(axis=0)] > 0
    if len(sender) < FEWEST_TIES:
        return SubjectDivide(np.nan, np.nan, np.nan, len(sender))
    crossing, a, b = np.mean(sender != receiver), sender.mean(), receiver.mean()
    expected = a * (1 - b) + b * (1 - a)
    return SubjectDivide(float(2 * (expected - crossing)), float(crossing), float(a), len(sender))
