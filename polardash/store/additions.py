"""Keeping what a data set was before each addition, so that the addition can be taken back.

The earlier tables stay in their folder, with the facts that went with them. Tables that an addition
leaves as they were are stored once.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from polardash.core.dataset import Dataset, Facts
from polardash.errors import InputError
from polardash.store.atomic import replacing
from polardash.store.history import Step, step_between
from polardash.store.manifest import Manifest, damaged
from polardash.store.tables import Encoded, holds_tables, open_tables

# Earlier tables may take this many bytes, or this many times the present ones if that is more.
LEAST_ROOM, ROOM_PER_DATA = 1 << 30, 10


def extended(
    folder: Path, manifest: Manifest, encoded: Encoded, facts: Facts, step_id: str
) -> Manifest:
    """Write what the manifest that is returned needs."""
    step = step_between(manifest.facts.receipt, facts.receipt, step_id, manifest.fingerprint)
    history = [*manifest.history, step]
    with replacing(_facts_before(folder, history)) as file:
        file.write(msgspec.json.encode(manifest.facts))
    encoded.write(folder / encoded.fingerprint, folder / manifest.fingerprint)
    history = _within_room(folder, history, folder / encoded.fingerprint)
    return replace(manifest, fingerprint=encoded.fingerprint, facts=facts, history=history)


def undone(folder: Path, manifest: Manifest) -> Manifest:
    *history, last = manifest.history
    facts = open_before(folder, manifest.history).facts
    return replace(manifest, fingerprint=last.before, facts=facts, history=history)


def open_before(folder: Path, history: Sequence[Step]) -> Dataset:
    """The data set as it was before its last addition."""
    if len(history) < 2:
        raise InputError(f"“{folder.name}” has no addition to take back.")
    if not (history[-1].before and holds_tables(folder / history[-1].before)):
        raise InputError(
            f"What “{folder.name}” was before this addition is no longer kept, so the addition "
            "cannot be taken back."
        )
    try:
        facts = msgspec.json.decode(_facts_before(folder, history).read_bytes(), type=Facts)
    except (OSError, msgspec.DecodeError) as error:
        raise damaged(folder.name, error) from None
    return open_tables(folder / history[-1].before, facts)


def _facts_before(folder: Path, history: Sequence[Step]) -> Path:
    return folder / history[-1].before / f"before-addition-{len(history) - 1}.json"


def _within_room(folder: Path, history: list[Step], present: Path) -> list[Step]:
    """The oldest additions become final when room runs out. The last one never does."""
    sizes = _sizes(present)
    room = sum(sizes.values()) + max(LEAST_ROOM, ROOM_PER_DATA * sum(sizes.values()))
    kept: list[Step] = []
    for step in reversed(history):
        if step.before:
            sizes |= _sizes(folder / step.before)
        fits = not kept or sum(sizes.values()) <= room
        kept.append(step if fits else replace(step, before=""))
    return kept[::-1]


def _sizes(tables: Path) -> dict[int, int]:
    """By file number, so that a shared table counts once."""
    return {status.st_ino: status.st_size for status in map(Path.stat, tables.glob("*.parquet"))}
