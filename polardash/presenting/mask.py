"""A study seen without its people. docs/presenting.md says what that protects, and what not.

Stages still run on the real data, so scores and measures stay the same. Panels get a data set
without names, texts, ids or attributes, and each result through its stage's rule for text.
"""

import base64
import hmac
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from polardash.core.dataset import NONE, Dataset, account_key
from polardash.core.privacy import HIDDEN, SMALLEST_GROUP
from polardash.core.scope import Scope
from polardash.core.selection import ATTRIBUTE_PREFIX, POST_PREFIX
from polardash.core.settings import CONTROLS, SHARED_SETTINGS, Settings
from polardash.core.stage import STAGES, Stage
from polardash.core.study import Study
from polardash.errors import InputError, Unavailable
from polardash.features.text import stages as text_stages
from polardash.features.text.methods.identifying import Identifiers, shown_words
from polardash.features.text.stages import stop_words_of
from polardash.presenting.faceless import Faceless

_TOKEN = re.compile(r"https?://\S+|[@#]?\w+(?:[.@-]\w+)*")
_RUN_OF_WORDS = re.compile(r"(?<![\w@#/.-])\w+(?:\.? \w+)+")
_LONGEST_NAME = 4
_PSEUDONYM = re.compile(r"anon-[a-z2-7]{10}")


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
        return self.mask.text(written)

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
    def __init__(self, study: Study, secret: bytes, public: Iterable[str] = ()) -> None:
        self._study = study
        self.real = data = study.data
        self._public = {account_key(name): data.find(name) for name in public}
        for name in self._public:
            if not is_in_a_name(data, name):
                raise InputError(f"“{name}” is listed as public, but is in no account's name.")
        self._key = hmac.digest(secret, repr(sorted(self._public)).encode(), "sha256").hex()
        names = [
            handle if key in self._public else _pseudonym(secret, key)
            for handle, key in zip(data.handles.to_pylist(), data.keys.to_pylist(), strict=True)
        ]
        self.data = Faceless(data, pa.array(names, pa.large_string()))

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
        """A phrase is shown if each of its words is."""
        return word if self._shown.issuperset(word.lower().split(" ")) else HIDDEN

    def account(self, name: str) -> str:
        row = self.real.find(name)
        return HIDDEN if row is None else self.data.handles[row].as_py()

    def text(self, written: str) -> str:
        """What the user wrote, such as a note, without the accounts that it names."""

        def replaced(match: re.Match[str]) -> str:
            token, bare = match[0], account_key(match[0]).lstrip("#")
            if _PSEUDONYM.fullmatch(token):
                return token
            if token[0] == "@" or (
                bare in self._identifiers.handles and self._identifiers.name_someone(bare)
            ):
                return "@" * (token[0] == "@") + self.account(bare)
            parts = re.split(r"[.@-]", token.lower())
            return (
                HIDDEN
                if "://" in token or any(map(self._identifiers.name_someone, parts))
                else token
            )

        return _TOKEN.sub(replaced, _RUN_OF_WORDS.sub(self._without_full_names, written))

    def _without_full_names(self, run: re.Match[str]) -> str:
        """“Mike Lee” names someone, even where many are called Mike and many Lee."""
        words, start = run[0].split(" "), 0
        while start < len(words):
            for end in range(min(start + _LONGEST_NAME, len(words)), start + 1, -1):
                joined = "".join(words[start:end]).replace(".", "").lower()
                capitals = words[start][0].isupper() and words[end - 1][0].isupper()
                if capitals and joined in self._identifiers.names:
                    words[start:end] = [self.account(joined) + "." * words[end - 1].endswith(".")]
                    break
            start += 1
        return " ".join(words)

    @cached_property
    def _identifiers(self) -> Identifiers:
        data = self.real
        private = np.ones(data.account_count, bool)
        private[[row for row in self._public.values() if row is not None]] = False
        described = _naming_columns(data)
        names = [
            [v for column in described for v in column.filter(rows).to_pylist() if v]
            for rows in (private, ~private)
        ]
        terms = self._study.stored(text_stages.terms) if len(data.texts) else None
        taking_part = np.zeros(data.account_count + 1, bool)
        taking_part[data.posts.author] = taking_part[data.posts.target] = True
        active, mentioned = (
            data.keys.filter(private & rows).to_pylist()
            for rows in (taking_part[:-1], ~taking_part[:-1])
        )
        public = [*names[1], *self._public]
        return Identifiers.of(active, mentioned, names[0], public, terms, stop_words_of("en"))

    @cached_property
    def _shown(self) -> set[str]:
        data = self.real
        written = data.posts.text != NONE
        pairs = data.posts.author[written], data.posts.text[written]
        posted = sparse.csr_array(
            (np.ones(len(pairs[0]), np.float32), pairs), (data.account_count, len(data.texts))
        )
        return shown_words(
            self._study.stored(text_stages.terms), posted, SMALLEST_GROUP, self._identifiers
        )


def is_in_a_name(data: Dataset, word: str) -> bool:
    return data.find(word) is not None or any(
        pc.any(pc.match_substring(column.dictionary, word, ignore_case=True)).as_py()
        for column in _naming_columns(data)
    )


def _naming_columns(data: Dataset) -> list[pa.DictionaryArray]:
    return [
        column for name, column in data.attributes.items() if re.search(r"(^|_)(id|name)$", name)
    ]


def _pseudonym(secret: bytes, key: str) -> str:
    return (
        "anon-"
        + base64.b32encode(hmac.digest(secret, key.encode(), "sha256")[:10])[:10].decode().lower()
    )
