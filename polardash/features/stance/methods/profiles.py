"""Each account as the words that it uses, beyond those that anyone who wrote as much would use.

Without that correction the main difference between accounts is how much they wrote. Hashtags and
mentions are few beside words but say more of allegiance, so the two kinds count equally.
The rates are those of a Poisson model of each word's use.
"""

from copy import copy

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

# Accounts whose numbers of words are within this ratio share one expectation.
_SIZE_STEP = 1.25
_FEWEST_USERS = 2
_FITTING_STEPS = 15
# A row is scaled as if it had this many more rare words, so that one hashtag cannot fill it.
_SLACK = 1


class Profiles(LinearOperator):
    """Accounts × words. It is dense, so it is held as a sparse matrix less one of low rank.

    `used` marks each account's words, and the `reference` accounts set what is usual.
    """

    def __init__(self, used: sparse.csr_array, is_tag: np.ndarray, reference: np.ndarray) -> None:
        super().__init__(np.float32, used.shape)
        users = np.bincount(used[reference].indices, minlength=used.shape[1])
        known = users >= _FEWEST_USERS
        seen, size_class, usual = zip(
            *(_one_kind(used, users * (known & kind), reference) for kind in (is_tag, ~is_tag)),
            strict=True,
        )
        self._seen = seen[0] + seen[1]
        self._size_class = sparse.hstack(size_class, format="csr")
        self._usual = np.vstack(usual)

    def of(self, accounts: np.ndarray) -> "Profiles":
        """These rows alone."""
        part = copy(self)
        part._seen, part._size_class = self._seen[accounts], self._size_class[accounts]
        part.shape = part._seen.shape
        return part

    def _matmat(self, by_word: np.ndarray) -> np.ndarray:
        return self._seen @ by_word - self._size_class @ (self._usual @ by_word)

    def _rmatmat(self, by_account: np.ndarray) -> np.ndarray:
        return self._seen.T @ by_account - self._usual.T @ (self._size_class.T @ by_account)


def _one_kind(
    used: sparse.csr_array, users: np.ndarray, reference: np.ndarray
) -> tuple[sparse.csr_array, sparse.csr_array, np.ndarray]:
    """The two parts for the words that have `users`, with rows of length up to √½."""
    accounts = np.arange(used.shape[0])
    rarity = (np.log((len(reference) + 1) / np.maximum(users, 1)) * (users > 0)).astype(np.float32)
    seen = sparse.csr_array(used @ sparse.diags_array(rarity))
    seen.eliminate_zeros()
    size = np.diff(seen.indptr)
    _, size_class = np.unique(np.round(np.log1p(size) / np.log(_SIZE_STEP)), return_inverse=True)
    sizes = np.bincount(size_class, size) / np.bincount(size_class)
    members = np.bincount(size_class[reference], minlength=len(sizes))
    usual = (_chance_of_use(users, sizes, members) * rarity).astype(np.float32)
    owner = np.repeat(accounts, size)
    shared = seen.data * (seen.data - 2 * usual[size_class[owner], seen.indices])
    squared = np.bincount(owner, shared, len(accounts)) + (usual**2).sum(axis=1)[size_class]
    slack = _SLACK * np.log(len(reference) + 1) ** 2
    scale = (1 / np.sqrt(2 * (np.maximum(squared, 0) + slack))).astype(np.float32)
    classes = sparse.csr_array((scale, (accounts, size_class)), shape=(len(accounts), len(sizes)))
    return sparse.diags_array(scale) @ seen, classes, usual


def _chance_of_use(users: np.ndarray, sizes: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Size classes × words, at the Poisson rates that give each word its number of users."""
    counts, word_count = np.unique(users, return_inverse=True)
    rate = counts / max(members @ sizes, 1)
    for _ in range(_FITTING_STEPS):
        rate *= counts / np.maximum(members @ -np.expm1(-np.outer(sizes, rate)), 1e-9)
    return -np.expm1(-np.outer(sizes, rate))[:, word_count]
