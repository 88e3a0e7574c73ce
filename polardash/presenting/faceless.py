"""The data set that panels see under pseudonyms."""

from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import Dataset, account_key
from polardash.core.settings import OUTLET_ACCOUNTS
from polardash.errors import Unavailable


class Faceless(Dataset):
    """The same rows, with other handles. Any other table that holds text is emptied or refused."""

    def __init__(self, real: Dataset, handles: pa.Array) -> None:
        self._real, self._pseudonyms = real, handles
        super().__init__(self._table, replace(real.facts, receipt=_counts(real.facts.receipt)))
        self.posts, self.opposes = real.posts, real.opposes

    def find(self, name: str) -> int | None:
        row = pc.index(self.keys, account_key(name)).as_py()
        return None if row < 0 else row

    def _table(self, name: str) -> pa.Table:
        real = self._real
        if name == "accounts":
            return pa.table({"handle": self._pseudonyms})
        if name in ("attributes", "post_columns"):
            return pa.table({})
        if name == "texts":
            return pa.table({"text": pa.repeat(pa.scalar("", pa.large_string()), len(real.texts))})
        if name == "post_ids":
            blank = pa.nulls(len(real.posts), pa.large_string())
            return pa.table(dict.fromkeys(("id", "target_id", "quoted_id"), blank))
        table = real.table(name)
        if name == "domains":
            return table.select([one for one in table.column_names if one != OUTLET_ACCOUNTS])
        if not all(map(pa.types.is_primitive, table.schema.types)):
            raise Unavailable("Accounts are pseudonymous, so this is left out: it could name them.")
        return table


def _counts(receipt: dict[str, Any]) -> dict[str, Any]:
    """Without the names of files, and without examples of rows."""
    return {name: value for name, value in receipt.items() if isinstance(value, int)} | {
        "files": [{**entry, "file": f"file {n}"} for n, entry in enumerate(receipt["files"], 1)],
        "skipped": receipt["skipped"],
        "examples": {reason: [] for reason in receipt["skipped"]},
        "notes": [],
    }
