"""A post's own words, with its links as the addresses that they lead to."""

import re
from collections.abc import Iterable
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from polardash.readers import cells

_REPOST_PREFIX = re.compile(r"RT @(\w+(?:[.@-]\w+)*)[:.]?\s*")
_REPOST_PREFIX_FOR_ARROW = r"^RT @(?P<name>[\pL\pN_]+(?:[.@-][\pL\pN_]+)*)[:.]?\s*"
# Reddit's editor puts an escaped zero-width space into each empty paragraph.
EDITOR_SPACE = "&(amp;)?#x200B;"
_SHORT_LINK = re.compile(r"https?://t\.co/\w+")
_STATUS_LINK = re.compile(r"\b(?:twitter|x)\.com/(\w+)/status(?:es)?/(\d+)")
_LINK_FRILLS = re.compile(r"^https?://(www\.)?|/?([?#].*)?$")


def unescape(text: str) -> str:
    # Only the three entities that Twitter writes: a link's "&copy=1" is not a "©".
    if "&" not in text:
        return text
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


@lru_cache(maxsize=1000)
def app_name(source: str | None) -> str | None:
    """Twitter gives the app as a link to its site."""
    return unescape(re.sub("<[^>]*>", "", source)) if source else None


def without_repost_prefix(text: str) -> tuple[str | None, str]:
    """The name in a leading `RT @name:`, and the words after it."""
    prefix = _REPOST_PREFIX.match(text)
    return (prefix[1], text[prefix.end() :]) if prefix else (None, text)


def split_repost(texts: pa.Array) -> tuple[pa.Array, pa.Array]:
    """`without_repost_prefix` for a whole column."""
    if not pc.any(pc.starts_with(texts, "RT @")).as_py():
        return pa.nulls(len(texts), cells.TEXT), texts
    prefix = pc.extract_regex(texts, _REPOST_PREFIX_FOR_ARROW)
    words = pc.replace_substring_regex(texts, _REPOST_PREFIX_FOR_ARROW, "")
    return pc.struct_field(prefix, "name"), cells.text(words)


def expand_link(text: str, short: str | None, address: str | None) -> str:
    if not address:
        return text
    if short and short in text:
        return text.replace(short, address)
    return text if address in text else f"{text} {address}"


def with_links(text: str, addresses: Iterable[str]) -> str:
    """For formats that list a post's links without saying which short link each stood for."""
    for address in addresses:
        if not _SHORT_LINK.match(address) and _LINK_FRILLS.sub("", address).lower() not in (
            text.lower()
        ):
            short = _SHORT_LINK.search(text)
            text = expand_link(text, short and short[0], address)
    return text


def linked_author(text: str | None, post_id: str | None) -> str | None:
    """The author of a quoted post, from the link to it."""
    links = _STATUS_LINK.findall(text) if text and post_id else ()
    return next((name for name, number in links if number == post_id and name != "i"), None)
