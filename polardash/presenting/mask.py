"""A study seen without its people. docs/presenting.md says what that protects, and what not.

Stages still run on the real data, so scores and measures stay the same. Panels get a data set
without names, texts, ids or attributes, and each result through its stage's rule for text.
"""

import base64
import hmac
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE
from polardash.core.privacy import HIDDEN, SMALLEST_GROUP
from polardash.core.scope import Scope
from polardash.core.selection import ATTRIBUTE_PREFIX, POST_PREFIX
from polardash.core.settings import CONTROLS, SHARED_SETTINGS, Settings
from polardash.core.stage import STAGES, Stage
from polardash.core.study import Study
from polardash.errors import Unavailable
from polardash.features.text import stages as text_stages
from polardash.features.text.methods.identifying import Identifiers, shown_words
from polardash.features.text.methods.tokens import Terms
from polardash.features.text.stop_words import stop_words_of
from polardash.presenting.faceless import Faceless
from polardash.presenting.marks import Marker
from polardash.presenting.own_text import OwnText
from polardash.presenting.public import Public, naming_columns

T = TypeVar("T")
_QUOTED = re.compile("(?<=“)[^”]+")


@dataclass(frozen=True)
class _Veil:
    """A mask as one stage's rule uses it."""

    mask: "Mask"
    study: Study
    stage: Stage[Any] | None = None

    @property
    def settings(self) -> Settings:
        return self.study.settings

    def account(self, name: str) -> str:
        return self.mask.account(name)

    def word(self, word: str) -> str:
        return self.mask.word(word)

    def text(self, written: str) -> str:
        self.mask.in_results[written] = None
        return self.mask.own_text(written).sent

    def message(self, message: str) -> str:
        def quoted(match: re.Match[str]) -> str:
            return self.mask.own_text(match[0]).without(marked=True)

        return _QUOTED.sub(quoted, self.mask.own_text(message).without(marked=False))

    def remade(self) -> Any:
        assert self.stage is not None
        study, arguments = self.study, {}
        for name in self.stage.inputs:
            if name in STAGES:
                arguments[name] = study.optional(STAGES[name])
            else:
                arguments[name] = study.data if name == "data" else study.argument(self.stage, name)
        return self.stage.run(**arguments)


class Mask:
    """`public` is what the user lets out. `in_results` notes their texts that rules asked about."""

    def __init__(self, study: Study, secret: bytes, public: Iterable[str] = ()) -> None:
        self._study, self.real = study, study.data
        self.public = Public.of(self.real, public)
        self.in_results: dict[str, None] = {}
        self._people_key = hmac.digest(secret, repr(self.public.people).encode(), "sha256").hex()
        self._key = self._people_key + repr(sorted(self.public.texts))
        self.data = self._remembered("data", lambda: Faceless(self.real, self._handles(secret)))

    @property
    def key(self) -> str:
        return self._key

    def over(self, study: Study) -> Study:
        return replace(study, data=self.data, mask=self)

    def veil(self, study: Study) -> _Veil:
        return _Veil(self, study)

    def affects(self, stage: Stage[Any]) -> bool:
        return True

    def show(self, study: Study, stage: Stage[Any], result: Any) -> Any:
        return stage.text(_Veil(self, study, stage), result)

    def check_options(self, study: Study) -> None:
        # Typed text could ask whether a name or a rare word is in the data.
        for name in SHARED_SETTINGS:
            is_typed = name not in CONTROLS or CONTROLS[name].example
            if is_typed and study.selection.get(name):
                raise Unavailable(f"Accounts are pseudonymous, so “{name}” cannot be changed.")

    def check(self, study: Study, scope: Scope) -> None:
        self.check_options(study)
        for name in study.selection.names:
            if name.startswith((ATTRIBUTE_PREFIX, POST_PREFIX)):
                raise Unavailable("Accounts are pseudonymous, so your columns cannot filter them.")
        if not scope.is_everything:
            authors = np.count_nonzero(scope.authors)
            if 0 < authors < SMALLEST_GROUP or scope.members.sum() < SMALLEST_GROUP:
                raise Unavailable(
                    f"Fewer than {SMALLEST_GROUP} authors are too few to stay anonymous."
                )

    def word(self, word: str) -> str:
        """A phrase is shown if each of its words is, and they are no one's name together."""
        words = word.lower().split(" ")
        is_name = len(words) > 1 and "".join(words) in self._identifiers.names
        return word if self._shown.issuperset(words) and not is_name else HIDDEN

    def account(self, name: str) -> str:
        row = self.real.find(name)
        return HIDDEN if row is None else self.data.handles[row].as_py()

    def own_text(self, written: str) -> OwnText:
        marks = self._remembered("marks", dict)
        if written not in marks:
            marks[written] = self._marker.marks(written)
        handles = self.data.handles
        return OwnText(written, marks[written], self.public.texts, lambda row: handles[row].as_py())

    def _remembered(self, name: str, make: Callable[[], T]) -> T:
        """For all masks that keep the same people, whatever is decided about texts."""
        return self._study.memory.get(f"mask {name} {self._people_key}", make)

    def _handles(self, secret: bytes) -> pa.Array:
        pseudonyms = [_pseudonym(secret, key) for key in self.real.keys.to_pylist()]
        return pc.if_else(
            self.public.accounts, self.real.handles, pa.array(pseudonyms, pa.large_string())
        )

    @property
    def _terms(self) -> Terms | None:
        return self._study.stored(text_stages.terms) if len(self.real.texts) else None

    @cached_property
    def _marker(self) -> Marker:
        return Marker(self.real, self._terms, self.public)

    @cached_property
    def _identifiers(self) -> Identifiers:
        return self._remembered("identifiers", self._find_identifiers)

    @cached_property
    def _shown(self) -> set[str]:
        return self._remembered("words", self._find_shown)

    def _find_identifiers(self) -> Identifiers:
        data, private = self.real, ~self.public.accounts
        described = naming_columns(data).values()
        names = [
            [v for column in described for v in column.filter(rows).to_pylist() if v]
            for rows in (private, ~private)
        ]
        taking_part = np.zeros(data.account_count + 1, bool)
        taking_part[data.posts.author] = taking_part[data.posts.target] = True
        active, mentioned = (
            data.keys.filter(private & rows).to_pylist()
            for rows in (taking_part[:-1], ~taking_part[:-1])
        )
        public = [*names[1], *self.public.words]
        return Identifiers.of(active, mentioned, names[0], public, self._terms, stop_words_of("en"))

    def _find_shown(self) -> set[str]:
        data = self.real
        written = data.posts.text != NONE
        pairs = data.posts.author[written], data.posts.text[written]
        posted = sparse.csr_array(
            (np.ones(len(pairs[0]), np.float32), pairs), (data.account_count, len(data.texts))
        )
        return shown_words(
            self._study.stored(text_stages.terms), posted, SMALLEST_GROUP, self._identifiers
        )


def _pseudonym(secret: bytes, key: str) -> str:
    return (
        "anon-"
        + base64.b32encode(hmac.digest(secret, key.encode(), "sha256")[:10])[:10].decode().lower()
    )
