"""Mastodon's statuses. Ids and short names hold on one server only, so neither names anything."""

import re
from html.parser import HTMLParser
from typing import Any

from polardash.readers.mapping.platforms.rows import (
    NOT_A_POST,
    Context,
    Fields,
    Format,
    Link,
    Rows,
    Scalar,
    seconds,
    word,
)
from polardash.readers.mapping.post_text import expand_link

# For apps that cannot show a quote, servers add "RE:" and its link to the text.
_QUOTE_FALLBACK = re.compile(
    r'<p class="quote-inline">.*?</p>|<span class="quote-inline">.*?</a></span>', re.DOTALL
)


class Account(Fields):
    id: Scalar = None
    acct: str | None = None
    url: str | None = None


class Card(Fields):
    url: str | None = None


class Status(Fields):
    """Also a `quote`, which holds the quoted status or, on some servers, is it."""

    id: Scalar = None
    uri: str | None = None
    created_at: Scalar = None
    account: Account | None = None
    content: str | None = None
    spoiler_text: str | None = None
    favourites_count: Scalar = None
    language: Any = None
    application: Any = None
    card: Card | None = None
    mentions: list[Account] | None = None
    in_reply_to_id: Scalar = None
    in_reply_to_account_id: Scalar = None
    reblog: "Status | None" = None
    quote: "Status | None" = None
    quoted_status: "Status | None" = None
    quoted_status_id: Scalar = None


class _Words(HTMLParser):
    """A status's HTML as text, with each link's address and each mention's full name."""

    def __init__(self, mentioned: dict[str | None, str | None]) -> None:
        super().__init__()
        self.mentioned = mentioned
        self.parts: list[str] = []
        self._anchor: tuple[int, str] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a":
            self._anchor = len(self.parts), dict(attrs).get("href") or ""
        elif tag in ("p", "br", "li", "blockquote"):
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        self.parts.append(data)

    def handle_endtag(self, tag: str) -> None:
        if tag != "a" or self._anchor is None:
            return
        (start, address), self._anchor = self._anchor, None
        shown = "".join(self.parts[start:])
        if shown.startswith("@"):
            shown = f"@{self.mentioned.get(address) or _handle(Account(None, shown[1:], address))}"
        elif not shown.startswith("#"):
            shown = address if "." in shown and " " not in shown else f"{shown} {address}"
        self.parts[start:] = [shown]


def _read(status: Status, rows: Rows) -> str | None:
    if status.account is None:
        return NOT_A_POST
    inner = (status.reblog, status.quote, status.quote and status.quote.quoted_status)
    for one in filter(None, (status, *inner)):
        for account in filter(None, (one.account, *(one.mentions or ()))):
            _join_domains(account, rows)
    author, time = _handle(status.account), seconds(status.created_at)
    app = status.application.get("name") if isinstance(status.application, dict) else None
    context = Context(None, None, word((status.reblog or status).language), word(app))
    if boosted := status.reblog:
        of = Link(_handle(boosted.account), boosted.uri)
        rows.repost(status.uri, author, time, _text(boosted), of, context)
        return None
    for local_id in (_local_id(status.id, status.account.id), _local_id(status.id, "")):
        rows.original(local_id, author, None)
        if status.uri:
            rows.into.other_ids[local_id] = status.uri
    reply = quote = None
    if status.in_reply_to_id:
        named = [status.account, *(status.mentions or ())]
        replied = next((one for one in named if one.id == status.in_reply_to_account_id), None)
        parent = _local_id(status.in_reply_to_id, status.in_reply_to_account_id)
        reply = Link(_handle(replied), parent)
    if status.quote:
        quoted = status.quote.quoted_status or status.quote
        local = _local_id(quoted.quoted_status_id, "") if quoted.quoted_status_id else None
        quote = Link(_handle(quoted.account), quoted.uri or local)
    likes = status.favourites_count
    rows.post(status.uri, author, time, _text(status), likes, reply, quote, context)
    return None


def _join_domains(account: Account, rows: Rows) -> None:
    """A handle's domain need not be its server's, which is all that the server itself shows."""
    name, _, domain = (account.acct or "").partition("@")
    if domain and (at_home := _handle(Account(None, name, account.url))) not in (
        name,
        account.acct,
    ):
        rows.account(at_home, account.acct)


def _local_id(status: Scalar, account: Scalar) -> str:
    return f"mastodon:{account}/{status}"


def _handle(account: Account | None) -> str | None:
    if account is None or not account.acct:
        return None
    server = (account.url or "").partition("://")[2].partition("/")[0]
    return account.acct if "@" in account.acct or not server else f"{account.acct}@{server}"


def _text(status: Status) -> str:
    words = _Words({account.url: _handle(account) for account in status.mentions or ()})
    content = status.content or ""
    words.feed(_QUOTE_FALLBACK.sub("", content) if status.quote else content)
    words.close()
    text = (status.spoiler_text or "") + "".join(words.parts)
    # The card shows one of the text's links, at the address to which that leads in the end.
    card = status.card.url if status.card else None
    server = (card or "").partition("://")[2].removeprefix("www.").partition("/")[0]
    return text if server in text else expand_link(text, None, card)


def _recognises(record: dict[str, Any]) -> bool:
    account = record.get("account")
    return isinstance(account, dict) and "acct" in account and "content" in record


FORMAT = Format("Mastodon", Status, _recognises, _read)
