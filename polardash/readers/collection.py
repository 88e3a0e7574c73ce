"""What the readers have gathered so far, in the one shape that they all hand over."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from polardash.readers.cells import TEXT, distinct_texts
from polardash.readers.receipt import Receipt
from polardash.readers.table import UTC_SECONDS, Table

CONTEXT = "only context for other posts"
# `target` is who was reposted or replied to. A post whose author was deleted has none.
RAW_POSTS = pa.schema(
    {
        "id": TEXT,
        "author": TEXT,
        "time": UTC_SECONDS,
        "kind": pa.int8(),
        "target": TEXT,
        "target_id": TEXT,
        "quoted": TEXT,
        "quoted_id": TEXT,
        "text": pa.dictionary(pa.int32(), TEXT),
        "likes": pa.float64(),
        "weight": pa.float64(),
    }
)
# Further columns, which are dictionaries of text, stand beside those under this prefix.
FURTHER = "column:"
# Posts that are only referred to. They lend their author and text, and do not count.
ORIGINALS = pa.schema({"id": TEXT, "author": TEXT, "text": TEXT})
ALIASES = pa.schema({"id": TEXT, "handle": TEXT})


@dataclass
class Collection:
    """`receipt` accounts for the rows of posts, and `receipts` for those of each companion.

    `file_rows` says how many of the posts each file gave, a stored data set being the first.
    `other_ids` has the post that each id stands for where a server has ids of its own.
    `without_ties` names the platform files that have none.
    Of the tables of `accounts` and `post_columns`, a later one corrects an earlier one.
    """

    posts: list[pa.Table] = field(default_factory=list)
    originals: list[pa.Table] = field(default_factory=list)
    aliases: list[pa.Table] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)
    accounts: list[pa.Table] = field(default_factory=list)
    follows: list[pa.Table] = field(default_factory=list)
    domains: pa.Table = field(default_factory=pa.schema({"domain": TEXT}).empty_table)
    post_columns: list[Table] = field(default_factory=list)
    other_ids: dict[str, str] = field(default_factory=dict)
    without_ties: list[str] = field(default_factory=list)
    file_rows: list[int] = field(default_factory=list)
    stored_files: int = 0
    receipt: Receipt = field(default_factory=Receipt)
    receipts: dict[str, Receipt] = field(default_factory=lambda: defaultdict(Receipt))

    def add_aliases(self, ids: pa.Array, handles: pa.Array) -> None:
        self.aliases.append(pa.table([ids, handles], schema=ALIASES).drop_null())

    def absorb(self, file: "Collection") -> None:
        """Take over one file's posts."""
        self.receipt.absorb(file.receipt.account())
        self.posts += file.posts
        self.file_rows.append(sum(map(len, file.posts)))
        self.originals += file.originals
        self.aliases += file.aliases
        self.superseded += file.superseded
        self.without_ties += file.without_ties
        self.other_ids |= file.other_ids

    def take_posts(self) -> pa.Table:
        """All posts, with each one's `file` if there are several. No other copy stays."""
        posts = joined(self.posts, RAW_POSTS)
        self.posts.clear()
        if np.count_nonzero(self.file_rows) < 2:
            return posts
        files = np.arange(len(self.file_rows), dtype=np.int32)
        return posts.append_column("file", pa.array(np.repeat(files, self.file_rows)))


def raw_posts(
    count: int, further: Mapping[str, pa.Array] | None = None, **columns: pa.Array
) -> pa.Table:
    """A table of RAW_POSTS. What a format lacks stays missing."""
    posts = pa.table(
        [columns[f.name] if f.name in columns else pa.nulls(count, f.type) for f in RAW_POSTS],
        schema=RAW_POSTS,
    )
    for name, cells in (further or {}).items():
        if cells.null_count < count:
            posts = posts.append_column(FURTHER + name, distinct_texts(cells))
    return posts


def further_columns(table: Table) -> dict[str, pa.Array]:
    return {n.removeprefix(FURTHER): table[n] for n in table.columns if n.startswith(FURTHER)}


def all_mutual(posts: pa.Table) -> pa.Table:
    """The rows of an undirected graph, marked so that they can stand among directed ones."""
    return posts.append_column("mutual", pa.repeat(True, len(posts)))


def joined(tables: list[pa.Table], schema: pa.Schema) -> pa.Table:
    return pa.concat_tables([*tables, schema.empty_table()], promote_options="default")
