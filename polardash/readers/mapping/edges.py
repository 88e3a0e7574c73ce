"""An edge list whose columns have their parts' names. Each row is a post without words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import POST, QUOTE, REPOST
from polardash.readers import cells
from polardash.readers.collection import Collection, further_columns, raw_posts
from polardash.readers.columns import sign_of
from polardash.readers.mapping.posts import LARGEST_COUNT, parse_kinds
from polardash.readers.mapping.times import Clock, parse_times
from polardash.readers.table import Table, flags

NO_TIE = "not a repost, reply or quote"


def read_edges(table: Table, parts: dict[str, str], clock: Clock, into: Collection) -> None:
    cells.require_accounts(table, "source", "target")
    parse_times(table, clock)
    if counted := [part for part in parts if part.startswith("count:")]:
        _read_counted(table, counted, into)
        return
    cells.parse_numbers(table, "weight", -LARGEST_COUNT, LARGEST_COUNT, "a weight")
    if 0 < (unweighted := table["weight"].null_count) < len(table):
        table.receipt.notes.append(
            f"{table.file}: a row with no number as its weight counts as 1 "
            f"({unweighted:,} of {len(table):,} rows)."
        )
    parse_kinds(table, parts, unknown=POST)
    table.skip(flags(pc.equal(table["kind"], POST)), NO_TIE)
    into.posts.append(_ties(table, table["kind"].fill_null(REPOST), table["weight"]))


def _read_counted(table: Table, counted: list[str], into: Collection) -> None:
    """A row gives a tie for each kind that it counts any of."""
    for part in counted:
        cells.parse_numbers(table, part, 0, LARGEST_COUNT, "a count")
    table.skip(~np.any([flags(pc.greater(table[part], 0)) for part in counted], axis=0), NO_TIE)
    for part in counted:
        kind = pa.repeat(pa.scalar(int(part.removeprefix("count:")), pa.int8()), len(table))
        into.posts.append(_ties(table, kind, table[part]).filter(pc.greater(table[part], 0)))
    table.receipt.files[-1]["rows"] += sum(map(len, into.posts)) - len(table)


def _ties(table: Table, kind: pa.Array, weight: pa.Array) -> pa.Table:
    is_quote = pc.equal(kind, QUOTE)
    return raw_posts(
        len(table),
        further_columns(table) | {"sign": _signs(table["sign"], weight)},
        author=table["source"],
        time=table["time"],
        kind=kind,
        target=cells.missing_where(table["target"], is_quote),
        quoted=pc.if_else(is_quote, table["target"], cells.MISSING),
        text=cells.distinct_texts(table["text"]),
        weight=pc.abs(weight),
    )


def _signs(written: pa.Array, weight: pa.Array) -> pa.Array:
    """The sign column's, or the weights' where any is negative. A tie of 0 has none."""
    signs = cells.per_distinct(
        cells.text(written), lambda words: pa.array(map(sign_of, words), pa.float64())
    )
    if pc.any(pc.less(weight, 0)).as_py():
        signs = pc.coalesce(signs, pc.sign(weight.fill_null(1)))
    return pc.if_else(pc.equal(signs, 0), None, signs)
