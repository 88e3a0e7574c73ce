"""What `import`, `add` and `undo` print."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from polardash.store.workspace import Entry


def describe_import(entry: "Entry") -> str:
    from polardash.readers.receipt import of_posts

    receipt = entry.facts.receipt
    formats = ", ".join(dict.fromkeys(file["format"] for file in of_posts(receipt)["files"]))
    lines = [
        f"Imported “{entry.name}”: {_holdings(receipt)}.",
        f"Read {receipt['rows']:,} rows as {formats}, and kept {receipt['posts']:,}.",
        *_skipped(receipt),
    ]
    if nameless := receipt["without_author"]:
        lines.append(f"{nameless:,} of the posts have a deleted author, and enter no analysis.")
    for kind, account in receipt["companions"].items():
        lines += [f"Read {account['rows']:,} rows of {kind.replace('_', ' ')}.", *_skipped(account)]
    return _lines(*lines, _set_aside(entry), "Run “polardash” to explore it.")


def describe_addition(entry: "Entry") -> str:
    from polardash.importing import summary

    step = entry.additions[-1]
    return _lines(
        f"Added {summary.brought(step)} to “{entry.name}”, from {summary.source(step)}.",
        summary.skipped(step),
        *step.notes,
        f"It now has {_holdings(entry.facts.receipt)}.",
        _set_aside(entry),
        "“polardash undo” with its name takes this back.",
    )


def describe_undo(before: "Entry", after: "Entry") -> str:
    from polardash.importing import summary

    step = before.additions[-1]
    return _lines(
        f"Took back {summary.source(step)}: {summary.brought(step)}.",
        f"“{after.name}” has {_holdings(after.facts.receipt)} again.",
        _set_aside(after),
    )


def _holdings(receipt: dict[str, Any]) -> str:
    nouns = {"reposts": "repost", "replies": "reply", "quotes": "quote"}
    kinds = ", ".join(f"{receipt[n]:,} {one if receipt[n] == 1 else n}" for n, one in nouns.items())
    return f"{receipt['posts']:,} posts by {receipt['authors']:,} accounts ({kinds})"


def _skipped(account: dict[str, Any]) -> list[str]:
    return [
        f"Skipped {count:,} ({reason}): {'; '.join(account['examples'][reason])}"
        for reason, count in account["skipped"].items()
    ] + account["notes"]


def _set_aside(entry: "Entry") -> str:
    from polardash.importing.settings import describe_set_aside

    return describe_set_aside(entry, {n: f"--{n.replace('_', '-')}" for n in entry.set_aside})


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))
