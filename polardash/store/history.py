"""What each import and addition brought to a data set."""

import secrets
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

COUNTS = ("posts", "authors", "reposts", "replies", "quotes", "follows", "domains")


@dataclass(frozen=True)
class FileRead:
    file: str
    format: str
    rows: int


@dataclass(frozen=True)
class Step:
    """An import or an addition. `counts` says by how much each of COUNTS grew.

    `before` is the fingerprint of the tables that it was added to, while those are kept.
    """

    id: str
    time: int
    files: list[FileRead] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    before: str = ""


def new_step_id() -> str:
    return secrets.token_hex(6)


def step_between(
    earlier: dict[str, Any], later: dict[str, Any], step_id: str = "", before: str = ""
) -> Step:
    """The difference between two receipts. For an import, the earlier one is empty."""
    known_notes = set(_notes(earlier))
    return Step(
        step_id or new_step_id(),
        int(time.time()),
        list((_files(later) - _files(earlier)).elements()),
        {name: later[name] - earlier.get(name, 0) for name in COUNTS},
        dict(_skipped(later) - _skipped(earlier)),
        [note for note in _notes(later) if note not in known_notes],
        before,
    )


def _accounts(receipt: dict[str, Any]) -> list[dict[str, Any]]:
    return [receipt, *receipt["companions"].values()] if receipt else []


def _files(receipt: dict[str, Any]) -> Counter[FileRead]:
    return Counter(FileRead(f["file"], f["format"], f["rows"]) for f in receipt.get("files", ()))


def _skipped(receipt: dict[str, Any]) -> Counter[str]:
    return sum((Counter(account["skipped"]) for account in _accounts(receipt)), Counter())


def _notes(receipt: dict[str, Any]) -> list[str]:
    return list(dict.fromkeys(note for account in _accounts(receipt) for note in account["notes"]))
