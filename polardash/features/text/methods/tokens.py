"""Each distinct text as a row of numbers, so that counting under any filter is one product."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.features.text.methods.breaking import APART, as_mask, break_runs
from polardash.methods.counting import occurrences

BATCH_TEXTS = 120_000


@dataclass(frozen=True)
class Terms:
    """Text t is `sequence[starts[t]:starts[t + 1]]`, as numbers of `spellings`, and `joints` tells
    what follows each. Spelling i is a letter-case variant of `words[word[i]]`.

    Hashtags and mentions keep their # or @. Links are no words: `link_counts` is texts × `links`.
    """

    sequence: np.ndarray
    joints: np.ndarray
    starts: np.ndarray
    spellings: pa.Array
    word: np.ndarray
    words: pa.Array
    link_counts: sparse.csr_array
    links: pa.Array

    @property
    def text_count(self) -> int:
        return len(self.starts) - 1

    @property
    def counts(self) -> sparse.csr_array:
        """Texts × spellings, with an entry for every use."""
        parts = np.ones(len(self.sequence), np.int32), self.sequence.copy(), self.starts.copy()
        return sparse.csr_array(parts, (self.text_count, len(self.spellings)))

    def weighted_uses(self, weights: np.ndarray) -> np.ndarray:
        """Spellings × columns: their uses, if each text counts as often as a column says."""
        uses = np.zeros((len(self.spellings), weights.shape[1]), np.int64)
        # In parts, since `counts` is twice the size of the sequence.
        for first in range(0, self.text_count, BATCH_TEXTS):
            starts = self.starts[first : first + BATCH_TEXTS + 1]
            spellings = self.sequence[starts[0] : starts[-1]]
            parts = np.ones(len(spellings), np.int32), spellings, starts - starts[0]
            counts = sparse.csc_array(parts, (len(self.spellings), len(starts) - 1))
            uses += counts @ weights[first : first + BATCH_TEXTS]
        return uses

    @cached_property
    def by_word(self) -> sparse.csr_array:
        """Texts × words, blind to letter case."""
        return sparse.csr_array(self.texts_by_word.T)

    @cached_property
    def texts_by_word(self) -> sparse.csr_array:
        parts = np.ones(len(self.sequence), np.float32), self.word[self.sequence], self.starts
        # Transposing puts each word's texts in order, which is quicker than sorting.
        counts = sparse.csc_array(parts, (len(self.words), self.text_count)).tocsr()
        counts.sum_duplicates()
        return counts

    @cached_property
    def uses(self) -> np.ndarray:
        """How often each spelling occurs in the distinct texts."""
        return occurrences(self.sequence, len(self.spellings))

    @cached_property
    def usual_spelling(self) -> pa.Array:
        """Each word as it is most often written."""
        order = np.lexsort((-self.uses, self.word))
        return self.spellings.take(order[np.diff(self.word[order], prepend=-1) != 0])

    def places(self, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where in `sequence` the tokens of these texts are, and the text of each."""
        sizes = self.starts[texts + 1] - self.starts[texts]
        shift = np.repeat(self.starts[texts] - (np.cumsum(sizes) - sizes), sizes)
        return np.arange(len(shift)) + shift, np.repeat(texts, sizes)

    def texts_with_each_word(self, texts: np.ndarray) -> np.ndarray:
        """How many of the texts in a mask have each word."""
        if texts.mean() > 0.5:
            return np.diff(self.texts_by_word.indptr) - self.texts_with_each_word(~texts)
        columns = self.by_word[np.flatnonzero(texts)].indices
        return occurrences(columns, len(self.words)).astype(np.int64)

    def starting_with(self, prefix: str) -> range:
        return range(self._place(prefix), self._place(prefix + "\U0010ffff"))

    def equal_to(self, word: str) -> range:
        return range(self._place(word), self._place(word + "\0"))

    def _place(self, word: str) -> int:
        return bisect_left(self.words, word, key=lambda scalar: scalar.as_py())


@dataclass(frozen=True)
class _Batch:
    """`sequence` counts into `tokens`, which may repeat. `trailing` marks the texts that end in a
    word and an ellipsis."""

    tokens: pa.Array
    sequence: np.ndarray
    joints: np.ndarray
    sizes: np.ndarray
    trailing: np.ndarray
    link_counts: sparse.csr_array
    links: pa.Array


def tokenise(texts: pa.Array, mapper: Callable[..., Iterable] = map) -> Terms:
    firsts = range(0, len(texts), BATCH_TEXTS)
    # Taken, not sliced: a slice would carry all the texts along to another machine.
    parts = (texts.take(np.arange(first, min(first + BATCH_TEXTS, len(texts)))) for first in firsts)
    batches: list[_Batch] = list(mapper(_tokenise_batch, parts if len(firsts) > 1 else [texts]))
    spellings, numbers = _numbered([batch.tokens for batch in batches])
    # In place, because the sequence is the largest thing that the core study holds.
    for batch, number in zip(batches, numbers, strict=True):
        batch.sequence[:] = number[batch.sequence]
    sizes = np.concatenate([batch.sizes for batch in batches])
    trailing = np.concatenate([batch.trailing for batch in batches])
    links, numbers = _numbered([batch.links for batch in batches])
    link_counts = sparse.vstack(
        [
            sparse.csr_array((c.data, number[c.indices], c.indptr), (c.shape[0], len(links)))
            for c, number in zip((batch.link_counts for batch in batches), numbers, strict=True)
        ],
        format="csr",
    )
    sequence, joints = _in_one_piece(batches)

    folded = fold(spellings).dictionary_encode()
    order = pc.sort_indices(folded.dictionary).to_numpy()
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    word = rank[folded.indices.to_numpy()]

    cut, last = _cut_ends(sequence, sizes, trailing, word)
    sizes[cut] -= 1
    joints[last - 1] = APART
    starts = np.r_[0, np.cumsum(sizes)].astype(sparse.get_index_dtype(maxval=len(sequence)))
    sequence, joints = _without(sequence, last), _without(joints, last)
    words = folded.dictionary.take(order)
    return Terms(sequence, joints, starts, spellings, word, words, link_counts, links)


def fold(spellings: pa.Array) -> pa.Array:
    """In lower case, and without the mark that asks for an emoji in colour."""
    return pc.replace_substring(pc.utf8_lower(spellings), "\ufe0f", "")


def split_words(texts: pa.Array) -> pa.Array:
    """A list of words, hashtags, mentions and emoji per text."""
    batch = _tokenise_batch(texts)
    offsets = np.r_[0, np.cumsum(batch.sizes)]
    return pa.LargeListArray.from_arrays(offsets, batch.tokens.take(batch.sequence))


def _tokenise_batch(texts: pa.Array) -> _Batch:
    # Texts split at spaces into far fewer distinct runs, so only those need breaking.
    lists = pc.ascii_split_whitespace(texts)
    encoded = lists.flatten().dictionary_encode()
    run, run_starts = encoded.indices.to_numpy(), lists.offsets.to_numpy()
    del lists
    runs = break_runs(encoded.dictionary)

    in_order = runs.joints[run]
    ends = in_order.indptr
    # One longer, so that place −1 is harmless.
    joints = np.append(in_order.data, np.int8(APART))
    joints[ends[np.flatnonzero(~runs.open[run])] - 1] = APART
    joints[ends[run_starts] - 1] = APART

    has_link = np.diff(runs.link_counts.indptr) > 0
    linking = np.flatnonzero(has_link[run])
    text_runs = sparse.csr_array(
        (np.ones(len(linking), np.int32), run[linking], np.searchsorted(linking, run_starts)),
        (len(texts), len(has_link)),
    )
    # A text that was cut short may end with a link to the whole. Even a blank text has one run.
    last = run_starts[1:] - 1
    last -= has_link[run[last]] & (last > run_starts[:-1])
    ellipsis = pc.match_substring_regex(encoded.dictionary, r"(?:\pL(?:…|\.\.\.)|^\.\.\.)$")
    sizes = np.diff(ends[run_starts])
    trailing = (as_mask(ellipsis) & ~has_link)[run[last]] & (sizes > 1)
    link_counts = text_runs @ runs.link_counts
    sequence = in_order.indices.astype(np.int32, copy=False)
    return _Batch(runs.tokens, sequence, joints[:-1], sizes, trailing, link_counts, runs.links)


def _in_one_piece(batches: list[_Batch]) -> tuple[np.ndarray, np.ndarray]:
    """Their sequences and joints. It empties `batches`, so that nothing is held twice."""
    end = sum(len(batch.sequence) for batch in batches)
    sequence, joints = np.empty(end, np.int32), np.empty(end, np.int8)
    while batches:
        batch = batches.pop()
        start = end - len(batch.sequence)
        sequence[start:end], joints[start:end], end = batch.sequence, batch.joints, start
    return sequence, joints


def _without(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """`np.delete` of sorted places, without its copy."""
    for gone, (start, stop) in enumerate(pairwise([*places, len(values)]), 1):
        values[start + 1 - gone : stop - gone] = values[start + 1 : stop]
    return values[: len(values) - len(places)]


def _cut_ends(
    sequence: np.ndarray, sizes: np.ndarray, trailing: np.ndarray, word: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The texts that were cut within their last word, and where that is in the sequence.

    People write “well…” too, so a word stays if it is more often seen without an ellipsis.
    """
    texts = np.flatnonzero(trailing)
    last = np.cumsum(sizes)[texts] - 1
    ending = word[sequence[last]]
    uses = np.bincount(word, occurrences(sequence, len(word)))
    cut = 2 * np.bincount(ending)[ending] >= uses[ending]
    return texts[cut], last[cut]


def _numbered(parts: list[pa.Array]) -> tuple[pa.Array, list[np.ndarray]]:
    """The distinct values of all parts, and each part as numbers of those."""
    values = pa.concat_arrays(parts).dictionary_encode()
    bounds = np.cumsum([len(part) for part in parts])[:-1]
    return values.dictionary, np.split(values.indices.to_numpy(), bounds)
