"""From what data: what was imported, and what it supports."""

from typing import Any

import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell, Tile, Tiles
from polardash.charts.wording import counted, number
from polardash.core.dates import spell
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.study import Study
from polardash.readers.receipt import of_posts

_COUNTS = ("posts", "authors", "reposts", "replies", "quotes", "follows", "domains")


@panel(
    "What was imported", "Each row of an edge list counts as one repost.", True, obeys_filter=False
)
def imported(study: Study) -> Answer:
    receipt, span = study.data.facts.receipt, study.data.time_span
    table = pd.DataFrame({"figure": _COUNTS, "count": [receipt[name] for name in _COUNTS]})
    tiles = [Tile(number(receipt[name]), name.capitalize()) for name in _COUNTS]
    days = dict.fromkeys(spell(study.data.local(moment).date()) for moment in span or ())
    when = f", {' to '.join(days)}" if days else ""
    finding = (
        f"{counted(receipt['posts'], 'post')} by {counted(receipt['authors'], 'account')}{when}."
    )
    if nameless := receipt.get("without_author"):
        finding += f" Those with a deleted author ({number(nameless)}) enter no analysis."
    return Answer(table, Tiles(tiles), finding, study.data.facts.about)


@panel(
    "Rows read and skipped",
    "Every row of every file is either kept or skipped for a reason.",
    True,
    obeys_filter=False,
)
def rows_read(study: Study) -> Answer:
    receipt = study.data.facts.receipt
    accounts = {"posts": of_posts(receipt), **receipt.get("companions", {})}
    records = [row for kind, account in accounts.items() for row in _outcomes(kind, account)]
    table = pd.DataFrame(records, columns=["table", "outcome", "rows", "where", "example"])
    columns = [
        text_column("table", "Table"),
        text_column("outcome", "Outcome"),
        Column("rows", "Rows"),
        text_column("where", "Where", lambda text: Cell(text, note=text)),
        text_column("example", "For example", lambda text: Cell(text, note=text)),
    ]
    skipped = sum(receipt["skipped"].values())
    finding = (
        f"Of {counted(receipt['posts'] + skipped, 'row')}, {number(receipt['posts'])} kept and "
        f"{number(skipped)} skipped."
        if skipped
        else "No row of posts was skipped."
    )
    notes = [note for account in accounts.values() for note in account["notes"]]
    return Answer(table, grid(table, columns), " ".join([finding, *notes]), "")


def _outcomes(kind: str, account: dict[str, Any]) -> list[tuple[str, str, int, str, str]]:
    files = pd.DataFrame(account["files"], columns=["file", "format", "rows"])
    read = [
        (
            f"Read as {format}",
            some.rows.sum(),
            some.file.iloc[0] if len(some) == 1 else counted(len(some), "file"),
            "",
        )
        for format, some in files.groupby("format", sort=False)
    ]
    kept = ("Kept", files.rows.sum() - sum(account["skipped"].values()), "", "")
    skipped = [
        (
            f"Skipped: {why}",
            count,
            "; ".join(account["examples"][why]),
            next(iter(account.get("excerpts", {}).get(why, ())), ""),
        )
        for why, count in account["skipped"].items()
    ]
    return [(kind.capitalize(), *outcome) for outcome in (*read, kept, *skipped)]


@panel(
    "What this data supports",
    "Add a file at the top of this page, or with “polardash add”. The earlier files "
    "are not needed.",
    obeys_filter=False,
)
def inputs(study: Study) -> Answer:
    data = study.data
    receipt = data.facts.receipt
    records = [
        ("Reposts", receipt["reposts"] > 0, "Network, communities, sides and controversy"),
        ("Replies", receipt["replies"] > 0, "Who talks to whom, in agreement or not"),
        ("Text", len(data.texts) > 0, "Words, topics, posts and the keyword filter"),
        ("Times", data.time_span is not None, "Timeline, switchers and the date filter"),
        ("Accounts file", bool(data.attributes), "Filters and labels by attribute"),
        ("Follows file", receipt["follows"] > 0, "Scores that do not rest on reposts"),
        ("Domains file", receipt["domains"] > 0, "Ideology from links; names the sides"),
    ]
    table = pd.DataFrame(records, columns=["input", "present", "gives"])
    columns = [
        text_column("input", "Input"),
        text_column("present", "Present", lambda present: "Yes" if present else "No"),
        text_column("gives", "What it gives"),
    ]
    missing = [name.lower() for name in table.input[~table.present]]
    finding = (
        f"It has no {wording.listing(missing).replace(' and ', ' or ')}."
        if missing
        else "It has every input."
    )
    if not receipt["reposts"] and (others := [n for n in ("replies", "quotes") if receipt[n]]):
        finding += (
            f" It can show a network of {' or '.join(others)}: choose that as the relation. They "
            "do not mean agreement, as reposts do."
        )
    elif not receipt["domains"] and len(data.texts):
        finding += " One more file, of rated domains, would score accounts by their links."
    return Answer(table, grid(table, columns), finding, "")
