"""The words that each account wrote."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE, REPOST, Dataset
from polardash.features.stance.methods.profiles import Profiles
from polardash.features.text.methods.tokens import Terms

# Below this many different words, an account has not said enough to be placed.
FEWEST_WORDS = 10


@dataclass(frozen=True)
class Writers:
    """`uses` is `accounts` × the Terms' `words`, and `used` has a 1 wherever it has a count."""

    accounts: np.ndarray
    words: np.ndarray
    uses: sparse.csr_array
    is_tag: np.ndarray

    @cached_property
    def used(self) -> sparse.csr_array:
        return self.uses.sign()

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.used.indptr)

    def without(self, words: list[int]) -> "Writers":
        kept = ~np.isin(self.words, words)
        return Writers(self.accounts, self.words[kept], self.uses[:, kept], self.is_tag[kept])

    def profiles(self, reference: np.ndarray) -> Profiles:
        return Profiles(self.used, self.is_tag, reference)


def text_authors(data: Dataset) -> np.ndarray:
    """Who wrote each distinct text: the first to post it, or else whom its first repost names."""
    posts, author = data.posts, np.full(len(data.texts) + 1, NONE, np.int32)
    reposted = posts.kind == REPOST
    for rows, account in ((reposted, posts.target), (~reposted, posts.author)):
        # Posts are in order of time, and of two values for one place NumPy keeps the later.
        latest_first = np.flatnonzero(rows)[::-1]
        author[posts.text[latest_first]] = account[latest_first]
    return author[:-1]


def writers_of(data: Dataset, terms: Terms, author: np.ndarray) -> Writers:
    """Those with enough words, from the texts that have an `author`."""
    places, text = terms.places(np.flatnonzero(author != NONE))
    wrote = np.flatnonzero(np.bincount(author[author != NONE]))
    # An account counts as using its own name, which joins it to those who mention it.
    at, nothing = (pa.scalar(mark, data.keys.type) for mark in ("@", ""))
    mentions = terms.starting_with("@")
    names = pc.binary_join_element_wise(at, data.keys.take(wrote), nothing)
    own = pc.index_in(names, terms.words[mentions.start : mentions.stop].cast(names.type))
    named = own.is_valid().to_numpy(zero_copy_only=False)
    rows = np.r_[author[text], wrote[named]]
    columns = np.r_[terms.word[terms.sequence[places]], own.drop_null().to_numpy() + mentions.start]
    shape = data.account_count, len(terms.words)
    uses = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
    accounts = np.flatnonzero(np.diff(uses.indptr) >= FEWEST_WORDS)
    uses = uses[accounts]
    words = np.flatnonzero(np.bincount(uses.indices, minlength=shape[1]))
    is_tag = np.zeros(len(words), bool)
    for tags in (terms.starting_with("#"), mentions):
        is_tag |= (words >= tags.start) & (words < tags.stop)
    return Writers(accounts, words, uses[:, words], is_tag)
