"""What a table's cells say about the parts that its columns could play."""

import re
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.readers import cells
from polardash.readers.columns import named, relation_of
from polardash.readers.table import Table, flags, is_blank

DATE = r"\d{4}[./年-]\d\d?[./月-]\d|\d\d?[./-]\d\d?[./-]\d\d|.{0,20}\b[A-Za-z]{3}.{0,30}\b\d{4}\b"
COUNTED_TIME = r"(\d{10}|\d{13}|\d{16}|\d{19}|\d\.\d+[eE]\+(09|12))(\.\d+)?$"
CLOCK = r"(?i)\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m)?$"
NUMBER = r"[-+−]?[\d.,' ]*\d([eE][-+]?\d+)?$"
MOSTLY = 0.9
YES, NO = ("true", "yes", "1", "1.0", "y", "t"), ("false", "no", "0", "0.0", "n", "f")
_POST_LINK = r"https?://(?:[\w.]*\.)?(?:twitter|x)\.com/(?P<name>\w{2,})/status(?:es)?/(?P<id>\d+)"
_IN_RECORD = {
    "username": r"screen_?name|user_?name|handle|acct",
    "id": r"id_str|id",
}


class Evidence:
    """Each column is looked at once, and only if there is a choice to make."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.sample = cache(table.sample)
        self.keys = cache(self._keys)

    def share(self, name: str, pattern: str) -> float:
        """Of a column's distinct values, those that begin with the pattern."""
        values = self.sample(name)
        return sum(bool(re.match(pattern, value)) for value in values) / max(len(values), 1)

    def is_flag(self, name: str) -> bool:
        return {value.lower() for value in self.sample(name)} <= {*YES, *NO}

    def filled(self, name: str) -> float:
        return 1 - float(is_blank(self.table.columns[name]).mean()) if len(self.table) else 0

    def variety(self, name: str) -> int:
        return len(self.keys(name))

    def names(self, name: str) -> pa.Array:
        """A column as names or ids that can be compared."""
        written = cells.without_placeholders(cells.account_name(self.table.columns[name]))
        return _comparable(cells.missing_where(written, cells.is_damaged(written)))

    def found(self, values: list[str], *among: str | None) -> int:
        """How many of these names or ids occur in those columns."""
        wanted = _comparable(cells.account_name(pa.array(values, cells.TEXT)))
        known = pa.chunked_array([self.keys(name) for name in among if name], cells.TEXT)
        return int(np.count_nonzero(flags(pc.is_in(wanted, known, skip_nulls=True))))

    def share_found(self, name: str, *among: str | None) -> float:
        return self.found(self.sample(name), *among) / max(len(self.sample(name)), 1)

    def share_equal(self, one: pa.Array, other: pa.Array) -> float:
        """Of the rows that have both."""
        return float(pc.mean(pc.equal(one, other)).as_py() or 0)

    def _keys(self, name: str) -> pa.Array:
        return pc.unique(self.names(name)).drop_null()


def _comparable(names: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(pc.utf8_lower(names), "^t[13]_", "")


def open_cells(table: Table) -> None:
    """Give a column of their own to the handle and id within a record or a post's address."""
    holders = named(table.columns, "author|user|account|owner|from|sender")
    holders += [n for n in table.columns if (relation_of(n) or (0, 0))[1] in ("", "link", "handle")]
    links = named(table.columns, "(tweet|status|post)?(url|link|permalink)")
    for name in dict.fromkeys(holders + links):
        column = table.columns[name]
        if not (pa.types.is_large_string(column.type) or pa.types.is_string(column.type)):
            continue
        column = cells.text(column)
        if name not in links and holds_records(column):
            inner = _fields(column, is_post=relation_of(name) is not None)
            table.inner.add(name)
            table.columns[name] = pa.nulls(len(table), cells.TEXT)
        elif pc.any(pc.starts_with(column, "http")).as_py():
            linked = pc.extract_regex(column, _POST_LINK)
            inner = {"username": pc.struct_field(linked, "name")}
            inner |= {} if name in links else {"id": pc.struct_field(linked, "id")}
            name = "post" if name in links else re.sub("_?(url|link)$", "", name)
        else:
            continue
        for field, values in inner.items():
            if f"{name}_{field}" not in table and values.null_count < len(values):
                table.columns[f"{name}_{field}"] = values
                table.inner.add(f"{name}_{field}")


def holds_records(column: pa.Array) -> bool:
    if not (pa.types.is_large_string(column.type) or pa.types.is_string(column.type)):
        return False
    column = cells.text(column)
    opened = column.filter(pc.or_(pc.starts_with(column, "{"), pc.starts_with(column, "[{")))
    return bool(pc.any(pc.match_substring_regex(opened, r"""^\[?\{\s*u?['"]""")).as_py())


def _fields(records: pa.Array, is_post: bool) -> dict[str, pa.Array]:
    """By pattern, since Python's spelling of a record is no JSON and may call functions."""
    fields = {}
    for name, keys in _IN_RECORD.items():
        pattern = rf"""(?i)['"](?:{keys})['"]\s*:\s*u?['"]?(?P<value>[^'",{{}}\s]+)"""
        fields[name] = pc.struct_field(pc.extract_regex(records, pattern), "value")
    has_words = pc.match_substring_regex(records, r"""(?i)(text|content)['"]\s*:""")
    if is_post and not pc.any(has_words).as_py():
        fields["user_id"] = fields.pop("id")
    return fields
