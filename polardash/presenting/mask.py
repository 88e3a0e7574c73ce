"""A study seen without its people. docs/presenting.md says what that protects, and what not.

Stages still run on the real data, so scores and measures stay the same. Panels get a data set
without names, texts, ids or attributes, and results from which identifying words are gone.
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
from scipy import sparse

from polardash.core.dataset import NONE, Dataset, account_key
from polardash.core.privacy import HIDDEN
from polardash.core.scope import Scope
from polardash.core.stage import Stage
from polardash.core.study import Lens, Study
from polardash.errors import InputError, Unavailable
from polardash.features.communities.stages import communities, community_names
from polardash.features.text import stages as text_stages
from polardash.features.text.methods.identifying import Identifiers, shown_words
from polardash.features.text.methods.tokens import Terms, split_words
from polardash.features.text.stages import stop_words_of
from polardash.features.ties.stages import graph
from polardash.features.topics.stages import text_topics

SMALLEST_GROUP = 10
_TOKEN = re.compile(r"https?://\S+|[@#]?\w+(?:[.@-]\w+)*")
_RUN_OF_WORDS = re.compile(r"(?<![\w@#/.-])\w+(?:\.? \w+)+")
_LONGEST_NAME = 4
_PSEUDONYM = re.compile(r"anon-[a-z2-7]{10}")
# The stages whose results list hashtags, as `names`.
_LISTING_HASHTAGS = ("hashtag_controversy", "hashtag_kin")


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
        self._public = {account_key(name): data.find(name) for name in public}
        for name in self._public:
            if not is_in_a_name(data, name):
                raise InputError(f"“{name}” is listed as public, but is in no account's name.")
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
        worded = (community_names, text_stages.terms, text_topics)
        return stage in worded or stage.name in _LISTING_HASHTAGS

    def show(self, study: Study, stage: Stage[Any], result: Any) -> Any:
        if stage is community_names:
            return stage.run(self.data, study.stored(graph), study.stored(communities))
        if stage is text_stages.terms:
            return self._masked_terms(result)
        if stage is not text_topics:
            return replace(
                result, names=[n if n.lower() in self._shown else HIDDEN for n in result.names]
            )
        words = [
            [word for word in listed if word.lower() in self._shown] for listed in result.words
        ]
        own = study.settings.topic_keywords
        names = map(self.text, result.names) if own else (", ".join(top[:3]) for top in words)
        return replace(result, words=words, names=list(names))

    def check(self, scope: Scope) -> None:
        """Refuse a filter that would single people out."""
        for option in ("leaders", "topic_keywords"):
            if scope.selection.get(option):
                raise Unavailable(f"Accounts are pseudonymous, so “{option}” cannot be changed.")
        if scope.selection.attributes:
            raise Unavailable("Accounts are pseudonymous, so their attributes cannot filter them.")
        if keywords := scope.selection.keywords:
            for keyword in filter(str.strip, keywords.split(",")):
                words = split_words(pc.utf8_lower(pa.array([keyword])))[0].as_py()
                allowed = all(word in self._shown and word[0] != "@" for word in words)
                if not (allowed and 0 < len(words) <= 2) or "*" in keyword or "://" in keyword:
                    raise Unavailable(
                        "Accounts are pseudonymous, so only common words that name no one can be "
                        "searched, one or two at a time."
                    )
        if not scope.is_everything:
            authors = np.count_nonzero(scope.authors)
            if 0 < authors < SMALLEST_GROUP or scope.members.sum() < SMALLEST_GROUP:
                raise Unavailable(
                    f"Fewer than {SMALLEST_GROUP} authors are too few to stay anonymous."
                )

    def account(self, name: str) -> str:
        row = self._study.data.find(name)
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
        data = self._study.data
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
        data = self._study.data
        written = data.posts.text != NONE
        pairs = data.posts.author[written], data.posts.text[written]
        posted = sparse.csr_array(
            (np.ones(len(pairs[0]), np.float32), pairs), (data.account_count, len(data.texts))
        )
        return shown_words(
            self._study.stored(text_stages.terms), posted, SMALLEST_GROUP, self._identifiers
        )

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
