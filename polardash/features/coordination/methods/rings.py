"""Rings: accounts that repost each other, and little else."""

import numpy as np
from scipy import sparse

from polardash.features.coordination.methods.actions import RING
from polardash.features.coordination.methods.chance import FALSE_DISCOVERIES, block_chance
from polardash.features.coordination.methods.dense_sets import dense_sets
from polardash.features.coordination.methods.finding import CLOSED_RING, Finding

SMALLEST_RING = 4
# The share of a ring's pairs that repost each other both ways. Communities have far fewer.
MUTUAL_DENSITY = 0.2
# More than this share of the accounts that a member reposts are members.
INWARD_SHARE = 0.5
# With less of its audience inside than this, it is some friends whom a community follows.
OWN_AUDIENCE = 0.25
# A closed circle with more of the accounts than this is a camp.
LARGEST_SHARE = 0.2


def rings(post: np.ndarray, source: np.ndarray, target: np.ndarray, count: int) -> list[Finding]:
    """From one entry per repost of another account."""
    tied = sparse.csr_array((np.ones(len(post), bool), (source, target)), (count, count))
    mutual = sparse.coo_array(sparse.triu(tied.multiply(tied.T)))
    given, received = np.diff(tied.indptr), np.bincount(tied.indices, minlength=count)
    reposters = int(np.count_nonzero(given))
    findings = []
    for members in dense_sets(mutual.row, mutual.col, MUTUAL_DENSITY):
        members = _inward(tied, members)
        if not SMALLEST_RING <= len(members) <= LARGEST_SHARE * reposters:
            continue
        ties, made = tied[members][:, members].nnz, int(given[members].sum())
        audience = int(received[members].sum())
        expected = made * audience / tied.nnz
        p = float(block_chance(ties, expected, (reposters, len(members))))
        if p <= FALSE_DISCOVERIES and ties >= OWN_AUDIENCE * audience:
            inside = np.isin(source, members) & np.isin(target, members)
            shared = post[inside], target[inside], np.full(inside.sum(), RING, np.int8)
            findings.append(Finding(CLOSED_RING, members, *shared, ties, made, expected, p))
    return findings


def _inward(tied: sparse.csr_array, members: np.ndarray) -> np.ndarray:
    """Drop those who mostly repost outsiders, until none does."""
    while len(members) >= SMALLEST_RING:
        theirs = tied[members]
        inward = theirs[:, members].sum(axis=1) > INWARD_SHARE * theirs.sum(axis=1)
        if inward.all():
            break
        members = members[inward]
    return members
