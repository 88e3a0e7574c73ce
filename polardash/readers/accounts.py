"""The accounts and follows tables."""

import pyarrow as pa

from polardash.readers import cells
from polardash.readers.receipt import Receipt
from polardash.readers.sources import TableSource, open_table


def read_accounts(source: TableSource, receipt: Receipt) -> pa.Table:
    """`account`, then every other column as a text attribute."""
    table = open_table(source, [("account",)], receipt)
    table.register("accounts")
    cells.require_accounts(table, "account")
    columns = {
        name: cells.normalised(cells.identifier(column), "NFC")
        for name, column in table.columns.items()
    }
    return pa.table({n: c for n, c in columns.items() if n == "account" or c.null_count < len(c)})


def read_follows(source: TableSource, receipt: Receipt) -> pa.Table:
    table = open_table(source, [("follower", "followed")], receipt)
    table.register("follows")
    cells.require_accounts(table, "follower", "followed")
    return pa.table({name: table[name] for name in ("follower", "followed")})
