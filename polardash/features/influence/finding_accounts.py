"""Finding accounts by what a reader types: parts of a handle or name, with or without accents."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.charts.wording import listing
from polardash.core.dataset import NONE
from polardash.core.grids import top
from polardash.core.memoize import per_dataset
from polardash.core.study import Study
from polardash.errors import InputError
from polardash.features.ties.degrees import in_degree, out_degree

_SUGGESTED = 3


def _folded(texts: pa.Array) -> pa.Array:
    """In lower case, without accents or punctuation."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.utf8_normalize(texts, "NFKD")
    return pc.replace_substring_regex(pc.utf8_lower(texts), r"[\p{Mn}\p{P}]", "")


@per_dataset
def _handles(study: Study) -> pa.Array:
    return _folded(study.data.handles)


@per_dataset
def _names(study: Study) -> pa.Array:
    return _folded(study.data.attributes["name"].dictionary)


def matching_accounts(study: Study, typed: str) -> np.ndarray:
    """A mask of the accounts whose handle or name holds every word."""
    words = _folded(pa.array([typed]))[0].as_py().split()
    found = np.full(study.data.account_count, bool(words))
    for word in words:
        has = np.asarray(pc.match_substring(_handles(study), word))
        if (names := study.data.attributes.get("name")) is not None:
            named = np.append(np.asarray(pc.match_substring(_names(study), word)), False)
            has = has | named[names.indices.fill_null(NONE).to_numpy()]
        found &= has
    if (exact := study.data.find(typed)) is not None:
        found[exact] = True
    return found


def best_matches(study: Study, typed: str, count: int) -> np.ndarray:
    """The account with just this handle, or else those with the most ties first."""
    if (exact := study.data.find(typed)) is not None:
        return np.array([exact])
    rows = np.flatnonzero(matching_accounts(study, typed))
    return rows[top(in_degree(study)[rows] + out_degree(study)[rows], count)]


def chosen_account(study: Study) -> int:
    """The account whose profile is open."""
    name = study.selection.get("account")
    if (row := study.data.find(name)) is not None:
        return row
    if not name:
        raise InputError("No account is chosen. Find one on the Influence page.")
    advice = "Find one on the Influence page."
    if near := study.data.names(best_matches(study, name, _SUGGESTED)):
        advice = f"The nearest {'are' if len(near) > 1 else 'is'} {listing(near)}."
    raise InputError(f"There is no account “{name}” in this data set. {advice}")
