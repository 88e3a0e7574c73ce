"""From what data: what was imported, and what it supports."""

import pandas as pd

from polardash.panels.kit import wording
from polardash.panels.kit.drawings import Cell, Tile, Tiles
from polardash.panels.kit.grids import Column, grid, text_column
from polardash.panels.kit.panel import Answer, panel
from polardash.panels.kit.wording import counted, number
from polardash.pipeline.study import Study
from polardash.selection import spell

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
    return Answer(table, Tiles(tiles), finding, study.data.facts.about)


@panel(
    "Rows read and skipped",
    "Every row of every file is either kept or skipped for a reason.",
    obeys_filter=False,
)
def rows_read(study: Study) -> Answer:
    receipt = study.data.facts.receipt
    records = [
        (
            f"Read as {format}",
            files.rows.sum(),
            files.file.iloc[0] if len(files) == 1 else counted(len(files), "file"),
        )
        for format, files in pd.DataFrame(receipt["files"]).groupby("format", sort=False)
    ]
    records += [
        (f"Skipped: {why}", count, "; ".join(receipt["examples"][why]))
        for why, count in receipt["skipped"].items()
    ]
    table = pd.DataFrame(records, columns=["outcome", "rows", "where"])
    columns = [
        text_column("outcome", "Outcome"),
        Column("rows", "Rows"),
        text_column("where", "Where", lambda w: Cell(w, note=w)),
    ]
    skipped = sum(receipt["skipped"].values())
    finding = f"Skipped: {counted(skipped, 'row')}." if skipped else "No row was skipped."
    return Answer(table, grid(table, columns), " ".join([finding, *receipt["notes"]]), "")


@panel(
    "What this data supports",
    "Add a missing input with “polardash import … --replace”.",
    obeys_filter=False,
)
def inputs(study: Study) -> Answer:
    data = study.data
    receipt = data.facts.receipt
    records = [
        ("Reposts", receipt["reposts"] > 0, "Network, communities and sides"),
        ("Text", len(data.texts) > 0, "Words, posts and the keyword filter"),
        ("Times", data.time_span is not None, "Activity and the date filter"),
        ("--accounts", bool(data.attributes), "Filters by attribute"),
        ("--follows", receipt["follows"] > 0, "Independent scores"),
        ("--domains", receipt["domains"] > 0, "Scores from links; names the sides"),
    ]
    table = pd.DataFrame(records, columns=["input", "present", "gives"])
    columns = [
        text_column("input", "Input"),
        text_column("present", "Present", lambda present: "Yes" if present else "No"),
        text_column("gives", "What it gives"),
    ]
    missing = [name.strip("-").lower() for name in table.input[~table.present]]
    finding = (
        f"It has no {wording.listing(missing).replace(' and ', ' or ')}."
        if missing
        else "It has every input."
    )
    return Answer(table, grid(table, columns), finding, "")
