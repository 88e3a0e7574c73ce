"""The platforms' own JSON. A module per format declares the few fields that it needs.

msgspec passes over all the others without building them, which is most of a record.
"""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from polardash.readers.collection import Collection
from polardash.readers.mapping.platforms import (
    bluesky,
    congress,
    mastodon,
    reddit,
    telegram,
    twitter_v1,
    twitter_v2,
    zeeschuimer,
)
from polardash.readers.mapping.platforms.rows import Format, Rows, UnreadableTime
from polardash.readers.receipt import EXCERPT_LENGTH
from polardash.readers.records.json_records import Record, Records, mend, within_depth

FORMATS = (
    zeeschuimer.ENVELOPES,
    zeeschuimer.POSTS,
    twitter_v1.FORMAT,
    twitter_v2.PAGES,
    twitter_v2.POSTS,
    bluesky.EVENTS,
    bluesky.DUMPS,
    bluesky.VIEWS,
    mastodon.FORMAT,
    reddit.FORMAT,
    telegram.FORMAT,
    telegram.DESKTOP,
    congress.FORMAT,
)
# Where the APIs put the posts of a response.
_WRAPPERS = (
    *("statuses", "results", "tweets", "feed", "posts", "ancestors", "descendants"),
    *("data", "children"),
)
_SAMPLE_RECORDS = 1000
_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[msgspec.Raw])


def read_platform(records: Records, into: Collection) -> Format | None:
    """Read a JSON file of posts. None means that it is in no platform's format."""
    with within_depth(records.file):
        for value in records.first(_SAMPLE_RECORDS):
            if found := _recognise(value):
                _Reading(records, *found, into).run()
                return found[0]
    return None


def _recognise(value: Any, depth: int = 0) -> tuple[Format, int] | None:
    """The format, and how many wrappers lie around its records."""
    if not isinstance(value, dict):
        return None
    if format := next((format for format in FORMATS if format.recognises(value)), None):
        return format, depth
    for wrapped in (value[key] for key in _WRAPPERS if key in value):
        for item in wrapped[:10] if isinstance(wrapped, list) else [wrapped]:
            if found := _recognise(item, depth + 1):
                return found
    return None


def _unwrapped(record: Record) -> Iterator[Record]:
    fields = _FIELDS.decode(record)
    if isinstance(fields, list):
        parts = fields
    else:
        parts = [
            fields[key] for key in _WRAPPERS if bytes(fields.get(key, b""))[:1] in (b"[", b"{")
        ]
        if not parts:
            yield record
    for part in parts:
        yield from _unwrapped(part)


class _Reading:
    def __init__(self, records: Records, format: Format, wrappers: int, into: Collection) -> None:
        self.records, self.format, self.wrapped = records, format, wrappers > 0
        self.receipt, self.rows = into.receipt, Rows(into, format.has_replies)
        self.decode: Callable[[Record], Any] = msgspec.json.Decoder(format.record).decode
        self.place = f"{records.file.name}, {records.unit}"
        self.skipped = 0

    def run(self) -> None:
        for number, record in self.records:
            try:
                for post in list(_unwrapped(record)) if self.wrapped else (record,):
                    self._take(number, post)
            except msgspec.DecodeError:
                self._take(number, record)
        self.rows.flush()
        self.receipt.read(self.records.file.name, self.format.name, self.rows.count + self.skipped)

    def _take(self, number: int, record: Record, mended: bool = False) -> None:
        try:
            reason = self.format.read(self.decode(record), self.rows)
        except UnreadableTime:
            reason = "unreadable time"
        except (msgspec.DecodeError, UnicodeDecodeError):
            reason = "not a post" if mended else None
            for part in () if mended else mend(record):
                if part is None:
                    self._skip("broken line", number, record)
                else:
                    self._take(number, part, mended=True)
        if reason:
            self._skip(reason, number, record)
        while self.rows.refused:
            self._skip(self.rows.refused.pop(), number, record)

    def _skip(self, reason: str, number: int, record: Record) -> None:
        self.skipped += 1
        excerpt = str(memoryview(record)[:EXCERPT_LENGTH], "utf-8", "replace")
        self.receipt.skip(reason, 1, [f"{self.place} {number}"], [excerpt])
