"""The account of an import: every row is kept, or skipped for a stated reason."""

from collections import Counter
from dataclasses import dataclass, field

EXAMPLES_PER_REASON = 3


@dataclass
class Receipt:
    files: list[dict[str, str | int]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def read(self, file: str, format: str, rows: int) -> None:
        self.files.append({"file": file, "format": format, "rows": rows})

    def skip(self, reason: str, count: int, places: list[str]) -> None:
        if count:
            self.skipped[reason] += count
            known = self.examples.get(reason, [])
            self.examples[reason] = (known + places)[:EXAMPLES_PER_REASON]

    def absorb(self, other: "Receipt") -> None:
        """Add the account of the optional tables, whose skipped rows are not posts."""
        self.files += other.files
        self.notes += other.notes
        for reason, count in other.skipped.items():
            self.skip(f"{reason} (not posts)", count, other.examples[reason])
