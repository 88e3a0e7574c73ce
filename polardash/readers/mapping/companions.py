"""The tables that go with posts: accounts, follows, domains, and columns keyed by post id."""

import pyarrow as pa
import pyarrow.compute as pc

from polardash.readers import cells
from polardash.readers.collection import FURTHER, Collection
from polardash.readers.mapping.domains import corrected_domains, read_domains
from polardash.readers.receipt import COMPANIONS
from polardash.readers.table import Table


def read_companions(tables: dict[str, list[Table]], into: Collection) -> None:
    """Once all posts are known, since only they show whose ids a table such as `id,label` has."""
    by_kind = {kind: list(tables.get(kind, ())) for kind in COMPANIONS}
    for table in tables.get("accounts", ()):
        if table.post_ids is not None and _are_posts(table.post_ids, into):
            by_kind["accounts"] = [other for other in by_kind["accounts"] if other is not table]
            further = {name: table[name] for name in table.columns if name != "account"}
            by_kind["post_columns"].append(table.with_columns(further | {"id": table.post_ids}))
    for kind, some in by_kind.items():
        for table in some:
            into.receipts[kind].absorb(table.receipt.account())
            table.receipt = into.receipts[kind]
            table.register(kind)
    into.follows += map(_read_follows, by_kind["follows"])
    into.post_columns += map(_read_post_columns, by_kind["post_columns"])
    if accounts := list(map(_read_accounts, by_kind["accounts"])):
        into.accounts.append(pa.concat_tables(accounts, promote_options="default"))
    if by_kind["domains"]:
        rated = read_domains(by_kind["domains"])
        into.domains = corrected_domains(into.domains, rated) if len(into.domains) else rated


def _are_posts(ids: pa.Array, gathered: Collection) -> bool:
    ids = cells.identifier(ids)

    def found(tables: list[pa.Table], *names: str) -> int:
        known = pa.chunked_array([c for t in tables for n in names for c in t[n].chunks], ids.type)
        return int(pc.sum(pc.is_in(ids, known, skip_nulls=True), min_count=0).as_py())

    accounts = found(gathered.posts, "author", "target") + found(gathered.aliases, "id")
    return found(gathered.posts, "id") > accounts


def _read_accounts(table: Table) -> pa.Table:
    """`account`, then every other column as a text attribute."""
    cells.require_accounts(table, "account")
    columns = {n: cells.normalised(cells.identifier(table[n]), "NFC") for n in table.columns}
    return pa.table({n: c for n, c in columns.items() if n == "account" or c.null_count < len(c)})


def _read_post_columns(table: Table) -> Table:
    ids = cells.undamaged(table, "id", cells.identifier(table["id"]))
    further = {n.removeprefix(FURTHER): table[n] for n in table.columns if n != "id"}
    table.columns = {name: cells.distinct_texts(column) for name, column in further.items()}
    table.columns["id"] = ids
    return table


def _read_follows(table: Table) -> pa.Table:
    cells.require_accounts(table, "follower", "followed")
    return pa.table({name: table[name] for name in ("follower", "followed")})
