"""What the user says that an uploaded table holds. It is remembered for files with that header."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from polardash.readers import Source
from polardash.readers.files import File
from polardash.readers.preview import Preview, preview
from polardash.store.atomic import replacing
from polardash.store.uploads import Draft


@dataclass(frozen=True)
class Correction:
    """The kind of table, and the column that plays each part. What is not given is detected."""

    kind: str = ""
    columns: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.kind or self.columns)


@dataclass(frozen=True)
class Upload:
    """`own` is what was chosen for this very file, if anything was."""

    draft: Draft
    key: str
    name: str
    size: int
    own: Correction | None

    @property
    def is_whole(self) -> bool:
        return self.draft.received(self.key) >= self.size

    @property
    def correction(self) -> Correction:
        if self.own is not None:
            return self.own
        known = _remembered(self.draft)
        return known.get(self.layout, Correction()) if known else Correction()

    @property
    def layout(self) -> str:
        """A hash of the header. Numbered columns say nothing of a layout."""
        header = _preview(self.name, self.draft.path(self.key), "", (), None, None).header
        if all(name.isdecimal() for name in header):
            return ""
        return hashlib.sha256(ascii(sorted(header)).encode()).hexdigest()[:24]

    def look(self, timezone: str | None, dates: str | None) -> Preview:
        chosen, path = self.correction, self.draft.path(self.key)
        return _preview(
            self.name, path, chosen.kind, tuple(chosen.columns.items()), timezone, dates
        )


def uploads_of(draft: Draft) -> list[Upload]:
    return [_upload(draft, key, file) for key, file in draft.read()["files"].items()]


def correct(draft: Draft, keys: list[str], part: str, value: str) -> None:
    """The part `holds` is the kind of table, and to choose it is to start afresh."""
    with draft.changing() as state:
        for key in state["files"].keys() & keys:
            chosen = _upload(draft, key, state["files"][key]).correction
            if part == "holds":
                chosen = Correction(value)
            else:
                chosen = replace(chosen, columns=chosen.columns | {part: value})
            state["files"][key]["correction"] = msgspec.to_builtins(chosen)


def remember(draft: Draft) -> None:
    """Keep the corrections of the uploaded files for the next ones of their layouts."""
    chosen = {one.layout: one.own for one in uploads_of(draft) if one.own is not None}
    if chosen:
        with draft.changing(), replacing(draft.folder / "layouts.json") as file:
            known = _remembered(draft) | chosen
            file.write(msgspec.json.encode({k: one for k, one in known.items() if k and one}))


def sources_of(draft: Draft, keys: Iterable[str]) -> list[Source]:
    uploads = [one for one in uploads_of(draft) if one.key in keys]
    sources = []
    for one in sorted(uploads, key=lambda one: one.name.count("/")):
        # What came with a folder is passed over if it holds no data.
        file, chosen = File(one.name, draft.path(one.key), "/" not in one.name), one.correction
        sources.append(Source(file, chosen.kind, chosen.columns))
    return sources


def _upload(draft: Draft, key: str, file: dict[str, Any]) -> Upload:
    own = Correction(**file["correction"]) if "correction" in file else None
    return Upload(draft, key, file["name"], file["size"], own)


def _remembered(draft: Draft) -> dict[str, Correction]:
    try:
        content = (draft.folder / "layouts.json").read_bytes()
        return msgspec.json.decode(content, type=dict[str, Correction])
    except (OSError, msgspec.DecodeError):
        return {}


@lru_cache(maxsize=256)
def _preview(
    name: str,
    path: Path,
    kind: str,
    columns: tuple[tuple[str, str], ...],
    timezone: str | None,
    dates: str | None,
) -> Preview:
    return preview(File(name, path), kind, dict(columns), timezone, dates)
