"""The list of accounts that goes with Tweets of Congress: members and bodies, each with several."""

from typing import Any

import numpy as np
import pyarrow as pa

from polardash.readers.receipt import Receipt
from polardash.readers.records.json_records import Records, within_depth
from polardash.readers.table import Table

FORMAT = "Tweets of Congress accounts"
_ATTRIBUTES = ("name", "party", "state", "chamber", "type")
_MOST_RECORDS = 100_000


def read_congress_accounts(records: Records) -> Table | None:
    """None if the file is something else."""
    with within_depth(records.file):
        if not any(map(_is_owner, records.first(1))):
            return None
        owners = list(filter(_is_owner, records.first(_MOST_RECORDS)))
    rows = [
        {"account": account.get("screen_name"), "id": account.get("id")}
        | {name: account.get(name) or owner.get(name) for name in _ATTRIBUTES}
        | _earlier_party(owner)
        for owner in owners
        for account in owner["accounts"]
    ]
    columns = {
        name: pa.array([_cell(row.get(name)) for row in rows], pa.large_string())
        for name in ("account", "id", *_ATTRIBUTES, "former_party", "former_party_until")
    }
    return Table.of(records.file.name, pa.table(columns), 1 + np.arange(len(rows)), Receipt())


def party_on(day: str, accounts: pa.Table) -> pa.Table:
    """The list gives today's parties. This puts back those that members had on a day."""
    if "former_party_until" not in accounts.column_names:
        return accounts
    parties = [
        row["former_party"] if (row["former_party_until"] or "") >= day else row["party"]
        for row in accounts.to_pylist()
    ]
    current = accounts.drop_columns(["former_party", "former_party_until"])
    place = current.column_names.index("party")
    return current.set_column(place, "party", pa.array(parties, pa.large_string()))


def _is_owner(record: Any) -> bool:
    accounts = record.get("accounts") if "chamber" in record else None
    return isinstance(accounts, list) and all(isinstance(one, dict) for one in accounts)


def _earlier_party(owner: dict[str, Any]) -> dict[str, Any]:
    changes = [one for one in owner.get("prev_props") or () if {"party", "until"} <= one.keys()]
    last: dict[str, Any] = max(changes, key=lambda one: one["until"], default={})
    return {"former_party": last.get("party"), "former_party_until": last.get("until")}


def _cell(value: object) -> str | None:
    return None if value in (None, "N/A") else str(value)
