"""The accounts and follows tables."""

import pyarrow as pa

from polardash.readers import cells
from polardash.readers.table import Table


def read_accounts(table: Table) -> pa.Table:
    """`account`, then every other column as a text attribute."""
    cells.require_accounts(table, "account")
    columns = {n: cells.normalised(cells.identifier(table[n]), "NFC") for n in table.columns}
    return pa.table({n: c for n, c in columns.items() if n == "account" or c.null_count < len(c)})


def read_follows(table: Table) -> pa.Table:
    cells.require_accounts(table, "follower", "followed")
    return pa.table({name: table[name] for name in ("follower", "followed")})
