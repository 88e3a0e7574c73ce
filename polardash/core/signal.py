"""A signal is a value per account or per post, such as a camp or a topic, declared once.

Its filter and control, its part in results' keys, its export column, its Python keyword and
"split by" all follow from the declaration.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NONE
from polardash.core.filter import Filter
from polardash.core.privacy import Veil
from polardash.core.stage import Stage
from polardash.errors import InputError, Unavailable

if TYPE_CHECKING:
    from polardash.core.study import Study

_MOST_LISTED, _MOST_NAMED = 12, 2


@dataclass(frozen=True)
class Option:
    """A value of a Category as a menu offers it."""

    key: str
    label: str
    count: int
    tone: str
    chosen: bool


@dataclass(frozen=True)
class Naming:
    """How the user may name a signal's values. A name, like a pin, follows a value's members.

    `rename` puts names, by code, into the result of `stage`. The members are accounts, unless
    `words` lists each code's words from the signal's result. A value whose share of the accounts
    has grown more than `most_growth` times was swallowed by another.
    """

    plural: str
    stage: Stage[Any]
    rename: Callable[[Any, dict[int, str]], Any]
    words: Callable[[Any], list[list[str]]] | None = None
    most_growth: float | None = None


@dataclass(frozen=True, kw_only=True)
class Signal(Filter):
    """`values` takes the result of `stage`, or the data set if there is none.

    `identifying` signals, such as a column of the user's, are withheld under pseudonyms. Any
    other's labels pass through its stage's rule for text.
    """

    identifying: bool
    values: Callable[[Any], np.ndarray] = lambda result: result
    exported: bool = True

    def of_level(self, study: "Study") -> np.ndarray:
        """The value of each account, post or distinct text, as the signal's level has it."""
        self._require_shown(study.mask is not None)
        return self.values(self.source(study))

    def of_posts(self, study: "Study", rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The value of each of these posts. An account's goes to all that it posts."""
        return self._per_post(study, self.of_level(study), rows)

    def column(self, study: "Study", rows: np.ndarray) -> pa.Array:
        """These accounts' or posts' values, for a table."""
        return pa.array(self._of_rows(study, rows))

    def _of_rows(self, study: "Study", rows: np.ndarray) -> np.ndarray:
        return self.of_level(study)[rows] if self.level == "account" else self.of_posts(study, rows)

    def source(self, study: "Study") -> Any:
        return study.stored(self.stage) if self.stage else study.original

    def check_private(self, veil: Veil, asked: list[str]) -> None:
        self._require_shown(pseudonymous=True)

    def _require_shown(self, pseudonymous: bool) -> None:
        if pseudonymous and self.identifying:
            raise Unavailable(f"Accounts are pseudonymous, so “{self.noun}” is left out.")


@dataclass(frozen=True, kw_only=True)
class Measure(Signal):
    """A number, or NaN for none. The filter takes one, or a range: `0.5..1`, `..3`, `10..`."""

    def passing(self, study: "Study", asked: list[str]) -> np.ndarray:
        values = self.of_level(study)
        chosen = np.zeros(len(values), bool)
        for low, high in map(self._range, asked):
            chosen |= (low <= values) & (values <= high)
        return chosen

    def describe(self, study: "Study", asked: list[str]) -> str:
        def spelled(low: float, high: float) -> str:
            if math.isinf(low) or math.isinf(high):
                return f"up to {high:.12g}" if math.isinf(low) else f"from {low:.12g}"
            return f"{low:.12g}" if low == high else f"{low:.12g} to {high:.12g}"

        return f"{self.noun} {' or '.join(spelled(*self._range(one)) for one in asked)}"

    def _range(self, asked: str) -> tuple[float, float]:
        low, dots, high = asked.partition("..")
        try:
            ends = float(low or "-inf"), float(high or "inf") if dots else float(low)
        except ValueError:
            ends = math.nan, math.nan
        if not ((low or high) and ends[0] <= ends[1]):
            raise InputError(
                f"“{self.noun}” holds numbers. Write one, or a range such as 0.5..1 or 10.., not "
                f"“{asked}”."
            )
        return ends


@dataclass(frozen=True, kw_only=True)
class Category(Signal):
    """A code from 1, or 0 for none. Each list below has an entry per code, from 0.

    `keys` spells the codes in the URL, which otherwise has their numbers; `synonyms` mean the same
    there. `labels` and `tones` are what a reader sees. `export_as` says what a table holds.
    `segments` puts the few values in the filter bar itself, in place of a menu.
    """

    labels: Callable[["Study"], Sequence[str]]
    keys: Callable[[Any], Sequence[str] | pa.Array] | None = None
    synonyms: tuple[tuple[str, ...], ...] = ()
    tones: Callable[["Study"], Sequence[str]] | None = None
    export_as: Literal["number", "key", "label"] = "number"
    naming: Naming | None = None
    segments: bool = False

    def chosen(self, study: "Study") -> list[int]:
        """The codes that the study's filter asks for, if any."""
        asked = study.selection.values(self.name)
        return self._codes(study, asked) if asked else []

    def key(self, study: "Study", code: int) -> str:
        return self._keys(study)[int(code)].as_py() if self.keys else str(code)

    def titled(self, code: int, label: str) -> str:
        """A value as a list shows it."""
        if not code:
            return label or f"No {self.noun}"
        return label if self.keys else f"{code}. {label}"

    def sizes(self, study: "Study") -> np.ndarray:
        """Each code's accounts, or posts, in the whole data set."""

        def count() -> np.ndarray:
            codes = self.of_level(study) if self.level == "account" else self.of_posts(study)
            return np.bincount(codes)

        self._require_shown(study.mask is not None)
        source = study.key(self.stage) if self.stage else study.left_out_key
        return study.memory.get(f"sizes of {self.name} {source}", count)

    def options(self, study: "Study", most: int = 70) -> list[Option]:
        """The values to choose from: the first few, those that are chosen, and none."""
        if not self.offered(study):
            return []
        sizes, labels = self.sizes(study), self.labels(study)
        tones = self.tones(study) if self.tones else [""] * len(labels)
        codes = np.flatnonzero(sizes[1:] >= study.smallest_group)[:most] + 1
        chosen: list[int] = []
        with suppress(InputError):  # The page says what is wrong with it.
            chosen = self.chosen(study)
        listed = sorted({*codes.tolist(), *(code for code in chosen if 0 < code < len(sizes))})
        if self.level != "account" and len(sizes) and sizes[0] and self.key(study, 0):
            listed.append(0)
        return [
            Option(
                self.key(study, n), self.titled(n, labels[n]), int(sizes[n]), tones[n], n in chosen
            )
            for n in listed
        ]

    def passing(self, study: "Study", asked: list[str]) -> np.ndarray:
        codes = np.array(self._codes(study, asked), int)
        return np.isin(self.of_level(study), codes, kind="table")

    def mask(self, study: "Study", asked: list[str]) -> np.ndarray:
        mask = super().mask(study, asked)
        if self.level == "text" and 0 in self._codes(study, asked):
            mask |= study.data.posts.text == NONE
        return mask

    def describe(self, study: "Study", asked: list[str]) -> str:
        if self.stage is None:
            return f"{self.noun} {' or '.join(asked)}"
        codes, labels = self._codes(study, asked), self.labels(study)
        if len(codes) > _MOST_NAMED and not self.keys:
            return f"{self.noun} {', '.join(map(str, codes))}"
        return " or ".join(self._in_words(code, labels[code]) for code in codes)

    def column(self, study: "Study", rows: np.ndarray) -> pa.Array:
        codes = self._of_rows(study, rows).astype(np.int64)
        if self.export_as == "number":
            return pa.array(codes, mask=codes == 0)
        texts = self._keys(study) if self.export_as == "key" else pa.array(self.labels(study))
        return texts.take(pa.array(codes, mask=codes == 0))

    def _in_words(self, code: int, label: str) -> str:
        if not code:
            return label or f"no {self.noun}"
        return label if self.keys else f"{self.noun} {code} ({label})"

    def _keys(self, study: "Study") -> pa.Array:
        assert self.keys is not None
        self._require_shown(study.mask is not None)
        return pa.array(self.keys(self.source(study)), pa.large_string())

    def _codes(self, study: "Study", asked: list[str]) -> list[int]:
        if self.keys is None:
            return self._numbers(study, asked)
        keys = pc.utf8_lower(self._keys(study))
        spelled = pc.utf8_lower(pa.array(asked, keys.type)).to_pylist()
        if self.stage:
            known = keys.to_pylist()
            usual = {
                one: key for same in self.synonyms for key in same if key in known for one in same
            }
            spelled = ["-".join(usual.get(key, key).split()) for key in spelled]
            if unknown := [key for key in spelled if key not in known]:
                listed = ", ".join([*filter(None, known)][:_MOST_LISTED])
                raise InputError(f"There is no {self.noun} “{unknown[0]}”. There are: {listed}.")
        return list(pc.indices_nonzero(pc.is_in(keys, pa.array(spelled, keys.type))).to_pylist())

    def _numbers(self, study: "Study", asked: list[str]) -> list[int]:
        last = len(self.labels(study)) - 1
        for value in asked:
            if not (value.isdecimal() and len(value) < 10):
                raise InputError(f"A {self.noun} is chosen by its number, not by “{value}”.")
            if int(value) > last:
                raise InputError(f"There is no {self.noun} {value}. They run from 1 to {last}.")
        return sorted(map(int, asked))
