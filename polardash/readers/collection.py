"""What the readers have gathered so far, in the one shape that they all hand over."""

from collections import defaultdict
from dataclasses import dataclass, field

import pyarrow as pa

from polardash.readers.cells import TEXT
from polardash.readers.receipt import Receipt
from polardash.readers.times import UTC_SECONDS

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
# Posts that are only referred to. They lend their author and text, and do not count.
ORIGINALS = pa.schema({"id": TEXT, "author": TEXT, "text": TEXT})
ALIASES = pa.schema({"id": TEXT, "handle": TEXT})


@dataclass
class Collection:
    """`receipt` accounts for the rows of posts, and `receipts` for those of each companion."""

    posts: list[pa.Table] = field(default_factory=list)
    originals: list[pa.Table] = field(default_factory=list)
    aliases: list[pa.Table] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)
    accounts: list[pa.Table] = field(default_factory=list)
    follows: list[pa.Table] = field(default_factory=list)
    receipt: Receipt = field(default_factory=Receipt)
    receipts: dict[str, Receipt] = field(default_factory=lambda: defaultdict(Receipt))

    def add_aliases(self, ids: pa.Array, handles: pa.Array) -> None:
        self.aliases.append(pa.table([ids, handles], schema=ALIASES).drop_null())


def raw_posts(count: int, **columns: pa.Array) -> pa.Table:
    """A table of RAW_POSTS. What a format lacks stays missing."""
    return pa.table(
        [columns[f.name] if f.name in columns else pa.nulls(count, f.type) for f in RAW_POSTS],
        schema=RAW_POSTS,
    )


def joined(tables: list[pa.Table], schema: pa.Schema) -> pa.Table:
    return pa.concat_tables([*tables, schema.empty_table()], promote_options="default")
