"""From what data: what was imported, and what it supports."""

from typing import Any

import pandas as pd

from polardash.charts import wording
from polardash.charts.drawings import Cell, Tile, Tiles
from polardash.charts.wording import counted, number
from polardash.core.dataset import Dataset
from polardash.core.dates import spell
from polardash.core.grids import Column, grid, text_column
from polardash.core.panel import Answer, panel
from polardash.core.settings import RELATIONS
from polardash.core.study import Study
from polardash.readers.receipt import of_posts

_COUNTS = ("posts", "authors", "reposts", "replies", "quotes", "follows", "domains")


@panel(
    "What was imported", "Each row of an edge list counts as one repost.", True, obeys_filter=False
)
def imported(study: Study) -> Answer:
    receipt, span = study.data.facts.receipt, study.data.time_span
    counts = {name: receipt[name] for name in _COUNTS} | {"domains": _rated_domains(study.data)}
    table = pd.DataFrame({"figure": _COUNTS, "count": list(counts.values())})
    labels = {name: name.capitalize() for name in _COUNTS} | {"domains": "Rated domains"}
    tiles = [Tile(number(counts[name]), labels[name]) for name in _COUNTS if counts[name]]
    days = dict.fromkeys(spell(study.data.local(moment).date()) for moment in span or ())
    when = f", {' to '.join(days)}" if days else ""
    finding = (
        f"{counted(receipt['posts'], 'post')} by {counted(receipt['authors'], 'account')}{when}."
    )
    if nameless := receipt.get("without_author"):
        finding += f" Those with a deleted author ({number(nameless)}) enter no analysis."
    return Answer(table, Tiles(tiles), finding, study.data.facts.about)


def _rated_domains(data: Dataset) -> int:
    """A list may also name outlets that it gives no rating."""
    ratings = data.domains.to_pandas().select_dtypes("number")
    return int(ratings.notna().any(axis="columns").sum())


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
    return [(kind.replace("_", " ").capitalize(), *outcome) for outcome in (*read, kept, *skipped)]


@panel(
    "What this data supports",
    "Add a file at the top of the Data page. The earlier files are not needed.",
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
    finding += _advice(study)
    return Answer(table, grid(table, columns), finding, "")


def _advice(study: Study) -> str:
    data, relation = study.data, study.settings.relation
    receipt = data.facts.receipt
    orphans, has_ties = receipt.get("missing_parents", 0), len(data.ties(relation).post) > 0
    if orphans > receipt["replies"] / 2:
        return (
            f" The parents of {counted(orphans, 'reply', 'replies')} are missing, so it is not "
            "known whom they answer. Add the posts and comments that they reply to."
        )
    if has_ties and relation != "repost":
        return (
            f" Its network is made of {RELATIONS[relation]}, which do not mean agreement as "
            "reposts do."
        )
    if not receipt["domains"] and len(data.texts):
        return " One more file, of rated domains, would score accounts by their links."
    return ""
