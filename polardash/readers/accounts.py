"""The tables that go with posts: accounts, follows, and columns keyed by post id."""

import pyarrow as pa

from polardash.readers import cells
from polardash.readers.collection import FURTHER
from polardash.readers.table import Table


def read_accounts(table: Table) -> pa.Table:
    """`account`, then every other column as a text attribute."""
    cells.require_accounts(table, "account")
    columns = {n: cells.normalised(cells.identifier(table[n]), "NFC") for n in table.columns}
    return pa.table({n: c for n, c in columns.items() if n == "account" or c.null_count < len(c)})


def read_post_columns(table: Table) -> Table:
    ids = cells.undamaged(table, "id", cells.identifier(table["id"]))
    further = {n.removeprefix(FURTHER): table[n] for n in table.columns if n != "id"}
    table.columns = {name: cells.distinct_texts(column) for name, column in further.items()}
    table.columns["id"] = ids
    return table


def read_follows(table: Table) -> pa.Table:
    cells.require_accounts(table, "follower", "followed")
    return pa.table({name: table[name] for name in ("follower", "followed")})
