"""What a column map can say besides a column's name."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from polardash.readers import cells
from polardash.readers.table import Table

# Column names with "|" between them, of which a row's first filled one counts; or a function.
Cells = str | Callable[[Table], pa.Array]


@dataclass(frozen=True)
class Link:
    """How a row refers to another post. It does so if `when` is filled, and not with a no."""

    when: Cells = ""
    id: Cells = ""
    author: Cells = ""
    author_id: Cells = ""


@dataclass(frozen=True)
class ColumnMap:
    """`signature` lists the columns that tell the format. Times without an offset are UTC.

    `context` marks the rows that are there only because a post refers to them.
    """

    name: str
    signature: tuple[str, ...]
    id: Cells
    author: Cells
    time: Cells
    text: Cells
    author_id: Cells = ""
    likes: Cells = ""
    links: Cells = ""
    repost: Link = Link()
    reply: Link = Link()
    quote: Link = Link()
    context: Cells = ""
    thread: Cells = "conversation_id|thread_id|to_root_post_uri"
    venue: Cells = "subreddit|chat|video_id|board"
    language: Cells = "lang|language|language_guess"
    client: Cells = "source_name|source"
    id_prefix: str = ""
    reposts_by_text: bool = False
    seen: Cells = ""

    def fits(self, table: Table) -> bool:
        return all(any(name in table for name in part.split("|")) for part in self.signature)


def values(table: Table, source: Cells) -> pa.Array:
    if callable(source):
        return source(table)
    columns = [cells.text(table[name]) for name in source.split("|") if name in table]
    return pc.coalesce(*columns) if columns else pa.nulls(len(table), cells.TEXT)


def first(*sources: Cells) -> Cells:
    return lambda table: pc.coalesce(*(values(table, source) for source in sources))


def where(column: str, pattern: str, source: Cells) -> Cells:
    """`source`, in the rows whose `column` matches."""

    def chosen(table: Table) -> pa.Array:
        matches = pc.match_substring_regex(
            values(table, column), f"^({pattern})$", ignore_case=True
        )
        return pc.if_else(matches, values(table, source), cells.MISSING)

    return chosen


def unless(column: str, source: Cells) -> Cells:
    """`source`, in the rows whose `column` is empty."""
    return lambda table: cells.missing_where(
        values(table, source), pc.is_valid(values(table, column))
    )


def path(*sources: Cells) -> Cells:
    """The parts with slashes between them, in the rows that have them all."""
    slash = pa.scalar("/", cells.TEXT)
    return lambda table: pc.binary_join_element_wise(*(values(table, s) for s in sources), slash)


def replaced(source: Cells, pattern: str, replacement: str = "") -> Cells:
    return lambda table: pc.replace_substring_regex(values(table, source), pattern, replacement)


def from_json(source: Cells, pick: Callable[[Any], str | None]) -> Cells:
    """What `pick` finds in a cell that holds JSON."""

    def picked(cell: str) -> str | None:
        try:
            found = pick(json.loads(cell))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return None
        return str(found) if found else None

    return lambda table: cells.per_distinct(
        values(table, source), lambda written: pa.array(map(picked, written), cells.TEXT)
    )
