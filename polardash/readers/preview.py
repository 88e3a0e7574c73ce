"""A quick look at a file: its start, read just as an import would read it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from polardash.core.dataset import NO_TIME, NONE, Dataset, Facts
from polardash.errors import InputError
from polardash.readers.archives import unpacked
from polardash.readers.assembly import assemble
from polardash.readers.collection import FURTHER
from polardash.readers.columns import PARTS, chosen_kind
from polardash.readers.files import File, first_part
from polardash.readers.inputs import read_one
from polardash.readers.limits import MEGABYTE
from polardash.readers.mapping import Found, Wishes
from polardash.readers.mapping.plan import MissingColumns
from polardash.readers.mapping.times import Clock, DateOrderNeeded
from polardash.readers.records import read_records
from polardash.readers.table import Table

_ROWS, _COLUMNS, _MEMBERS = 4, 7, 20
# A file that cannot be cut, or whose start is refused, is read whole up to this size.
_WHOLE_BYTES = 32 * MEGABYTE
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
    looks: list[Preview] = []
    notes: list[str] = []
    try:
        wishes = Wishes(kind, chosen, Clock(timezone or None, dates or None))
        for member in unpacked(file, notes, _WHOLE_BYTES + MEGABYTE):
            looks.append(_look(member, wishes))
            if _holds_posts(looks[-1]) or len(looks) > _MEMBERS:
                break
    except InputError as error:
        return Preview(problem=str(error).partition("\n")[0])
    if not looks:
        return Preview(problem=f"{file.name} holds no file.")
    shown = max(looks, key=lambda look: (_holds_posts(look), not look.problem, bool(look.parts)))
    return replace(shown, notes=notes + shown.notes)


def _holds_posts(look: Preview) -> bool:
    return look.kind in ("posts", "edges") and not look.problem


def _look(file: File, wishes: Wishes) -> Preview:
    with first_part(file) as part:
        if part.size > _WHOLE_BYTES:
            return Preview("Too large to preview; the receipt will name its format", wishes.kind)
        look, is_whole = _read(part, wishes), part.size == file.size
    if is_whole or not look.problem:
        return look
    # Later rows may settle a date's order, or outweigh some bad cells at the start.
    if file.size <= _WHOLE_BYTES:
        return _read(file, wishes)
    if look.header and not look.format:
        return look
    note = f"Its first rows alone cannot be read, though the whole file may be. {look.problem}"
    return replace(look, problem="", notes=[note])


def _read(file: File, wishes: Wishes) -> Preview:
    found = Found()
    try:
        read_one(file, wishes, found)
        return _described(found, rows=_rows(found, wishes), notes=found.gathered.receipt.notes)
    except InputError as error:
        problem, needs_dates = str(error).partition("\n")[0], isinstance(error, DateOrderNeeded)
        look = _described(found, problem=problem, needs_dates=needs_dates)
        if not found.plan:
            parts = error.parts if isinstance(error, MissingColumns) else wishes.columns
            kind = wishes.kind or chosen_kind(wishes.columns) or ("posts" if found.header else "")
            look = replace(look, kind=kind, parts=parts)
    with suppress(InputError):
        if isinstance(table := read_records(file, wishes.kind, wishes.columns), Table):
            return replace(look, rows=_first_rows(pa.table(table.columns)))
    return look


def _described(found: Found, **more: object) -> Preview:
    files, plan = found.gathered.receipt.files, found.plan
    kind = plan.kind if plan else found.companions[0][0] if found.companions else "posts"
    format = files[0]["format"] if files else ""
    if found.companions and not files:
        format = f"Table of {kind.replace('_', ' ')}"
    parts = {part: name for part, name in plan.parts.items() if part in PARTS[kind]} if plan else {}
    return replace(Preview(format, kind, found.header, parts), **more)  # type: ignore[arg-type]


def _rows(found: Found, wishes: Wishes) -> list[dict[str, str]]:
    if not found.gathered.receipt.files:
        return _first_rows(pa.table(found.companions[0][1].columns))
    if not any(map(len, found.gathered.posts)):
        return []
    facts = Facts(timezone=wishes.clock.zone or found.timezone)
    data = Dataset(assemble(found.gathered).__getitem__, facts)
    posts = data.posts
    # One of each kind shows most of how the columns are understood.
    firsts = np.unique(posts.kind, return_index=True)[1]
    rows = np.sort([*dict.fromkeys([*firsts, *range(min(_ROWS, len(posts)))])][:_ROWS])

    def looked_up(values: pa.Array, codes: np.ndarray) -> pa.Array:
        return values.take(pa.array(codes[rows], mask=codes[rows] == NONE))

    times = [
        None if t == NO_TIME else f"{data.local(t):%Y-%m-%d %H:%M %Z}" for t in posts.time[rows]
    ]
    shown = {
        "author": looked_up(data.handles, posts.author),
        "time": pa.array(times, pa.string()),
        "kind": [_KINDS[kind] for kind in posts.kind[rows]],
        "target": looked_up(
            data.handles, np.where(posts.target == NONE, posts.quoted, posts.target)
        ),
        "text": looked_up(data.texts, posts.text),
    }
    return _first_rows(pa.table(shown))


def _first_rows(table: pa.Table) -> list[dict[str, str]]:
    table = table[:_ROWS]
    filled = [name for name in table.column_names if table[name].null_count < len(table)]
    rows = table.select(filled[:_COLUMNS]).to_pylist()
    return [
        {n.removeprefix(FURTHER): "" if v is None else str(v)[:200] for n, v in row.items()}
        for row in rows
    ]
