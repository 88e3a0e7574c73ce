"""What may identify someone in a text that the user wrote.

Marks are generous, because each only costs the user a decision. A word identifies if it is in
the names of fewer than ten accounts, or of one that outshines the others, as “Biden” is. So does a
link, an id, an unknown name or a quotation.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import Dataset
from polardash.core.privacy import SMALLEST_GROUP
from polardash.features.text.methods.breaking import UNSPACED
from polardash.features.text.methods.keywords import matching_texts
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stop_words import stop_words_of
from polardash.presenting.public import Public, naming_columns

_ADDRESS = re.compile(r"(?:https?://|www\.)\S+|\w[\w.+-]*@\w[\w.-]*\w|@\w(?:[\w.@-]*\w)?|\d{7,}")
_WORD = re.compile(rf"anon-[a-z2-7]{{10}}|[^\W{UNSPACED}]+(?:['’](?!s\b)[^\W{UNSPACED}]+)?")
_UNSPACED_RUN = re.compile(f"[{UNSPACED}]{{2,}}")
_QUOTED = re.compile(r"[\"“„«‘]([^\"“”„«»]{12,}?)[\"”“»’](?!\w)")
_QUOTATION_WORDS, _QUOTATION_SIGNS, _SHORTEST_INSIDE = 5, 8, 4


@dataclass(frozen=True, order=True)
class Mark:
    """A stretch of the text. `account` is the row of the one that it certainly is the handle of."""

    start: int
    stop: int
    reason: str
    account: int | None = None


class Marker:
    def __init__(self, data: Dataset, terms: Terms | None, public: Public) -> None:
        self._data, self._terms, self._public = data, terms, public

    def marks(self, text: str) -> list[Mark]:
        """In order, and with those that overlap joined."""
        found = [*self._addresses(text)]
        # Blanks keep the places of the rest.
        rest = _ADDRESS.sub(lambda address: " " * len(address[0]), text)
        words = [word for word in _WORD.finditer(rest) if not word[0].startswith("anon-")]
        found += [*self._names(words), *self._full_names(rest, words), *self._unspaced_names(rest)]
        joined: list[Mark] = []
        for mark in sorted(
            [*found, *self._quotations(rest, words)], key=lambda m: (m.start, -m.stop)
        ):
            if joined and mark.start < joined[-1].stop:
                last = joined.pop()
                mark = Mark(last.start, max(last.stop, mark.stop), last.reason)
            joined.append(mark)
        return joined

    def _addresses(self, text: str) -> Iterator[Mark]:
        for address in _ADDRESS.finditer(text):
            row = self._data.find(address[0]) if address[0][0] == "@" else None
            if row is not None:
                yield Mark(address.start() + 1, address.end(), "is an account", row)
            elif not address[0].startswith("@anon-"):
                yield Mark(*address.span(), "is a link, an address or an id")

    def _names(self, words: list[re.Match[str]]) -> Iterator[Mark]:
        for word in words:
            written, row = word[0], self._data.find(word[0])
            if self._is_cleared(written):
                continue
            # Only a spelling that no word has is sure to be the handle.
            is_handle = written[1:] != written[1:].lower() or not written.isalpha()
            if row is not None and is_handle and not written.isdecimal():
                yield Mark(*word.span(), "is an account", row)
            elif self._singles_out(self._named(written)):
                yield Mark(*word.span(), "is in the name of an account")

    def _full_names(self, text: str, words: list[re.Match[str]]) -> Iterator[Mark]:
        """“Mike Lee” names someone, even where many are called Mike and many Lee."""
        for first, second in pairwise(words):
            pair = first[0], second[0]
            is_run = text[first.end() : second.start()] in (" ", ". ") and not any(
                word.islower() or not word.isalpha() or self._is_cleared(word) for word in pair
            )
            if not is_run:
                continue
            named = self._named(first[0]) & self._named(second[0])
            is_unknown = not (named.any() or any(map(self._is_ordinary, pair)))
            if self._singles_out(named) or (is_unknown and text[first.end()] == " "):
                yield Mark(first.start(), second.end(), "may be a person's name")

    def _unspaced_names(self, text: str) -> Iterator[Mark]:
        if _UNSPACED_RUN.search(text):
            for name in self._unspaced:
                for found in re.finditer(re.escape(name), text):
                    yield Mark(*found.span(), "is in the name of an account")

    def _quotations(self, text: str, words: list[re.Match[str]]) -> Iterator[Mark]:
        """Words that only a few posts have in this order. A search would find their author."""
        if self._terms is None:
            return
        spans = [quoted.span(1) for quoted in _QUOTED.finditer(text)]
        spans += [
            (first.start(), last.end())
            for first, last in zip(words, words[_QUOTATION_WORDS - 1 :], strict=False)
        ]
        for run in _UNSPACED_RUN.finditer(text):
            starts = range(run.start(), run.end() - _QUOTATION_SIGNS + 1)
            spans += [(start, start + _QUOTATION_SIGNS) for start in starts]
        for start, stop in spans:
            phrase = re.sub(r"[,，、*]", " ", text[start:stop])
            found = np.count_nonzero(matching_texts(self._terms, self._data.texts, phrase))
            if 0 < found < SMALLEST_GROUP:
                yield Mark(start, stop, "quotes a post")

    def _singles_out(self, named: np.ndarray) -> bool:
        attention, is_public = self._attention[named], self._public.accounts[named]
        if is_public.all() or 2 * attention[is_public].sum() > attention.sum():
            return False
        return len(attention) < SMALLEST_GROUP or bool(2 * attention.max() > attention.sum())

    def _named(self, word: str) -> np.ndarray:
        """The accounts whose handle or display name has the word."""
        data, ordinary = self._data, self._is_ordinary(word)
        named = np.zeros(data.account_count, bool)
        if (word.islower() and ordinary) or word.isdecimal():
            return named
        named |= np.asarray(pc.equal(data.keys, word.lower()))
        # RepMaxineWaters has the part Waters. Inside a lower-case run only a rare word counts.
        inside = re.escape(word.capitalize()) + r"(?:$|\P{Ll})"
        if len(word) >= _SHORTEST_INSIDE and not (ordinary or word.islower()):
            inside = f"(?i){re.escape(word)}"
        named |= np.asarray(pc.match_substring_regex(data.handles, inside))
        whole = rf"(?i)(?:^|[^\pL\pN]){re.escape(word)}(?:$|[^\pL\pN])"
        for column in naming_columns(data).values():
            has = pc.match_substring_regex(column.dictionary, whole).take(column.indices)
            named |= np.asarray(has.fill_null(False))
        return named

    def _is_cleared(self, word: str) -> bool:
        return len(word) < 2 or word.lower() in self._cleared

    def _is_ordinary(self, word: str) -> bool:
        """Whether the posts write it in lower case."""
        return (
            self._terms is not None and pc.index(self._terms.spellings, word.lower()).as_py() >= 0
        )

    @cached_property
    def _attention(self) -> np.ndarray:
        """How often each account is reposted, answered or mentioned."""
        data = self._data
        targets = [data.ties(relation).target for relation in ("repost", "reply", "mention")]
        return np.bincount(np.concatenate(targets), minlength=data.account_count)

    @cached_property
    def _cleared(self) -> set[str]:
        return {*stop_words_of("en"), *self._public.words}

    @cached_property
    def _unspaced(self) -> set[str]:
        data = self._data
        columns = [data.handles, *(c.dictionary_decode() for c in naming_columns(data).values())]
        names = pa.concat_arrays([column.filter(~self._public.accounts) for column in columns])
        names = names.filter(pc.match_substring_regex(names, r"[^\x00-\x{dff}]"))
        return {run for name in names.to_pylist() for run in _UNSPACED_RUN.findall(name)}
