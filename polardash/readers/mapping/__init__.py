"""The third step: records become posts, by a platform's format, a tool's map or a plan."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import pyarrow.compute as pc

from polardash.errors import InputError
from polardash.readers import columns
from polardash.readers.collection import Collection
from polardash.readers.mapping.edges import read_edges
from polardash.readers.mapping.plan import Plan, plan
from polardash.readers.mapping.posts import read_posts
from polardash.readers.mapping.times import Clock
from polardash.readers.mapping.tools.maps import MAPS
from polardash.readers.receipt import COMPANIONS, Receipt
from polardash.readers.records import Content
from polardash.readers.table import Table

if TYPE_CHECKING:
    from polardash.readers.records.graphs import GraphFile
    from polardash.readers.records.json_records import Records


@dataclass(frozen=True)
class Wishes:
    """What the user says of a file: its kind, its columns, and how to read its times."""

    kind: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)

    @property
    def leave_the_format_open(self) -> bool:
        return not (self.kind or columns.chosen_kind(self.columns))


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
    plan: Plan | None = None

    @property
    def has_ties(self) -> bool:
        return any(pc.max(posts["kind"]).as_py() for posts in self.gathered.posts)


def map_records(content: Content, wishes: Wishes, found: Found) -> None:
    """Fills `found` as it goes, so that a preview can show how far a refused file got."""
    if isinstance(content, Table):
        _map_table(content, wishes, found)
        return
    # Neither is needed for a table, so their libraries load only here.
    from polardash.readers.records.json_records import Records

    if isinstance(content, Records):
        _map_json(content, wishes, found)
    else:
        _map_graph(content, wishes, found)


def _map_table(table: Table, wishes: Wishes, found: Found) -> None:
    tool = next((tool for tool in MAPS if tool.fits(table)), None)
    if not (tool and wishes.leave_the_format_open):
        _map_by_plan(table, wishes, found)
        return
    from polardash.readers.mapping.tools.reader import read_mapped

    spare = replace(table, columns=dict(table.columns), receipt=Receipt())
    spare.receipt.absorb(table.receipt.account())
    found.gathered.receipt = table.receipt
    table.register(tool.name)
    read_mapped(table, tool, wishes.clock, found.gathered)
    if not found.has_ties:
        _prefer_ties(spare, wishes, found)


def _prefer_ties(table: Table, wishes: Wishes, found: Found) -> None:
    """A known format that yields no ties may be another tool's, with the ties in other columns."""
    planned = Found()
    with suppress(InputError):
        _map_by_plan(table, wishes, planned)
        if planned.has_ties:
            vars(found).update(vars(planned))
            return
    _note_no_ties(found)


def _note_no_ties(found: Found) -> None:
    receipt = found.gathered.receipt
    if any(map(len, found.gathered.posts)):
        found.gathered.without_ties.append(receipt.files[0]["file"])


def _map_by_plan(table: Table, wishes: Wishes, found: Found, format: str = "") -> None:
    found.header = list(table.columns)
    chosen = found.plan = plan(table, wishes.kind, wishes.columns)
    found.header = list(table.columns)
    table.receipt.notes += chosen.notes(table, wishes.columns)
    planned = chosen.apply(table)
    if chosen.kind in COMPANIONS:
        if chosen.kind == "accounts" and not wishes.kind and "id" in table:
            planned.post_ids = table["id"]
        found.companions.append((chosen.kind, planned))
        return
    if chosen.kind == "edges" and "type" in table and found.directed is None:
        # Gephi's edge tables say so in a column.
        found.directed = {value.lower() for value in table.sample("type")} != {"undirected"}
    table.columns.clear()
    found.gathered.receipt = table.receipt
    planned.register(format or {"posts": "posts table", "edges": "edge list"}[chosen.kind])
    read = read_posts if chosen.kind == "posts" else read_edges
    read(planned, chosen.parts, wishes.clock, found.gathered)


def _map_json(records: "Records", wishes: Wishes, found: Found) -> None:
    from polardash.readers.mapping.congress_accounts import read_congress_accounts
    from polardash.readers.mapping.platforms import read_platform
    from polardash.readers.records.json_tables import sample_table, whole_table

    if wishes.leave_the_format_open and (format := read_platform(records, found.gathered)):
        found.timezone = format.timezone
        if not found.has_ties and format.has_replies:
            sampled = Found()
            with suppress(InputError):
                if format.is_imitated:
                    _map_by_plan(sample_table(records), wishes, sampled)
            if sampled.has_ties:
                _prefer_ties(whole_table(records), wishes, found)
            else:
                _note_no_ties(found)
    elif wishes.kind in ("", "accounts") and (accounts := read_congress_accounts(records)):
        found.companions.append(("accounts", accounts))
    else:
        # To refuse a large file takes only its start.
        sample = sample_table(records)
        found.header = list(sample.columns)
        plan(sample, wishes.kind, {p: name for p, name in wishes.columns.items() if name in sample})
        _map_by_plan(whole_table(records), wishes, found)


def _map_graph(graph: "GraphFile", wishes: Wishes, found: Found) -> None:
    edges, accounts = graph.tables()
    found.companions.append(("accounts", accounts))
    if wishes.kind == "follows":
        ends = Plan("follows", {"follower": "source", "followed": "target"})
        found.companions.append(("follows", ends.apply(edges)))
    elif wishes.kind != "accounts":
        found.directed = graph.directed
        _map_by_plan(edges, replace(wishes, kind="edges"), found, graph.format)
