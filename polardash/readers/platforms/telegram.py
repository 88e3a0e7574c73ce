"""Telegram's messages as 4CAT stores them: Telethon's objects, written out as JSON."""

from typing import Any

from msgspec import field

from polardash.readers.platforms.rows import (
    NOT_A_POST,
    Context,
    Fields,
    Format,
    Link,
    Rows,
    Scalar,
    seconds,
)
from polardash.readers.post_text import with_links


class Account(Fields):
    id: Scalar = None
    username: str | None = None


class Peer(Fields):
    """`chats` and `users` are there if 4CAT was asked to look the peer up."""

    channel_id: Scalar = None
    user_id: Scalar = None
    chats: list[Account] | None = None
    users: list[Account] | None = None


class Origin(Fields):
    from_id: Peer | int | None = None
    from_name: str | None = None


class Parent(Fields):
    reply_to_msg_id: Scalar = None


class Page(Fields):
    url: str | None = None


class Media(Fields):
    webpage: Page | None = None


class Parties(Fields):
    chat: Account | None = field(name="_chat", default=None)
    sender: Account | None = field(name="_sender", default=None)


class Message(Parties):
    id: Scalar = None
    date: Scalar = None
    message: str | None = None
    media: Media | None = None
    reply_to: Parent | None = None
    fwd_from: Origin | None = None
    forward: Parties | None = field(name="_forward", default=None)
    peer: Peer | None = field(name="_chat_peer", default=None)


def _read(message: Message, rows: Rows) -> str | None:
    if message.message is None:
        return NOT_A_POST
    chat = message.chat or _looked_up(message.peer or Peer())
    # A message's number is its own only within its chat.
    place, sender = chat.username or chat.id, message.sender or chat
    id, author = f"{place}/{message.id}", rows.account(sender.id, sender.username)
    page = message.media.webpage if message.media else None
    text = with_links(message.message, [page.url] if page and page.url else [])
    context = Context(venue=str(place) if place else None)
    if origin := message.fwd_from:
        of = Link(_first_author(origin, message.forward or Parties(), rows), None)
        rows.repost(id, author, seconds(message.date), text, of, context)
    else:
        parent = message.reply_to.reply_to_msg_id if message.reply_to else None
        reply = Link(None, f"{place}/{parent}") if parent else None
        rows.post(id, author, seconds(message.date), text, reply=reply, context=context)
    return None


def _first_author(origin: Origin, known: Parties, rows: Rows) -> str | None:
    peer = origin.from_id if isinstance(origin.from_id, Peer) else Peer(user_id=origin.from_id)
    account = known.chat or known.sender or _looked_up(peer)
    return rows.account(account.id, account.username) or origin.from_name


def _looked_up(peer: Peer) -> Account:
    id = peer.channel_id or peer.user_id
    listed = (peer.chats if peer.channel_id else peer.users) or ()
    return next((account for account in listed if account.id == id), Account(id))


def _recognises(record: dict[str, Any]) -> bool:
    return {"message", "date", "fwd_from"} <= record.keys() and (
        "_chat" in record or "_chat_peer" in record
    )


FORMAT = Format("4CAT capture of Telegram", Message, _recognises, _read)
