"""A table and its column map in, posts out."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from polardash.core.dataset import QUOTE, REPLY, REPOST
from polardash.readers import cells
from polardash.readers.collection import (
    CONTEXT,
    FURTHER,
    ORIGINALS,
    Collection,
    further_columns,
    raw_posts,
)
from polardash.readers.mapping.post_text import linked_author, split_repost, unescape, with_links
from polardash.readers.mapping.times import Clock, parse_times
from polardash.readers.mapping.tools.expressions import (
    Cells,
    ColumnMap,
    Link,
    first,
    from_json,
    values,
    where,
)
from polardash.readers.table import Table, as_dictionary, flags

_NO = pa.array(["no", "false", "0", "0.0", "-1", *cells.NOT_AVAILABLE])
# How the tools' own columns begin. Any other is one that the user added, and is kept.
_A_TOOLS_OWN = re.compile(
    r"(id|cid|did|uri|url|link|text|body|tweet|time|unix|local|created|indexed|collect|match|lang|"
    r"source|author|user|from|to[a-z]*(id|name|uri|url)|(in)?repl|retweet|repost|quote|referenced|is[rqw]|"
    r"entities|attachments|context|public|edit|withheld|geo|place|coord|bbox|lat$|lng|long|location|"
    r"media|ext|card|image|video|photo|hashtag|tags|mention|symbol|domain|like|favou?rite|bookmark|"
    r"impression|possibly|verified|protected|profile|follow|friends|listed|status|account|screen|"
    r"name|description|display|country|twarc|thread|conversation|chat|original|bridgy|hidden|type|"
    r"vertex|relationship|imported|color|width|style|opacity|visibility|label(text|font)|dynamic|"
    r"addyour|.*analysis|.*percentage|date|edgeweight|twitter|"
    r"reciprocated|truncated|unified|filter|\d|.*(count|group|id)$)"
)
_BETWEEN_LINKS = re.compile(r"[\s|]+|[,;]\s*(?=https?://)")


def read_mapped(source: Table, columns: ColumnMap, clock: Clock, into: Collection) -> None:
    if pc.all(pc.starts_with(values(source, columns.id), '"')).as_py():
        # twarc-csv can write every cell as JSON.
        for name in source.columns:
            source.columns[name] = values(
                source, first(from_json(where(name, '(?s)".*"', name), str), name)
            )
    added = {
        FURTHER + name: column
        for name, column in source.columns.items()
        if not _A_TOOLS_OWN.match(name.replace("_", ""))
    }
    table = source.with_columns(added | _Mapping(source, columns, into).posts())
    if (context := flags(table["context"])).any():
        originals = [table["id"], cells.account_name(table["author"]), table["text"]]
        into.originals.append(pa.table(originals, schema=ORIGINALS).filter(context))
        table.skip(context, CONTEXT)
    cells.require_accounts(table, "author", allow_deleted=True)
    parse_times(table, Clock("UTC", clock.dates))
    cells.parse_numbers(table, "likes", -np.inf, np.inf, "a count")
    into.posts.append(
        raw_posts(
            len(table),
            further_columns(table),
            **table.columns | {"text": as_dictionary(table["text"])},
        )
    )


class _Mapping:
    def __init__(self, table: Table, columns: ColumnMap, into: Collection) -> None:
        self.table, self.columns, self.into = table, columns, into

    def posts(self) -> dict[str, pa.Array]:
        columns = self.columns
        written = cells.text(values(self.table, columns.text))
        named, words = split_repost(written)
        is_repost = self._says(columns.repost.when)
        if columns.reposts_by_text:
            is_repost = is_repost | flags(pc.is_valid(named))
        is_reply = self._says(columns.reply.when) & ~is_repost
        is_quote = self._says(columns.quote.when) & ~is_repost
        text = self._with_links(pc.if_else(is_repost, words, written))

        reposted, reposted_id = self._link(columns.repost, is_repost, named)
        replied, replied_id = self._link(columns.reply, is_reply)
        quoted, quoted_id = self._link(columns.quote, is_quote)
        if (unknown := is_quote & flags(pc.is_null(quoted))).any():
            pairs = zip(*(c.filter(unknown).to_pylist() for c in (text, quoted_id)), strict=True)
            linked = pa.array([linked_author(*pair) for pair in pairs], cells.TEXT)
            quoted = pc.replace_with_mask(quoted, unknown, linked)
        author, ids = cells.text(values(self.table, columns.author)), self._ids(columns.id, "id")
        thread = pc.coalesce(
            self._ids(columns.thread, "thread"), pc.if_else(is_reply, replied_id, ids)
        )
        further = {
            "thread": cells.missing_where(thread, pa.array(is_repost)),
            "venue": values(self.table, columns.venue),
            "language": cells.without_placeholders(values(self.table, columns.language)),
            "client": pc.replace_substring_regex(values(self.table, columns.client), "<[^>]*>", ""),
        }
        return {
            **{FURTHER + name: column for name, column in further.items()},
            "id": ids,
            "author": self._account(author, columns.author_id, "author id"),
            "text": text,
            "time": values(self.table, columns.time),
            "kind": pa.array(REPOST * is_repost | REPLY * is_reply | QUOTE * is_quote, pa.int8()),
            "target": pc.coalesce(reposted, replied),
            "target_id": pc.coalesce(reposted_id, replied_id),
            "quoted": quoted,
            "quoted_id": quoted_id,
            "likes": pc.if_else(is_repost, cells.MISSING, values(self.table, columns.likes)),
            "context": pa.array(self._says(columns.context)),
            **({"seen": values(self.table, columns.seen)} if columns.seen else {}),
        }

    def _says(self, source: Cells) -> np.ndarray:
        said = values(self.table, source)
        return flags(pc.is_valid(said)) & ~flags(pc.is_in(pc.ascii_lower(said), _NO))

    def _ids(self, source: Cells, name: str) -> pa.Array:
        ids = cells.without_placeholders(cells.identifier(values(self.table, source)))
        if prefix := self.columns.id_prefix:
            ids = pc.replace_substring_regex(ids, f"^{prefix}", "")
        return cells.undamaged(self.table, name, cells.missing_where(ids, pc.is_in(ids, _NO)))

    def _account(self, handles: pa.Array, ids: Cells, name: str) -> pa.Array:
        """The handle, or else the id, which another row may explain."""
        handles = cells.missing_where(handles, pc.equal(handles, "handle.invalid"))
        numbers = self._ids(ids, name)
        both = cells.missing_where(handles, pc.equal(handles, numbers))
        self.into.add_aliases(numbers, cells.account_name(both))
        return pc.coalesce(handles, numbers)

    def _link(
        self, link: Link, rows: np.ndarray, named: pa.Array = cells.MISSING
    ) -> tuple[pa.Array, pa.Array]:
        handles = values(self.table, link.author)
        # R writes NA for no one. Beside an id, it is an account's name.
        is_na = flags(pc.equal(handles, "NA")) & ~self._says(link.author_id)
        handles = pc.if_else(rows & ~is_na, handles, cells.MISSING)
        handles = pc.if_else(rows, pc.coalesce(handles, named), cells.MISSING)
        author = cells.account_name(self._account(handles, link.author_id, "target's id"))
        found = author, self._ids(link.id, "original's id")
        return pc.if_else(rows, found[0], cells.MISSING), pc.if_else(rows, found[1], cells.MISSING)

    def _with_links(self, texts: pa.Array) -> pa.Array:
        def whole(text: str | None, links: str | None) -> str:
            listed = [link for link in _BETWEEN_LINKS.split(links or "") if link.startswith("http")]
            return with_links(unescape(text or ""), listed)

        links = values(self.table, self.columns.links)
        return cells.text(pa.array(map(whole, texts.to_pylist(), links.to_pylist()), cells.TEXT))
