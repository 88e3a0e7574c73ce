"""A quick look at the start of a file: what it would be read as."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import pyarrow as pa

from polardash.errors import InputError
from polardash.readers.files import File, Unrecognised, first_part, unpacked
from polardash.readers.limits import MEGABYTE
from polardash.readers.receipt import Receipt
from polardash.readers.recognition import Found, recognise
from polardash.readers.sources import open_table
from polardash.readers.table import ANY_HEADER
from polardash.readers.times import Clock

_ROWS, _COLUMNS, _MEMBERS = 4, 7, 20
# Files that cannot be cut are previewed up to this size.
_WHOLE_BYTES = 16 * MEGABYTE
_KINDS = {0: "post", 1: "repost", 2: "reply", 4: "quote", 6: "reply, quote"}


@dataclass(frozen=True)
class Preview:
    """`header` lists the columns to choose from, and `parts` says which plays which part."""

    format: str = ""
    kind: str = ""
    header: list[str] = field(default_factory=list)
    parts: dict[str, str] = field(default_factory=dict)
    rows: list[dict[str, str]] = field(default_factory=list)
    problem: str = ""
    notes: list[str] = field(default_factory=list)
    needs_dates: bool = False


def preview(
    file: File,
    kind: str,
    chosen: dict[str, str],
    timezone: str | None = None,
    dates: str | None = None,
) -> Preview:
    """Of an archive, the first member that holds posts."""
    shown = Preview(problem=f"{file.name} holds no file.")
    try:
        for number, member in enumerate(unpacked(file, [], _WHOLE_BYTES)):
            shown = _look(member, kind, chosen, Clock(timezone or "UTC", dates))
            if shown.kind in ("posts", "edges") or number == _MEMBERS:
                break
    except InputError as error:
        return Preview(problem=str(error))
    return shown


def _look(file: File, kind: str, chosen: dict[str, str], clock: Clock) -> Preview:
    with first_part(file) as part:
        if part.size > _WHOLE_BYTES:
            return Preview("Too large to preview; the receipt will name its format", kind)
        try:
            return _described(recognise(part, kind, chosen, clock))
        except InputError as error:
            refused = Preview(kind=kind, parts=chosen, problem=str(error).partition("\n")[0])
            refused = replace(refused, needs_dates="day/month" in refused.problem)
            with suppress(InputError):
                table = open_table(part, ANY_HEADER, Receipt())
                is_table = isinstance(error, Unrecognised) or part.kind != "json"
                rows = _first_rows(pa.table(table.columns))
                refused = replace(refused, header=list(table.columns) * is_table, rows=rows)
            return refused


def _described(found: Found) -> Preview:
    parts, files = found.plan.parts if found.plan else {}, found.gathered.receipt.files
    if not files:
        kind, table = found.companions[0]
        return Preview(
            f"Table of {kind}", kind, found.header, parts, _first_rows(pa.table(table.columns))
        )
    rows = []
    for posts in found.gathered.posts[:1]:
        first = posts[:_ROWS]
        named = pa.array([_KINDS[kind] for kind in first["kind"].to_pylist()], pa.string())
        columns = {name: first[name] for name in ("author", "time", "kind", "target", "text")}
        rows = _first_rows(pa.table(columns | {"kind": named}))
    kind = found.plan.kind if found.plan else "posts"
    return Preview(files[0]["format"], kind, found.header, parts, rows)


def _first_rows(table: pa.Table) -> list[dict[str, str]]:
    table = table[:_ROWS]
    filled = [name for name in table.column_names if table[name].null_count < len(table)]
    rows = table.select(filled[:_COLUMNS]).to_pylist()
    return [{n: "" if v is None else str(v)[:200] for n, v in row.items()} for row in rows]
