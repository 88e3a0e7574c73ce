"""Tweets of Congress: one JSON array of posts per day."""

from pathlib import Path

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from polardash.dataset import POST, QUOTE, REPOST
from polardash.errors import InputError
from polardash.readers import cells
from polardash.readers.posts import raw_posts, split_repost
from polardash.readers.receipt import Receipt
from polardash.readers.table import Table, as_dictionary, flags
from polardash.readers.times import parse_times

TIMEZONE = "America/New_York"
_FIELDS = ("id", "screen_name", "user_id", "time", "link", "text")
_STATUS_LINK = r"/(?P<author>\w+)/status(?:es)?/(?P<id>\d+)"


def read_congress(path: Path, receipt: Receipt, timezone: str) -> pa.Table:
    table = _open(path, receipt)
    table.register("Tweets of Congress")
    cells.require_accounts(table, "screen_name")
    parse_times(table, timezone)

    reposted, text = split_repost(cells.text(table["text"]))
    is_repost = flags(pc.is_valid(reposted))
    own_words, rest = cells.partition(text, " QT @")
    quoted = pc.if_else(is_repost, cells.MISSING, pc.replace_substring_regex(rest, r"(?s)\W.*", ""))
    quoted = cells.text(quoted)
    kind = np.select([is_repost, flags(pc.is_valid(quoted))], [REPOST, QUOTE], POST)
    # A repost's link leads to the original, unless its author typed the "RT @" by hand.
    link = pc.extract_regex(table["link"], _STATUS_LINK)
    to_original = pc.equal(pc.utf8_lower(pc.struct_field(link, "author")), pc.utf8_lower(reposted))
    return raw_posts(
        len(table),
        id=cells.identifier(table["id"]),
        author=table["screen_name"],
        author_id=cells.identifier(table["user_id"]),
        time=table["time"],
        kind=pa.array(kind, pa.int8()),
        target=reposted,
        quoted=quoted,
        target_id=pc.if_else(to_original, pc.struct_field(link, "id"), cells.MISSING),
        text=as_dictionary(cells.text(own_words)),
    )


def _open(path: Path, receipt: Receipt) -> Table:
    try:
        records = orjson.loads(path.read_text("utf-8-sig"))
    except orjson.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{path.name}, {place}: this is not valid JSON ({error.msg}).") from None
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8, as JSON must be.") from None
    is_post = [isinstance(r, dict) and "screen_name" in r for r in records or []]
    if not isinstance(records, list) or (records and not any(is_post)):
        raise InputError(
            f"{path.name} is JSON, but not Tweets of Congress: that is an array of posts with "
            "“screen_name”, “time” and “text”."
        )
    broken = [f"{path.name}, row {number}" for number, ok in enumerate(is_post, 1) if not ok]
    receipt.skip("not a post", len(broken), broken)
    posts = [record for record, ok in zip(records, is_post, strict=True) if ok]
    columns = {f: ["" if (v := p.get(f)) is None else str(v) for p in posts] for f in _FIELDS}
    columns["text"] = [_unescape(text) for text in columns["text"]]
    arrays = {name: pa.array(values, cells.TEXT) for name, values in columns.items()}
    return Table(path.name, arrays, 1 + np.flatnonzero(is_post), receipt, len(broken))


def _unescape(text: str) -> str:
    # Only the three entities that Twitter writes: a link's "&copy=1" is not a "©".
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
