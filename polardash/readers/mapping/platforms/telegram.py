"""Telegram's messages as 4CAT stores them (Telethon's objects), and as Telegram Desktop exports."""

import re
from collections import Counter
from typing import Any

from msgspec import field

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
from polardash.readers.mapping.post_text import with_links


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
    reply_to_top_id: Scalar = None
    reply_to_peer_id: Peer | None = None
    forum_topic: bool | None = None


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
        reply = _reply(message.reply_to or Parent(), chat)
        if chat.id and chat.username:
            rows.into.other_ids[f"{chat.id}/{message.id}"] = id
        rows.post(id, author, seconds(message.date), text, reply=reply, context=context)
    return None


def _reply(parent: Parent, chat: Account) -> Link | None:
    # Every message in a forum's topic names the topic. Only a reply names a message as well.
    if not parent.reply_to_msg_id or (parent.forum_topic and not parent.reply_to_top_id):
        return None
    peer = parent.reply_to_peer_id or Peer()
    place = peer.channel_id or peer.user_id or chat.username or chat.id
    return Link(None, f"{place}/{parent.reply_to_msg_id}")


def _read_export(export: dict[str, Any], rows: Rows) -> str | None:
    for chat in _chats(export):
        messages = [message for message in chat["messages"] if isinstance(message, dict)]
        # The export has no handles, and two people may go by one name.
        senders = {(m.get("from"), m.get("from_id")) for m in messages if m.get("from_id")}
        uses = Counter(name for name, _ in senders)
        topics = {m.get("id") for m in messages if m.get("action") == "topic_created"}
        for message in messages:
            if message.get("type") != "message":
                rows.refused.append(NOT_A_POST)
                continue
            name, sender = word(message.get("from")), word(message.get("from_id"))
            author = rows.account(sender, f"{name} ({sender})" if name and uses[name] > 1 else name)
            id, text = f"{chat.get('id')}/{message.get('id')}", _words(message.get("text"))
            time = seconds(message.get("date_unixtime") or message.get("date"))
            context = Context(venue=word(chat.get("name")))
            parent = message.get("reply_to_message_id")
            if "forwarded_from" in message:
                of = rows.account(word(message.get("forwarded_from_id")), None)
                rows.repost(
                    id,
                    author,
                    time,
                    text,
                    Link(word(message["forwarded_from"]) or of, None),
                    context,
                )
            else:
                place = re.sub(r"^\D+", "", str(message.get("reply_to_peer_id", chat.get("id"))))
                reply = Link(None, f"{place}/{parent}") if parent and parent not in topics else None
                rows.post(id, author, time, text, reply=reply, context=context)
    return None


def _chats(export: dict[str, Any]) -> list[dict[str, Any]]:
    """An export is of one chat, or of all that an account has."""
    listed = export["chats"].get("list") if isinstance(export.get("chats"), dict) else [export]
    return [
        chat
        for chat in (listed if isinstance(listed, list) else ())
        if isinstance(chat, dict) and "type" in chat and isinstance(chat.get("messages"), list)
    ]


def _words(text: Any) -> str:
    if isinstance(text, dict):
        return " ".join(filter(None, (word(text.get("text")), word(text.get("href")))))
    return "".join(map(_words, text)) if isinstance(text, list) else word(text) or ""


def _is_export(record: dict[str, Any]) -> bool:
    first = (message for chat in _chats(record) for message in chat["messages"][:20])
    return any(isinstance(m, dict) and {"from_id", "date", "text"} <= m.keys() for m in first)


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
DESKTOP = Format("Telegram Desktop", dict, _is_export, _read_export)
