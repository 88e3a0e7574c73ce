"""Files, folders and DataFrames in, a Dataset out.

`gathering` walks the files, `recognition` finds each one's reader, and `assemble` numbers the rows.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import NONE, QUOTE, REPLY, REPOST, Dataset, Facts
from polardash.errors import InputError
from polardash.parallel import has_cluster
from polardash.readers import cells
from polardash.readers.accounts import read_accounts, read_follows, read_post_columns
from polardash.readers.assembly import assemble
from polardash.readers.assembly.stored import corrected_domains, restore
from polardash.readers.collection import Collection, raw_posts
from polardash.readers.columns import parse_choices
from polardash.readers.domains import read_domains
from polardash.readers.gathering import Gathering, Source
from polardash.readers.receipt import COMPANIONS, DUPLICATE, Receipt
from polardash.readers.table import Table, flags
from polardash.readers.times import DATE_ORDERS, Clock

__all__ = ["DATE_ORDERS", "Source", "read_dataset"]


def read_dataset(
    sources: Sequence[Any],
    accounts: Any = None,
    follows: Any = None,
    domains: Any = None,
    undirected: bool = False,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    earlier: Dataset | None = None,
    progress: Callable[[str], None] = lambda file: None,
    dates: str | None = None,
) -> Dataset:
    """Read posts or graphs, and the optional tables that describe their accounts and links.

    Each of those is a path or a DataFrame, or a list of them. What is read joins `earlier`.
    """
    timezone = _checked(timezone) or (earlier.facts.timezone if earlier else None)
    stored = restore(earlier) if earlier else Collection()
    reading = Gathering(Clock(timezone or "UTC", dates), progress, stored, undirected)
    chosen = parse_choices(columns or {})
    if has_cluster():
        reading.read_on_cluster(
            s if isinstance(s, Source) else Source(s, "", chosen) for s in sources
        )
    elif len(sources):
        reading.read_ahead(Source(sources[0], "", chosen))
    for kind, given in {
        "accounts": accounts,
        "follows": follows,
        "domains": domains,
        "": sources,
    }.items():
        for one in given if isinstance(given, list | tuple) else [given] * (given is not None):
            reading.read(one if isinstance(one, Source) else Source(one, kind, chosen))

    gathered = reading.gathered
    if earlier and reading.left_out and not (reading.directions or reading.companions):
        raise reading.left_out[0]
    _read_companions(reading)
    from_follows = not gathered.receipt.files and any(map(len, gathered.follows))
    if from_follows:
        _use_follows_as_edges(gathered)
    if not any(map(len, gathered.posts)):
        raise _nothing_usable(reading)
    reading.note_left_out()
    directed = _direction(reading, earlier)
    tables = assemble(gathered)
    reading.note_hashes()
    facts = replace(
        earlier.facts if earlier else Facts(),
        directed=directed,
        timezone=timezone or (reading.timezones.pop() if len(reading.timezones) == 1 else "UTC"),
        receipt=_summary(tables, gathered) | {"follows_are_the_network": from_follows},
    )
    return Dataset(tables.__getitem__, facts)


def _direction(reading: Gathering, earlier: Dataset | None) -> bool:
    """Whether the data set is directed. An addition never changes that."""
    gathered, said = reading.gathered, reading.directions
    directed = earlier.facts.directed if earlier else not reading.undirected and said != {False}
    if not directed:
        gathered.posts = [p.drop_columns({"mutual"} & {*p.column_names}) for p in gathered.posts]
    if directed and False in said:
        gathered.receipt.notes.append(
            "The ties of undirected files count both ways. All others keep their direction."
        )
    elif not directed and said - {False}:
        gathered.receipt.notes.append("This data set is undirected, so the added ties are too.")
    return directed


def _read_companions(reading: Gathering) -> None:
    gathered, tables = reading.gathered, reading.companions
    for table in list(tables.get("accounts", ())):
        if _names_posts(table, gathered):
            tables["accounts"].remove(table)
            table.columns["id"] = table.columns.pop("account")
            tables["post_columns"].append(table)
    for kind in ("accounts", "follows", "post_columns"):
        for table in tables.get(kind, ()):
            gathered.receipts[kind].absorb(table.receipt.account())
            table.receipt = gathered.receipts[kind]
            table.register(kind)
    gathered.follows += map(read_follows, tables.get("follows", ()))
    gathered.post_columns += map(read_post_columns, tables.get("post_columns", ()))
    if accounts := [read_accounts(table) for table in tables.get("accounts", ())]:
        gathered.accounts.append(pa.concat_tables(accounts, promote_options="default"))
    if lists := tables.get("domains"):
        for table in lists:
            gathered.receipts["domains"].absorb(table.receipt.account())
        rated = read_domains(lists, gathered.receipts["domains"])
        stored = gathered.domains
        gathered.domains = corrected_domains(stored, rated) if len(stored) else rated


def _names_posts(table: Table, gathered: Collection) -> bool:
    """`id,label` may describe accounts or posts. Whose ids they are decides."""
    if not table.keyed_by_id:
        return False
    ids = cells.identifier(table["account"])

    def found(tables: list[pa.Table], *names: str) -> int:
        known = pa.chunked_array([c for t in tables for n in names for c in t[n].chunks], ids.type)
        return int(pc.sum(pc.is_in(ids, known, skip_nulls=True), min_count=0).as_py())

    accounts = found(gathered.posts, "author", "target") + found(gathered.aliases, "id")
    return found(gathered.posts, "id") > accounts


def _use_follows_as_edges(gathered: Collection) -> None:
    follows = pa.concat_tables(gathered.follows).group_by(["follower", "followed"]).aggregate([])
    kind = pa.array(np.full(len(follows), REPOST, np.int8))
    ends = {"author": follows["follower"], "target": follows["followed"]}
    gathered.posts.append(raw_posts(len(follows), kind=kind, **ends))
    gathered.receipt.read(gathered.receipts["follows"].files[0]["file"], "edge list", len(follows))
    gathered.receipt.notes.append("There are no posts, so each follow counts as one repost.")


def _checked(timezone: str | None) -> str | None:
    try:
        ZoneInfo(timezone or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"“{timezone}” is no time zone. Name one like Europe/Berlin.") from None
    return timezone


def _nothing_usable(reading: Gathering) -> InputError:
    receipt = reading.gathered.receipt
    files = ", ".join(entry["file"] for entry in receipt.files[:3])
    if receipt.skipped:
        reason = receipt.skipped.most_common(1)[0][0]
        return InputError(f"{files} has no usable rows. {receipt.examples[reason][0]}: {reason}.")
    if files:
        return InputError(f"{files} has no rows of data.")
    if reading.left_out:
        return InputError(f"There is no file of posts here. {reading.left_out[0]}")
    tables = [(kind, table.file) for kind, some in reading.companions.items() for table in some]
    if not tables:
        return InputError("There is no file to read.")
    return InputError(
        f"{tables[0][1]} is a table of {tables[0][0]}, which needs posts or an edge list to go "
        "with. If it does hold posts, choose its columns: --column author=NAME."
    )


def _missing_parents(tables: dict[str, pa.Table]) -> int:
    """The replies to someone unknown, because their parent is not in the data."""
    posts = tables["posts"]
    unknown = (posts["kind"].to_numpy() & REPLY != 0) & (posts["target"].to_numpy() == NONE)
    parents = tables["post_ids"]["target_id"].filter(unknown).drop_null()
    return int(np.count_nonzero(~flags(pc.is_in(parents, tables["unsigned"]["id"]))))


def _summary(tables: dict[str, pa.Table], gathered: Collection) -> dict[str, Any]:
    kind = np.concatenate([tables[name]["kind"].to_numpy() for name in ("posts", "unsigned")])
    if follows := gathered.receipts.get("follows"):
        repeats = follows.rows - follows.skipped.total() - len(tables["follows"])
        follows.skip(DUPLICATE, repeats, ["a pair that is listed before"])
    companions = {
        name: gathered.receipts[name].account()
        for name in COMPANIONS
        if gathered.receipts.get(name, Receipt()).files
    }
    return {
        "posts": len(kind),
        "authors": int(np.count_nonzero(np.bincount(tables["posts"]["author"].to_numpy()))),
        "reposts": int(np.count_nonzero(kind & REPOST)),
        "replies": int(np.count_nonzero(kind & REPLY)),
        "quotes": int(np.count_nonzero(kind & QUOTE)),
        "without_author": len(tables["unsigned"]),
        "missing_parents": _missing_parents(tables),
        "mutual": len(tables["mutual"]),
        "follows": len(tables["follows"]),
        "domains": len(tables["domains"]),
        **gathered.receipt.account(),
        # Every file is listed, though `rows` and `skipped` are of the posts alone.
        "files": gathered.receipt.files + [f for one in companions.values() for f in one["files"]],
        "companions": companions,
    }
