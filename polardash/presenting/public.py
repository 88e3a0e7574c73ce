"""What the user lets out of a pseudonymous view. Nothing is, until it is listed here."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import Dataset, account_key
from polardash.core.selection import ATTRIBUTE_PREFIX
from polardash.errors import InputError

# Before the id of a piece of the user's text: send it as written, or without its marked words.
AS_WRITTEN, REDACTED = "text.", "redacted."


@dataclass(frozen=True)
class Public:
    """`accounts` masks those that keep their names. `words` are parts of names that may show."""

    accounts: np.ndarray
    words: frozenset[str]
    people: tuple[str, ...]
    texts: frozenset[str]

    @classmethod
    def of(cls, data: Dataset, entries: Iterable[str]) -> "Public":
        """An entry is an account, a word of a name, `attr.NAME=VALUE`, or a decision on a text."""
        entries = {*entries}
        texts = frozenset(entry for entry in entries if entry.startswith((AS_WRITTEN, REDACTED)))
        people, words = sorted(entries - texts), set()
        accounts = np.zeros(data.account_count, bool)
        for entry in people:
            if not applies(data, entry):
                raise InputError(f"“{entry}” is listed as public, but is in no account's name.")
            if entry.startswith(ATTRIBUTE_PREFIX):
                accounts |= _having(data, entry)
                continue
            words.add(account_key(entry))
            if (row := data.find(entry)) is not None:
                accounts[row] = True
        return cls(accounts, frozenset(words), tuple(people), texts)


def split_entries(*lists: str) -> tuple[str, ...]:
    return tuple(entry.strip() for entry in ",".join(lists).split(",") if entry.strip())


def applies(data: Dataset, entry: str) -> bool:
    """Whether an entry means anything in this data set."""
    if entry.startswith((AS_WRITTEN, REDACTED)):
        return True
    if entry.startswith(ATTRIBUTE_PREFIX):
        return bool(_having(data, entry).any())
    return data.find(entry) is not None or any(
        pc.any(pc.match_substring(column.dictionary, entry, ignore_case=True)).as_py()
        for column in naming_columns(data).values()
    )


def naming_columns(data: Dataset) -> dict[str, pa.DictionaryArray]:
    """The attributes that hold ids and display names."""
    return {n: c for n, c in data.attributes.items() if re.search(r"(^|_)(id|name)$", n)}


def _having(data: Dataset, entry: str) -> np.ndarray:
    name, _, value = entry.removeprefix(ATTRIBUTE_PREFIX).partition("=")
    if (column := data.attributes.get(name.lower())) is None:
        return np.zeros(data.account_count, bool)
    same = pc.equal(pc.utf8_lower(column.dictionary), pc.utf8_lower(value))
    return np.asarray(same.take(column.indices).fill_null(False))
