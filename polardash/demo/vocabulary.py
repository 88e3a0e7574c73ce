"""The demo's words and cast, read from data/demo."""

import tomllib
from dataclasses import dataclass, field
from typing import Any

from polardash.resources import DATA

LEFT, RIGHT = -1, 1


@dataclass(frozen=True)
class Voice:
    """How one camp talks about one topic."""

    tags: list[str]
    claims: list[str]
    closers: list[str]


@dataclass(frozen=True, eq=False)
class Topic:
    """A subject of posts. An event is a topic that comes up only from `day`, for a few days."""

    name: str
    news: list[str]
    voices: dict[int, Voice]
    bridging: bool
    day: int = 0
    surge: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Stance:
    tags: list[str]
    lines: list[str]


@dataclass(frozen=True, eq=False)
class Community:
    name: str
    size: int
    right: float
    science: float
    moderate: float
    topics: list[str]
    tags: list[str]
    states: list[str]
    leaders: list[list[str]]

    @property
    def mixed(self) -> bool:
        return 0 < self.right < 1


@dataclass(frozen=True)
class Site:
    domain: str
    political: float
    science: float
    moderacy: float
    account: list[str] | None


@dataclass(frozen=True)
class State:
    code: str
    size: float
    skew: float
    cities: list[str]


@dataclass(frozen=True)
class Campaign:
    promotes: str
    members: int
    client: str
    topic: str
    lines: list[str]


@dataclass(frozen=True)
class Vocabulary:
    topics: list[Topic]
    events: list[Topic]
    debate_tag: str
    stances: dict[str, Stance]
    openers: dict[str, list[str]]
    communities: list[Community]
    sites: list[Site]
    adjectives: list[str]
    nouns: list[str]
    vague_locations: list[str]
    states: dict[str, State]
    campaign: Campaign


def load_vocabulary() -> Vocabulary:
    voices, cast, residents = _read("voices"), _read("cast"), _read("residents")
    return Vocabulary(
        topics=[_topic(name, table) for name, table in _read("topics").items()],
        events=[_topic(name, table) for name, table in _read("events").items()],
        debate_tag=voices["debate_tag"],
        stances={name: Stance(**table) for name, table in voices["stances"].items()},
        openers=voices["openers"],
        communities=[Community(**table) for table in cast["communities"]],
        sites=[_site(domain, table) for domain, table in cast["sites"].items()],
        adjectives=residents["adjectives"],
        nouns=residents["nouns"],
        vague_locations=residents["vague_locations"],
        states={code: State(code, *row) for code, row in residents["states"].items()},
        campaign=Campaign(**_read("campaign")),
    )


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / "demo" / f"{name}.toml").read_text(encoding="utf-8"))


def _topic(name: str, table: dict[str, Any]) -> Topic:
    bridging = "shared" in table
    left, right = ("shared", "shared") if bridging else ("left", "right")
    voices = {LEFT: Voice(**table[left]), RIGHT: Voice(**table[right])}
    return Topic(name, table["news"], voices, bridging, table.get("day", 0), table.get("surge", []))


def _site(domain: str, table: dict[str, Any]) -> Site:
    political, science, moderacy = table["scores"]
    return Site(domain, political, science, moderacy, table.get("account"))
