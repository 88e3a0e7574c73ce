"""The choices that change results. Each stage is keyed by the ones it uses."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from polardash.errors import InputError

RELATIONS = {"repost": "reposts", "reply": "replies", "quote": "quotes", "mention": "mentions"}
COMMUNITY_METHODS = {"louvain": "Louvain", "leiden": "Leiden", "infomap": "InfoMap"}
RESOLUTION_RANGE = (0.01, 10.0)
TOPIC_MODELS = {"nmf": "NMF", "lda": "LDA"}
TOPIC_COUNT_RANGE = (2, 50)
EMBEDDINGS = {"learnt": "Learnt here", "pretrained": "Pretrained"}
MOST_LEADERS = 12
# The domain table's columns with a fixed meaning. Any other is a dimension of the user's own.
DIMENSIONS, OUTLET_ACCOUNTS = ("political", "science", "moderacy"), "accounts"


@dataclass(frozen=True)
class Settings:
    """How a data set is analysed. docs/commands.md and docs/methods/ describe each field."""

    relation: str = "repost"
    method: str = "louvain"
    resolution: float = 1.0
    seed: int = 0
    left: tuple[str, ...] = ()
    right: tuple[str, ...] = ()
    labels: str = ""
    outlets: tuple[str, ...] = ()
    language: str = ""
    stop_words: tuple[str, ...] = ()
    topic_model: str = "nmf"
    topic_count: int = 0
    topic_keywords: str = ""
    leaders: tuple[str, ...] = ()
    embedding: str = "learnt"

    def __post_init__(self) -> None:
        # One spelling per value, so that equal settings give equal keys.
        for name in ("left", "right", "outlets", "stop_words", "leaders"):
            given = getattr(self, name)
            names = given.split(",") if isinstance(given, str) else given
            object.__setattr__(self, name, tuple(sorted({str(n).strip() for n in names} - {""})))
        for name in ("relation", "method", "language", "topic_model", "embedding"):
            object.__setattr__(self, name, getattr(self, name).strip().lower())
        object.__setattr__(self, "resolution", _resolution(self.resolution))
        object.__setattr__(self, "topic_count", _topic_count(self.topic_count))
        lists = "; ".join(
            f"{n}: {words}" for n, words in keyword_topics(self.topic_keywords).items()
        )
        object.__setattr__(self, "topic_keywords", lists)
        _require_one_of("topic model", self.topic_model, TOPIC_MODELS)
        _require_one_of("embedding", self.embedding, EMBEDDINGS)
        if len(self.leaders) > MOST_LEADERS:
            raise InputError(f"Name at most {MOST_LEADERS} leaders, not {len(self.leaders)}.")
        _require_one_of("relation", self.relation, RELATIONS)
        _require_one_of("method", self.method, COMMUNITY_METHODS)
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**30:
            raise InputError(f"The seed must be a whole number from 0 to {2**30 - 1:,}.")


def asking_for_model(changes: dict[str, Any]) -> dict[str, Any]:
    """To choose a topic model or a number of topics is to give up the earlier keyword lists."""
    asked = changes.keys() & {"topic_model", "topic_count"}
    return {"topic_keywords": ""} | changes if asked else changes


def keyword_topics(given: str | Mapping[str, str | Iterable[str]]) -> dict[str, str]:
    """The keywords of each named topic, from `Health: mask, vaccin*; Courts: judge` or a mapping.

    A list without a name is named by its first keyword. `none` stands for no lists.
    """
    if not isinstance(given, str):
        given = ";".join(
            f"{name}: {words if isinstance(words, str) else ','.join(words)}"
            for name, words in given.items()
        )
    topics: dict[str, str] = {}
    for line in re.split(r"[;\n]", "" if given.strip() == "none" else given):
        *named, listed = re.split(r":(?!//)", line, maxsplit=1)
        words = [word.strip() for word in listed.split(",") if word.strip("* \t\r")]
        name = "".join(named).strip() or "".join(words[:1])
        if name and not words:
            raise InputError(f"The topic “{name}” has no keywords. Write “{name}: one, another”.")
        if name in topics:
            raise InputError(f"Two topics are named “{name}”. Give each its own name.")
        if name:
            topics[name] = ", ".join(words)
    if len(topics) > TOPIC_COUNT_RANGE[1]:
        raise InputError(f"Give at most {TOPIC_COUNT_RANGE[1]} topics, not {len(topics)}.")
    return topics


def _topic_count(given: int | str) -> int:
    low, high = TOPIC_COUNT_RANGE
    if str(given).strip() not in map(str, (0, *range(low, high + 1))):
        raise InputError(
            f"The number of topics must be from {low} to {high}, or 0 to choose it by coherence, "
            f"not “{given}”."
        )
    return int(given)


def _resolution(given: float | str) -> float:
    low, high = RESOLUTION_RANGE
    try:
        value = float(given)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise InputError(f"The resolution must be a number from {low} to {high:g}, not “{given}”.")
    return value


def _require_one_of(name: str, value: str, choices: dict[str, str]) -> None:
    if value not in choices:
        raise InputError(f"The {name} must be one of {', '.join(choices)}, not “{value}”.")
