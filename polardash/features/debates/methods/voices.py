"""What each account's own words say of its side in a debate.

Opponents quote each other and share a thread's subject, so plain word counts make them look
alike. A post therefore keeps only the words that its parent lacks, and is compared with the rest
of its thread. It is also compared with posts of its role, so that asking and answering, or
opening and replying, do not pass for sides.
"""

import numpy as np
from scipy import sparse

from polardash.features.debates.methods.cut import Likeness, unit_rows
from polardash.features.debates.methods.pairs import Pairs

# Of many posts, half teach as well as nine tenths.
_FOLDS, _MANY_POSTS = 10, 50_000
_FEWEST_USES = 3
_MOST_COMPARED, _MOST_WORDS = 800, 6000


class Voices:
    """`words` marks each post's words, and a post's `parent` is a row or −1."""

    def __init__(
        self,
        words: sparse.csr_array,
        author: np.ndarray,
        parent: np.ndarray,
        thread: np.ndarray,
        role: np.ndarray,
    ) -> None:
        uses = np.bincount(words.indices, minlength=words.shape[1])
        rarity = (np.log(len(author) / np.maximum(uses, 1)) * (uses >= _FEWEST_USES)).astype("f4")
        answers = (parent >= 0) & (author[parent] != author)
        nothing = sparse.csr_array((1, words.shape[1]), dtype=bool)
        quoted = sparse.vstack([words, nothing], format="csr")[np.where(answers, parent, -1)]
        own = words > quoted
        own = sparse.csr_array((rarity[own.indices], own.indices, own.indptr), own.shape)
        length = np.sqrt(own @ rarity)
        own.data /= np.repeat(np.maximum(length, 1e-6), np.diff(own.indptr))
        spoken = np.flatnonzero(length)
        self.words = own[spoken]
        self._folds = _FOLDS if len(spoken) < _MANY_POSTS else 2
        self.author = author[spoken]
        self._roles, self._threads = _members(role[spoken]), _members(thread[spoken])

    def sound(self, side: np.ndarray, trust: np.ndarray, seed: int) -> np.ndarray:
        """How much each account sounds like the positive side, by what other accounts wrote.

        `trust` weighs the given sides.
        """
        fold = np.random.default_rng(seed).integers(self._folds, size=len(side))[self.author]
        scale = 1 / np.sqrt(np.maximum(np.bincount(self.author, minlength=len(side)), 1))
        teaching = (fold[:, None] != np.arange(self._folds)) * (trust * scale)[self.author, None]
        lesson = teaching * self._unexpected(side[self.author, None], teaching)
        scores = self.words @ (self.words.T @ lesson.astype(np.float32))
        own = self._unexpected(scores, np.ones((len(fold), 1)))[np.arange(len(fold)), fold]
        return scale * np.bincount(self.author, own, len(side))

    def leaning(self, side: np.ndarray) -> np.ndarray:
        """Each word's leaning to the positive side, in standard errors by account."""
        scale = 1 / np.sqrt(np.bincount(self.author)[self.author, None])
        lesson = (scale * self._unexpected(side[self.author, None], scale)).ravel()
        # Of many posts, those of a sample of the accounts will do.
        posts = np.flatnonzero(self.author % (1 + len(lesson) // _MANY_POSTS) == 0)
        entries = lesson[posts].astype(np.float32), (self.author[posts], posts)
        wrote = sparse.csr_array(entries, (len(side), len(lesson)))
        by_account = wrote @ self.words
        return by_account.sum(axis=0) / np.sqrt(by_account.power(2).sum(axis=0) + 1e-9)

    def likeness(self, pairs: Pairs, accounts: int) -> Likeness:
        """Among the most active accounts.

        It is 0 between two that answer each other, so it gives no hidden tie away.
        """
        ties = pairs.matrix(accounts)
        activity = ties.sum(axis=1) * (np.bincount(self.author, minlength=accounts) > 0)
        chosen = np.sort(np.argsort(-activity, kind="stable")[:_MOST_COMPARED])
        chosen = chosen[activity[chosen] > 0]
        posts = np.arange(len(self.author))
        wrote = _indicator(self.author, posts, (accounts, len(posts)))[chosen]
        used = wrote @ self.words
        users = np.bincount(used.indices, minlength=used.shape[1])
        common = np.argsort(-users, kind="stable")[:_MOST_WORDS]
        shares = wrote @ self._threads.T @ sparse.diags_array(1 / self._threads.sum(axis=1))
        usual = (self._threads @ self.words)[:, common]
        profile = unit_rows((used[:, common] - shares @ usual).toarray())
        profile -= profile.mean(axis=0)
        matrix = profile @ profile.T
        matrix[ties[chosen][:, chosen].nonzero()] = 0
        np.fill_diagonal(matrix, 0)
        return Likeness(chosen, matrix)

    def _unexpected(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each post's values less the mean of its role, and then of its thread."""
        for groups in (self._roles, self._threads):
            means = groups @ (weights * values) / np.maximum(groups @ weights, 1e-9)
            values = values - groups.T @ means
        return values


def _members(group: np.ndarray) -> sparse.csr_array:
    """Groups × posts."""
    names, number = np.unique(group, return_inverse=True)
    return _indicator(number, np.arange(len(group)), (len(names), len(group)))


def _indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
