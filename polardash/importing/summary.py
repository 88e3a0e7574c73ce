"""An import or an addition in words, for the terminal and the Data page alike."""

from polardash.charts.wording import counted, listing
from polardash.readers.receipt import SUGGESTED
from polardash.store.history import Step

_FILES_NAMED = 3
_TABLES = {"accounts": ("details of", "account"), "post_columns": ("further columns for", "post")}


def brought(step: Step) -> str:
    """Such as “2,000 posts and 96 domains”."""
    nouns = {"posts": "post", "follows": "follow", "domains": "domain"}
    parts = [
        counted(step.counts[name], noun) for name, noun in nouns.items() if step.counts[name] > 0
    ]
    for format, (what, noun) in _TABLES.items():
        if rows := sum(file.rows for file in step.files if file.format == format):
            parts.append(f"{what} {counted(rows, noun)}")
    if step.counts["domains"] <= 0 and any(file.format == "domains" for file in step.files):
        parts.append("ratings of known domains")
    return listing(parts) or "no new post"


def source(step: Step) -> str:
    names = [file.file for file in step.files]
    if len(names) > _FILES_NAMED:
        return f"{names[0]} and {len(names) - 1:,} more files"
    return listing(names)


def skipped(step: Step) -> str:
    """A sentence, if any row was skipped."""
    total = sum(step.skipped.values())
    if not total:
        return ""
    if len(step.skipped) == 1:
        reasons = next(iter(step.skipped))
    else:
        reasons = "; ".join(f"{why}: {count:,}" for why, count in step.skipped.items())
    return f"Skipped {counted(total, 'row')} ({reasons})."


def warnings(notes: list[str]) -> list[str]:
    """For someone who sees, or has seen, which column plays which part."""
    return [note for note in notes if not note.startswith(SUGGESTED)]
