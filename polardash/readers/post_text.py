"""A post's own words, with its links as the addresses that they lead to."""

import re
from collections.abc import Iterable
from functools import lru_cache

_REPOST_PREFIX = re.compile(r"RT @(\w+(?:[.@-]\w+)*)[:.]?\s*")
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
