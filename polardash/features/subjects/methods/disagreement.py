"""How far camps disagree on a subject: they word it differently, and not merely in praise."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from polardash.features.subjects.methods.wording_gap import wording_gap

FEWEST_AUTHORS = 10
# A subject counts in full once this share of some camp's posts on it is negative.
_FULL_HEAT = 0.15


@dataclass(frozen=True)
class Disagreement:
    """`wording` lies within `low` and `high`. `divides` builds on `low`, so that a subject with few
    authors does not lead by luck. The arrays have an entry per camp: its authors, their mean share
    of negative texts, and the row of its typical text, or −1.
    """

    divides: float
    wording: float
    low: float
    high: float
    authors: np.ndarray
    negative: np.ndarray
    typical: np.ndarray


def disagreement(
    texts: sparse.csr_array, author: np.ndarray, camp: np.ndarray, negative: np.ndarray, camps: int
) -> Disagreement | None:
    """Per text: its words in a row of length 1, its author, their camp from 0, and 1 if it is
    negative, 0 if not, or NaN if tone cannot be read. Every author counts once.

    None unless two camps have FEWEST_AUTHORS, with some words in common.
    """
    _, first, author = np.unique(author, return_index=True, return_inverse=True)
    sizes = np.bincount(camp[first], minlength=camps)
    compared = np.flatnonzero(sizes >= FEWEST_AUTHORS)
    if len(compared) < 2:
        return None
    wrote = sparse.csr_array((np.ones(len(author)), (author, np.arange(len(author)))))
    texts = texts[:, np.unique(texts.indices)]
    vectors = wrote @ texts
    vectors = sparse.diags_array((vectors * vectors).sum(axis=1) ** -0.5) @ vectors
    taking_part = np.isin(camp[first], compared)
    group = compared.searchsorted(camp[first][taking_part])
    wording, low, high = wording_gap(vectors[taking_part], group)
    if np.isnan(low):
        return None

    temper = wrote @ negative / wrote.sum(axis=1)
    share, error = np.full((2, camps), np.nan)
    typical = np.full(camps, -1)
    for one in compared:
        members = camp[first] == one
        share[one], error[one] = temper[members].mean(), temper[members].std() / sizes[one] ** 0.5
        rows = np.flatnonzero(camp == one)
        fit = _fit(texts[rows], vectors, author[rows], members, taking_part & ~members)
        typical[one] = rows[fit.argmax()]
    divides = low
    if not np.isnan(negative).any():
        most, least = np.nanargmax(share), np.nanargmin(share)
        tone = max(share[most] - share[least] - np.hypot(error[most], error[least]), 0)
        divides = min(low * (1 + tone), 1) * min(share[most] / _FULL_HEAT, 1)
    return Disagreement(float(divides), wording, low, high, sizes, share, typical)


def _fit(
    texts: sparse.csr_array,
    vectors: sparse.csr_array,
    author: np.ndarray,
    own: np.ndarray,
    others: np.ndarray,
) -> np.ndarray:
    """How like the rest of its camp each text is, less half of how like the other camps."""
    with_own = texts @ (own @ vectors) - (texts * vectors[author]).sum(axis=1)
    return with_own / (own.sum() - 1) - texts @ (others @ vectors) / others.sum() / 2
