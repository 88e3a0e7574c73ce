"""The account of an import: every row is kept, or skipped for a stated reason."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

EXAMPLES_PER_REASON = 3
EXCERPT_LENGTH = 160
COMPANIONS = ("accounts", "follows", "domains", "post_columns")
DUPLICATE = "duplicate"
# How the note begins that lists the columns, which the Data page's preview shows as menus.
SUGGESTED = "Columns read by suggestion"


@dataclass
class Receipt:
    """`examples` says where the first rows skipped for a reason are, and `excerpts` quotes them."""

    files: list[dict[str, Any]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=dict)
    excerpts: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return sum(entry["rows"] for entry in self.files)

    def read(self, file: str, format: str, rows: int) -> None:
        self.files.append({"file": file, "format": format, "rows": rows})

    def skip(
        self, reason: str, count: int, places: Sequence[str], excerpts: Sequence[str] = ()
    ) -> None:
        if not count:
            return
        self.skipped[reason] += count
        known, quoted = self.examples.setdefault(reason, []), self.excerpts.setdefault(reason, [])
        for number, place in enumerate(places[: EXAMPLES_PER_REASON - len(known)]):
            known.append(place)
            excerpt = excerpts[number][:EXCERPT_LENGTH] if number < len(excerpts) else ""
            quoted.append(" ".join("".join(c if c.isprintable() else " " for c in excerpt).split()))

    def absorb(self, account: dict[str, Any]) -> None:
        """Add what another receipt's `account()` holds."""
        self.files += account["files"]
        self.notes += account["notes"]
        for reason, count in account["skipped"].items():
            self.skip(reason, count, account["examples"][reason], account["excerpts"][reason])

    def account(self) -> dict[str, Any]:
        return {
            "rows": self.rows,
            **vars(self),
            "skipped": dict(self.skipped),
            "notes": list(dict.fromkeys(self.notes)),
        }


def of_posts(summary: dict[str, Any]) -> dict[str, Any]:
    """A data set's receipt without the files of its optional tables."""
    return summary | {"files": [f for f in summary["files"] if f["format"] not in COMPANIONS]}
