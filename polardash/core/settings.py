"""The choices that change results. Each stage is keyed by the ones it uses."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from polardash.errors import InputError

RELATIONS = {"repost": "reposts", "reply": "replies", "quote": "quotes", "mention": "mentions"}
AUTO = "auto"
RELATION_CHOICES = {AUTO: "Chosen from the data", **RELATIONS}
MOST_AXES = 5
SIDE_SOURCES = {
    AUTO: "All that the data has",
    "ties": "Ties alone",
    "follows": "Follows alone",
    "links": "Links alone",
    "text": "Text alone",
}
_AXES = {0: "None"} | {n: f"Axis {n}" for n in range(1, MOST_AXES + 1)}
COMMUNITY_METHODS = {"louvain": "Louvain", "leiden": "Leiden", "infomap": "InfoMap"}
RESOLUTION_RANGE = (0.01, 10.0)
TOPIC_MODELS = {
    "words": "Shared words",
    "embeddings": "Sentence model",
    "nmf": "NMF",
    "lda": "LDA",
}
TOPIC_COUNT_RANGE = (2, 50)
_TOPIC_COUNTS = {0: "Chosen from the data"} | {
    n: str(n) for n in range(2, TOPIC_COUNT_RANGE[1] + 1)
}
MOST_CAMPS = 12
_CAMP_COUNTS = {0: "Found from the data"} | {n: str(n) for n in range(2, MOST_CAMPS + 1)}
EMBEDDINGS = {"learnt": "Learnt here", "pretrained": "Pretrained"}
COORDINATION_EVIDENCE = {
    "all": "All",
    "reposts": "Reposts",
    "links": "Links",
    "replies": "Replies",
    "texts": "Wording",
    "rings": "Rings",
}
MOST_LEADERS = 12
# The domain table's columns with a fixed meaning. Any other is a dimension of the user's own.
DIMENSIONS, OUTLET_ACCOUNTS = ("political", "science", "moderacy"), "accounts"


@dataclass(frozen=True)
class Control:
    """A setting's field in a menu of the filter bar: `method`, or a signal's name.

    It offers `choices`, a number within `limits`, or else lines of text like `example`.
    """

    menu: str
    label: str
    choices: Mapping[Any, str] | None = None
    limits: tuple[float, float] | None = None
    example: str = ""
    note: str = ""
    applies: Callable[["Settings"], bool] = lambda settings: True


def _setting(
    default: Any, meaning: str, control: Control | None = None, shared: bool = False
) -> Any:
    """`meaning` is the command line's help. One with a control is `shared`: the URL can set it."""
    about = {"meaning": meaning, "control": control, "shared": shared or control is not None}
    return field(default=default, metadata=about)


@dataclass(frozen=True)
class Settings:
    """How a data set is analysed. docs/commands.md and docs/methods/ describe each field."""

    relation: str = _setting(
        AUTO,
        "The ties: repost, reply, quote or mention (default auto: chosen from the data).",
        Control("method", "Ties", RELATION_CHOICES),
    )
    sides_from: str = _setting(
        AUTO,
        "Sides from ties, follows, links or text alone (default auto: all that the data has).",
        Control("method", "Sides from", SIDE_SOURCES, applies=lambda settings: not settings.axis),
    )
    axis: int = _setting(
        0,
        "Take the sides from this axis of the page Sides from text (default 0: none).",
        Control("method", "Sides on an axis of the text", _AXES, applies=lambda s: bool(s.axis)),
    )
    camps: int = _setting(
        0,
        f"The number of camps, from 2 to {MOST_CAMPS} (default 0: found from the data).",
        Control("method", "Number of camps", _CAMP_COUNTS),
    )
    method: str = _setting(
        "louvain",
        "Communities by louvain (default), leiden or infomap.",
        Control("method", "Communities by", COMMUNITY_METHODS),
    )
    resolution: float = _setting(
        1.0,
        "From 0.01 to 10 (default 1). Higher gives smaller communities.",
        Control(
            "method",
            "Resolution (higher gives smaller communities)",
            limits=RESOLUTION_RANGE,
            applies=lambda settings: settings.method != "infomap",
        ),
    )
    seed: int = _setting(0, "Seed for all that is random (default 0).")
    left: tuple[str, ...] = _setting((), "Accounts, or values of --labels, that are Left: a,b,c.")
    right: tuple[str, ...] = _setting((), "Accounts, or values of --labels, that are Right.")
    labels: str = _setting("", "A column of the accounts table that gives sides or camps.")
    outlets: tuple[str, ...] = _setting((), "Score follows by PCA on just these accounts.")
    language: str = _setting("", "Stop-word languages, as de,en (default: detected).")
    stop_words: tuple[str, ...] = _setting((), "Further words to leave out of word lists.")
    topic_model: str = _setting(
        "words",
        "Topics by shared words (default), embeddings (a download), nmf or lda.",
        Control(
            "topic",
            "Model",
            TOPIC_MODELS,
            note="The sentence model is a 470 MB download from Hugging Face, and takes a minute.",
            applies=lambda s: not s.topic_keywords,
        ),
    )
    topic_count: int = _setting(
        0,
        "The number of topics, from 2 to 50 (default 0: chosen from the data).",
        Control("topic", "Number of topics", _TOPIC_COUNTS, applies=lambda s: not s.topic_keywords),
    )
    topic_keywords: str = _setting(
        "",
        "Your own topics, as 'Health: mask, vaccin*; Courts: judge'.",
        Control(
            "topic",
            "Your own topics, one to a line",
            example="Health: mask, vaccin*; Courts: judge, supreme court",
        ),
    )
    leaders: tuple[str, ...] = _setting(
        (), "The accounts of the engagement graph (default: the five most reposted).", shared=True
    )
    embedding: str = _setting(
        "learnt",
        "Text embeddings for ideology: learnt (default) or pretrained.",
        Control(
            "group",
            "Text embeddings",
            EMBEDDINGS,
            note="The pretrained model is a download from Hugging Face, and takes minutes to run.",
        ),
    )
    coordination_window: int = _setting(
        0,
        "Find coordination by a fixed rule, within these seconds (default 0: test against chance).",
        shared=True,
    )
    coordination_repeats: int = _setting(
        0, "Find coordination by a fixed rule, on so many shared items (default 0).", shared=True
    )
    coordination_evidence: str = _setting(
        "all",
        "Find coordination in all (default), or only reposts, links, replies, texts or rings.",
        shared=True,
    )
    post_labels: str = _setting(
        "", "A partly filled column of the posts, whose labels are extended to all.", shared=True
    )
    hostility: str = _setting(
        "lexicon", "Hostility from: lexicon (default), model (a download) or a column of the posts."
    )

    def __post_init__(self) -> None:
        # One spelling per value, so that equal settings give equal keys.
        for name in ("left", "right", "outlets", "stop_words", "leaders"):
            given = getattr(self, name)
            names = given.split(",") if isinstance(given, str) else given
            object.__setattr__(self, name, tuple(sorted({str(n).strip() for n in names} - {""})))
        for name in ("relation", "sides_from", "method", "language", "topic_model", "embedding"):
            object.__setattr__(self, name, getattr(self, name).strip().lower())
        object.__setattr__(self, "hostility", self.hostility.strip().lower() or "lexicon")
        object.__setattr__(self, "resolution", _resolution(self.resolution))
        object.__setattr__(self, "camps", _camp_count(self.camps))
        object.__setattr__(self, "topic_count", _topic_count(self.topic_count))
        lists = "; ".join(
            f"{n}: {words}" for n, words in keyword_topics(self.topic_keywords).items()
        )
        object.__setattr__(self, "topic_keywords", lists)
        _require_one_of("topic model", self.topic_model, TOPIC_MODELS)
        for name in ("window", "repeats"):
            given = getattr(self, f"coordination_{name}")
            object.__setattr__(self, f"coordination_{name}", _whole_number(name, given))
        _require_one_of("evidence", self.coordination_evidence, COORDINATION_EVIDENCE)
        _require_one_of("embedding", self.embedding, EMBEDDINGS)
        if len(self.leaders) > MOST_LEADERS:
            raise InputError(f"Name at most {MOST_LEADERS} leaders, not {len(self.leaders)}.")
        _require_one_of("relation", self.relation, RELATION_CHOICES)
        _require_one_of("source of sides", self.sides_from, SIDE_SOURCES)
        _require_one_of("axis", str(self.axis).strip(), {str(n): "" for n in _AXES})
        object.__setattr__(self, "axis", int(self.axis))
        _require_one_of("method", self.method, COMMUNITY_METHODS)
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**30:
            raise InputError(f"The seed must be a whole number from 0 to {2**30 - 1:,}.")


MEANINGS = {one.name: one.metadata["meaning"] for one in fields(Settings)}
CONTROLS = {
    one.name: one.metadata["control"] for one in fields(Settings) if one.metadata["control"]
}
SHARED_SETTINGS = tuple(one.name for one in fields(Settings) if one.metadata["shared"])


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


def _camp_count(given: int | str) -> int:
    if str(given).strip() not in map(str, _CAMP_COUNTS):
        raise InputError(
            f"The number of camps must be from 2 to {MOST_CAMPS}, or 0 to find it from the data, "
            f"not “{given}”."
        )
    return int(given)


def _topic_count(given: int | str) -> int:
    low, high = TOPIC_COUNT_RANGE
    if str(given).strip() not in map(str, (0, *range(low, high + 1))):
        raise InputError(
            f"The number of topics must be from {low} to {high}, or 0 to choose it from the data, "
            f"not “{given}”."
        )
    return int(given)


def _whole_number(name: str, given: int | str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", str(given).strip()):
        raise InputError(f"The {name} must be a whole number, or 0 for none, not “{given}”.")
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
