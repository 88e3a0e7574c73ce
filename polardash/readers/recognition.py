"""One file or DataFrame: finding out what it is, and handing it to its reader."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pyarrow.compute as pc

from polardash.readers import columns, limits
from polardash.readers.collection import Collection
from polardash.readers.files import File, Unrecognised, first_part
from polardash.readers.posts import read_edges, read_posts
from polardash.readers.receipt import COMPANIONS, Receipt
from polardash.readers.sources import open_table
from polardash.readers.table import ANY_HEADER, Table, is_header
from polardash.readers.times import Clock
from polardash.readers.tools.maps import MAPS

_TABLE_NAMES = {"posts": "posts table", "edges": "edge list"}


@dataclass
class Found:
    """What one file holds. The optional tables wait in `companions` until all files are read.

    `header` and `plan` are set for the tables whose columns a user can correct.
    """

    gathered: Collection = field(default_factory=Collection)
    companions: list[tuple[str, Table]] = field(default_factory=list)
    directed: bool | None = None
    timezone: str = "UTC"
    header: list[str] = field(default_factory=list)
    plan: columns.Plan | None = None


def recognise(source: Any, kind: str, chosen: dict[str, str], clock: Clock) -> Found:
    """`kind` is what the user says that it is, if anything, and `chosen` are their columns."""
    found = Found()
    if isinstance(source, File):
        source.require_data()
        reader = _OWN_FORMATS.get(source.kind)
        if reader and reader(source, kind, chosen, clock, found):
            return found
    receipt = found.gathered.receipt
    is_free = not (kind or columns.chosen_kind(chosen))
    layouts = [*columns.layouts(kind, chosen), *(tool.signature for tool in MAPS if is_free)]
    try:
        table = open_table(source, layouts, receipt)
    except Unrecognised as refusal:
        if kind in COMPANIONS or not isinstance(source, File):
            raise
        table, suggested = _open_unknown(source, chosen, receipt, refusal)
        _read_table(table, kind, suggested | chosen, chosen, clock, found)
        return found
    names = list(table.columns)
    if tool := next((t for t in MAPS if is_free and is_header(names, [t.signature])), None):
        from polardash.readers.tools.reader import read_mapped

        table.register(tool.name)
        read_mapped(table, tool, found.gathered)
    else:
        _read_table(table, kind, chosen, chosen, clock, found)
    return found


def _open_unknown(
    file: File, chosen: dict[str, str], receipt: Receipt, refusal: Unrecognised
) -> tuple[Table, dict[str, str]]:
    """A table with no known header, and the parts that its content suggests."""
    if file.kind == "text":
        from polardash.readers.edge_lists import read_bare_edges

        with file.path.open("rb") as stream:
            # The limit is a truer reason to refuse than the lack of a header.
            next(limits.lines(file.name, stream))
        insist = chosen.get("source", "").isdigit()
        if bare := read_bare_edges(file, columns.layouts("edges", chosen), receipt, insist):
            return bare
    try:
        with first_part(file) as part:
            suggested = columns.suggest_from_content(open_table(part, ANY_HEADER, Receipt()))
    except Unrecognised:
        raise refusal from None
    if not suggested or columns.chosen_kind(chosen):
        raise Unrecognised(f"{refusal}\nTo use other columns, choose them: --column author=NAME.")
    return open_table(file, [tuple(suggested.values())], receipt), suggested


def _read_table(
    table: Table,
    kind: str,
    parts: dict[str, str],
    chosen: dict[str, str],
    clock: Clock,
    found: Found,
) -> None:
    plan = found.plan = columns.plan(table, kind, parts)
    found.header = list(table.columns)
    suggested = {p: name for p, name in plan.parts.items() if name not in (p, chosen.get(p))}
    if suggested and plan.kind != "domains":
        taken = ", ".join(f"“{name}” as {part}" for part, name in suggested.items())
        table.receipt.notes.append(
            f"Columns read by suggestion: {taken}. To correct one, import again with "
            "--column PART=NAME, or choose it in the preview."
        )
    if plan.kind in COMPANIONS:
        companion = plan.apply(table)
        companion.keyed_by_id = not kind and plan.parts.get("account") == "id"
        found.companions.append((plan.kind, companion))
        return
    if plan.kind == "edges" and "type" in table:
        # Gephi's edge tables say so in a column.
        said = pc.utf8_lower(table["type"].cast("string"))
        found.directed = not pc.all(pc.equal(said, "undirected"), skip_nulls=False).as_py()
    table.register(_TABLE_NAMES[plan.kind])
    (read_posts if plan.kind == "posts" else read_edges)(plan.apply(table), clock, found.gathered)


def _read_json(file: File, kind: str, chosen: dict[str, str], _: Clock, found: Found) -> bool:
    from polardash.readers.congress_accounts import read_congress_accounts
    from polardash.readers.platforms import read_platform

    if not (kind or columns.chosen_kind(chosen)) and (
        format := read_platform(file, found.gathered)
    ):
        found.timezone = format.timezone
        return True
    accounts = read_congress_accounts(file, found.gathered.receipt)
    if accounts is not None and kind in ("", "accounts"):
        found.companions.append(("accounts", accounts))
    return bool(found.companions)


def _read_graph(file: File, kind: str, chosen: dict[str, str], clock: Clock, found: Found) -> bool:
    from polardash.readers.graphs import read_graph

    receipt = found.gathered.receipt
    graph = read_graph(file, receipt.notes)
    edges, accounts = graph.tables(file.name, receipt)
    found.companions.append(("accounts", accounts))
    if kind == "follows":
        plan = columns.Plan(kind, {"follower": "source", "followed": "target"})
        found.companions.append((kind, plan.apply(edges)))
    elif kind != "accounts":
        found.directed = graph.directed
        edges.register(graph.format)
        read_edges(columns.plan(edges, "edges", chosen).apply(edges), clock, found.gathered)
    return True


_OWN_FORMATS: dict[str, Callable[[File, str, dict[str, str], Clock, Found], bool]] = {
    "json": _read_json,
    "xml": _read_graph,
    "gml": _read_graph,
}
