"""A study seen without its people. docs/privacy.md says what that does and does not protect.

Stages still run on the real data, so every number stays the same. Panels get a data set that has
no names, texts, ids or attributes, and results from which identifying words are gone.
"""

import base64
import hmac
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.analysis.identifying import HIDDEN, Identifiers, shown_words
from polardash.analysis.tokens import Terms, split_words
from polardash.dataset import Dataset, account_key
from polardash.errors import InputError, Unavailable
from polardash.pipeline import network, vocabulary
from polardash.pipeline.scope import Scope
from polardash.pipeline.stage import Stage
from polardash.pipeline.study import Lens, Study

SMALLEST_GROUP = 10
_PERSONAL_COLUMN = re.compile(r"(^|_)(id|name|handle|location|description|bio|url|email)s?($|_)")
_TOKEN = re.compile(r"https?://\S+|[@#]?\w+(?:[.@-]\w+)*")
# The stages whose results quote the texts, and the fields that do.
_QUOTING_FIELDS = {
    "text_topics": ("names", "words"),
    "hashtag_controversy": ("names",),
    "hashtag_kin": ("names",),
}


class _Faceless(Dataset):
    """The same rows under pseudonyms."""

    def __init__(self, real: Dataset, handles: pa.Array) -> None:
        counts = {
            name: value for name, value in real.facts.receipt.items() if isinstance(value, int)
        }
        files = [
            {**entry, "file": f"file {n}"} for n, entry in enumerate(real.facts.receipt["files"], 1)
        ]
        skipped = real.facts.receipt["skipped"]
        receipt: dict[str, Any] = counts | {
            "files": files,
            "skipped": skipped,
            "examples": {reason: [] for reason in skipped},
            "notes": [],
        }
        hidden = {
            "accounts": pa.table({"handle": handles}),
            "attributes": pa.table({}),
            "texts": pa.table(
                {"text": pa.repeat(pa.scalar("", pa.large_string()), len(real.texts))}
            ),
            "post_ids": pa.table({"id": pa.nulls(len(real.posts), pa.large_string())}),
        }
        super().__init__(
            lambda name: hidden[name] if name in hidden else real.table(name),
            replace(real.facts, receipt=receipt),
        )
        self.posts = real.posts

    def find(self, name: str) -> int | None:
        row = pc.index(self.keys, account_key(name)).as_py()
        return None if row < 0 else row


class Mask(Lens):
    def __init__(self, study: Study, secret: bytes, public: Iterable[str] = ()) -> None:
        self._study, data = study, study.data
        self._public = {}
        for name in public:
            if (row := data.find(name)) is None:
                raise InputError(f"--public names “{name}”, which is not in the data.")
            self._public[account_key(name)] = row
        self._key = hmac.digest(secret, repr(sorted(self._public)).encode(), "sha256").hex()
        names = [
            handle if key in self._public else _pseudonym(secret, key)
            for handle, key in zip(data.handles.to_pylist(), data.keys.to_pylist(), strict=True)
        ]
        self.data = _Faceless(data, pa.array(names, pa.large_string()))

    @property
    def key(self) -> str:
        return self._key

    def over(self, study: Study) -> Study:
        return replace(
            study, data=self.data, hidden=study.data, lenses=(self,), smallest_group=SMALLEST_GROUP
        )

    def affects(self, stage: Stage[Any]) -> bool:
        return stage in (network.community_names, vocabulary.terms) or stage.name in _QUOTING_FIELDS

    def show(self, study: Study, stage: Stage[Any], result: Any) -> Any:
        if stage is network.community_names:
            return stage.run(
                self.data, study.stored(network.graph), study.stored(network.communities)
            )
        if stage is vocabulary.terms:
            return self._masked_terms(result)
        fields = {name: self._each(getattr(result, name)) for name in _QUOTING_FIELDS[stage.name]}
        return replace(result, **fields)

    def check(self, scope: Scope) -> None:
        """Refuse a filter that would single people out."""
        for option in ("leaders", "topic_keywords"):
            if scope.selection.get(option):
                raise Unavailable(f"Accounts are pseudonymous, so “{option}” cannot be changed.")
        for name in scope.selection.attributes:
            if _PERSONAL_COLUMN.search(name):
                raise Unavailable(f"Accounts are pseudonymous, so “{name}” cannot filter them.")
        if keywords := scope.selection.keywords:
            for keyword in filter(str.strip, keywords.split(",")):
                words = split_words(pc.utf8_lower(pa.array([keyword])))[0].as_py()
                allowed = all(word in self._shown and word[0] != "@" for word in words)
                if not (allowed and 0 < len(words) <= 2) or "*" in keyword or "://" in keyword:
                    raise Unavailable(
                        "Accounts are pseudonymous, so only common words that name no one can be "
                        "searched, one or two at a time."
                    )
        if scope.narrows_accounts and scope.members.sum() < SMALLEST_GROUP:
            raise Unavailable(
                f"Fewer than {SMALLEST_GROUP} accounts are too few to stay anonymous."
            )

    def account(self, name: str) -> str:
        row = self._study.data.find(name)
        return HIDDEN if row is None else self.data.handles[row].as_py()

    def text(self, written: str) -> str:
        """What the user wrote, such as a note, without the accounts that it names."""

        def replaced(match: re.Match[str]) -> str:
            token, bare = match[0], account_key(match[0]).lstrip("#")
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

        return _TOKEN.sub(replaced, written)

    def _each(self, value: Any) -> Any:
        return self.text(value) if isinstance(value, str) else [self._each(part) for part in value]

    @cached_property
    def _identifiers(self) -> Identifiers:
        data = self._study.data
        private = np.ones(data.account_count, bool)
        private[list(self._public.values())] = False
        described = [
            column
            for name, column in data.attributes.items()
            if re.search(r"(^|_)(id|name)$", name)
        ]
        names = [
            [v for column in described for v in column.filter(rows).to_pylist() if v]
            for rows in (private, ~private)
        ]
        terms = self._study.stored(vocabulary.terms) if len(data.texts) else None
        common = vocabulary.stop_words_of("en")
        return Identifiers.of(
            data.keys.filter(private).to_pylist(),
            names[0],
            [*names[1], *self._public],
            terms,
            common,
        )

    @cached_property
    def _shown(self) -> set[str]:
        return shown_words(self._study.stored(vocabulary.terms), self._identifiers)

    def _masked_terms(self, terms: Terms) -> Terms:
        def masked(word: str) -> str:
            if word[0] == "@":
                return self.text(word).replace(f"@{HIDDEN}", HIDDEN)
            return word if word in self._shown else HIDDEN

        words = pa.array(map(masked, terms.words.to_pylist()), terms.words.type)
        unchanged = pc.equal(words, terms.words).take(terms.word)
        spellings = pc.if_else(unchanged, terms.spellings, words.take(terms.word))
        return replace(
            terms,
            words=words,
            spellings=spellings,
            links=pa.nulls(len(terms.links), terms.links.type),
        )


def _pseudonym(secret: bytes, key: str) -> str:
    return (
        "anon-"
        + base64.b32encode(hmac.digest(secret, key.encode(), "sha256")[:10])[:10].decode().lower()
    )
