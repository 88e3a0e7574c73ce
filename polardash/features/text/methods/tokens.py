"""Each distinct text as a row of counts, so that counting under any filter is one product."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.methods.counting import occurrences

_LINK_START = r"(?i)(?:https?://|\bwww\.)"
_AFTER_LINK = ".,;:!?)]\"'”’…"
_WORD_BREAK = r"[^\pL\pN\pM_#@']+"
# English possessives, and the elided articles of French and Italian.
_CLITICS = r"(?i)'s$|^(?:[cdjlmnst]|qu|dell|all|nell|dall|sull|un)'"
BATCH_TEXTS = 200_000

# Rows × values, and those values.
Counts = tuple[sparse.csr_array, pa.Array]


@dataclass(frozen=True)
class Terms:
    """`counts` is texts × spellings. Spelling i is a letter-case variant of `words[word[i]]`.

    Hashtags and mentions keep their # or @. Links are no words: `link_counts` is texts × `links`.
    """

    counts: sparse.csr_array
    spellings: pa.Array
    word: np.ndarray
    words: pa.Array
    link_counts: sparse.csr_array
    links: pa.Array

    @cached_property
    def by_word(self) -> sparse.csr_array:
        """Texts × words, blind to letter case."""
        columns = self.word[self.counts.indices]
        shape = (self.counts.shape[0], len(self.words))
        counts = sparse.csr_array(
            (self.counts.data.astype(np.float32), columns, self.counts.indptr.copy()), shape
        )
        counts.sum_duplicates()
        return counts

    @cached_property
    def texts_by_word(self) -> sparse.csr_array:
        return sparse.csr_array(self.by_word.T)

    @cached_property
    def uses(self) -> np.ndarray:
        """How often each spelling occurs in the distinct texts."""
        return np.ones(self.counts.shape[0], np.int32) @ self.counts

    @cached_property
    def usual_spelling(self) -> pa.Array:
        """Each word as it is most often written."""
        order = np.lexsort((-self.uses, self.word))
        return self.spellings.take(order[np.diff(self.word[order], prepend=-1) != 0])

    def texts_with_each_word(self, texts: np.ndarray) -> np.ndarray:
        """How many of the texts in a mask have each word."""
        if texts.mean() > 0.5:
            return self._texts_with_each_word - self.texts_with_each_word(~texts)
        columns = self.by_word[np.flatnonzero(texts)].indices
        return occurrences(columns, len(self.words)).astype(np.int64)

    @cached_property
    def _texts_with_each_word(self) -> np.ndarray:
        return occurrences(self.by_word.indices, len(self.words))

    def starting_with(self, prefix: str) -> range:
        return range(self._place(prefix), self._place(prefix + "\U0010ffff"))

    def equal_to(self, word: str) -> range:
        return range(self._place(word), self._place(word + "\0"))

    def _place(self, word: str) -> int:
        return bisect_left(self.words, word, key=lambda scalar: scalar.as_py())


def tokenise(texts: pa.Array, mapper: Callable[..., Iterable] = map) -> Terms:
    starts = range(0, len(texts), BATCH_TEXTS)
    # Taken, not sliced: a slice would carry all the texts along to another machine.
    batches = (
        texts.take(np.arange(start, min(start + BATCH_TEXTS, len(texts)))) for start in starts
    )
    parts = list(mapper(_tokenise_batch, batches if len(starts) > 1 else [texts]))
    counts, spellings = _stacked([part[0] for part in parts])
    lowered = pc.utf8_lower(spellings)
    words = pc.unique(lowered).sort()
    word = pc.index_in(lowered, words).to_numpy()
    return Terms(counts, spellings, word, words, *_stacked([part[1] for part in parts]))


def _stacked(parts: list[Counts]) -> Counts:
    """The batches' rows, over one list of values."""
    values = pa.concat_arrays([names for _, names in parts]).dictionary_encode()
    columns = np.split(
        values.indices.to_numpy(), np.cumsum([len(names) for _, names in parts])[:-1]
    )
    # In place, because the counts are the largest thing that the core study holds.
    for (counts, _), column in zip(parts, columns, strict=True):
        counts.indices[:] = column[counts.indices]
        counts.resize(counts.shape[0], len(values.dictionary))
    return sparse.vstack([counts for counts, _ in parts], format="csr"), values.dictionary


def _tokenise_batch(texts: pa.Array) -> tuple[Counts, Counts]:
    """The counts of words, and of links."""
    # Texts split at spaces into far fewer distinct pieces, so the patterns run on those alone.
    text_pieces, pieces = _count(pc.utf8_split_whitespace(texts))
    has_link = pc.match_substring_regex(pieces, _LINK_START)
    linking = pieces.filter(has_link)
    before = pc.replace_substring_regex(linking, f"{_LINK_START}.*", "")
    link = pc.utf8_rtrim(_without_prefixes(linking, before), _AFTER_LINK)
    offsets = np.r_[0, np.cumsum(has_link.to_numpy(zero_copy_only=False))]
    piece_links, links = _count(pa.LargeListArray.from_arrays(offsets, link))
    piece_spellings, spellings = _count(split_words(pc.replace_with_mask(pieces, has_link, before)))
    return (text_pieces @ piece_spellings, spellings), (text_pieces @ piece_links, links)


def split_words(texts: pa.Array) -> pa.Array:
    """A list of words, hashtags and mentions per text."""
    plain = pc.replace_substring_regex(texts, r"[\x{fe00}-\x{fe0f}\x{20e3}]", "")
    plain = pc.replace_substring(plain, "’", "'")
    # After a letter, @ is part of an address. A # starts a hashtag anywhere.
    plain = pc.replace_substring_regex(plain, r"([\pL\pN])@", r"\1 ")
    lists = pc.split_pattern_regex(pc.replace_substring_regex(plain, "[#@]", r" \0"), _WORD_BREAK)
    words = pc.replace_substring_regex(pc.utf8_trim(lists.flatten(), "'"), _CLITICS, "")
    keep = pc.match_substring_regex(words, r"[\pL\pN]").to_numpy(zero_copy_only=False)
    offsets = np.r_[0, np.cumsum(keep)][lists.offsets.to_numpy()]
    return pa.LargeListArray.from_arrays(offsets, words.filter(keep))


def _without_prefixes(pieces: pa.Array, prefixes: pa.Array) -> pa.Array:
    has_one = pc.not_equal(prefixes, "")
    pairs = zip(
        pieces.filter(has_one).to_pylist(), prefixes.filter(has_one).to_pylist(), strict=True
    )
    rest = pa.array([piece.removeprefix(prefix) for piece, prefix in pairs], pieces.type)
    return pc.replace_with_mask(pieces, has_one, rest)


def _count(lists: pa.Array) -> Counts:
    encoded = lists.flatten().dictionary_encode()
    columns = encoded.indices.to_numpy().copy()
    starts = lists.offsets.to_numpy().astype(np.int32)
    shape = (len(lists), len(encoded.dictionary))
    return sparse.csr_array(
        (np.ones(len(columns), np.int32), columns, starts), shape
    ), encoded.dictionary
