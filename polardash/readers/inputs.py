"""Each file that a user names, taken through the steps: open it, read its records, map them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from polardash.errors import InputError
from polardash.parallel import spread
from polardash.readers.archives import unpacked
from polardash.readers.collection import Collection, all_mutual
from polardash.readers.files import PACKED, File, Unrecognised, as_file, files_in
from polardash.readers.mapping import Found, Wishes, map_records
from polardash.readers.mapping.times import Clock
from polardash.readers.records import read_records
from polardash.readers.table import Table

# In a folder or an archive, only a name like these makes a file one of the optional tables.
_COMPANION_NAMES = {"accounts": "accounts|nodes", "follows": "follows", "domains": "domains"}
_NAMED_LEFT_OUT = 5


@dataclass(frozen=True)
class Source:
    """A path, File or DataFrame, with what the user says of it: its kind, its columns."""

    content: Any
    kind: str = ""
    columns: dict[str, str] = field(default_factory=dict)


def read_one(content: Any, wishes: Wishes, found: Found | None = None) -> Found:
    """A plain file or a DataFrame."""
    found = found or Found()
    map_records(read_records(content, wishes.kind, wishes.columns), wishes, found)
    return found


@dataclass
class Inputs:
    """What has been read so far."""

    clock: Clock
    progress: Callable[[str], None]
    gathered: Collection = field(default_factory=Collection)
    undirected: bool = False
    companions: dict[str, list[Table]] = field(default_factory=lambda: defaultdict(list))
    directions: set[bool | None] = field(default_factory=set)
    timezones: set[str] = field(default_factory=set)
    left_out: list[Unrecognised] = field(default_factory=list)
    taken: dict[Path, File] = field(default_factory=dict)
    ahead: dict[tuple[File, str], Future[Found]] = field(default_factory=dict)
    workers: ThreadPoolExecutor = field(default_factory=lambda: ThreadPoolExecutor(2))
    given_as: dict[str, Path] = field(default_factory=dict)

    def read_ahead(self, source: Source) -> None:
        """Start on a plain file now, to be taken up in its turn."""
        if isinstance(source.content, str | Path) and Path(source.content).is_file():
            file = as_file(source.content)
            if file.kind == "text":
                wishes = Wishes(source.kind, source.columns, self.clock)
                self.ahead[file, source.kind] = self.workers.submit(read_one, file, wishes)

    def read_on_cluster(self, sources: Iterable[Source]) -> None:
        """Have the workers read the plain files of posts. What they cannot is read here in turn."""
        shards = [
            (file, source)
            for source in sources
            if isinstance(source.content, str | Path | File) and not source.kind
            for named in [as_file(source.content)]
            for file in (files_in(named.path) if named.path.is_dir() else [named])
            if file.kind not in PACKED and (file.chosen or not _companion_kind(file))
        ]
        results = spread(partial(_read_shard, self.clock), shards)
        for (file, source), found in zip(shards, results, strict=True):
            if found and found.gathered.posts:
                self.ahead[file, source.kind] = Future()
                self.ahead[file, source.kind].set_result(found)

    def read(self, source: Source) -> None:
        if not isinstance(source.content, str | Path | File):
            self._add(read_one(source.content, Wishes(source.kind, source.columns, self.clock)))
            return
        for file in self._files(as_file(source.content)):
            try:
                self._add(self._read_file(file, source))
            except Unrecognised as refusal:
                if file.chosen:
                    raise
                self.left_out.append(refusal)

    def start_hashing(self) -> dict[Path, Future[str]]:
        return {path: self.workers.submit(_sha256, file) for path, file in self.taken.items()}

    def note_hashes(self, hashes: dict[Path, Future[str]]) -> None:
        """Of each file as it was given: an archive's members have the archive's."""
        for receipt in (self.gathered.receipt, *self.gathered.receipts.values()):
            for entry in receipt.files:
                if "sha256" not in entry and entry["file"] in self.given_as:
                    entry["sha256"] = hashes[self.given_as[entry["file"]]].result()

    def note_left_out(self) -> None:
        if count := len(self.left_out):
            reasons = [str(refusal).partition("\n")[0] for refusal in self.left_out]
            notes = self.gathered.receipt.notes
            notes += [f"Left out: {reason}" for reason in reasons[:_NAMED_LEFT_OUT]]
            if count > _NAMED_LEFT_OUT:
                notes.append(f"So were {count - _NAMED_LEFT_OUT:,} more files.")

    def _files(self, named: File) -> Iterator[File]:
        files = files_in(named.path) if named.path.is_dir() else [named]
        if not files:
            raise InputError(f"There is no file in {named.path}.")
        for file in files:
            if (path := file.path.resolve()) not in self.taken:
                self.taken[path] = file
                self.progress(file.name)
                for member in unpacked(file, self.gathered.receipt.notes):
                    self.given_as[member.name] = path
                    yield member

    def _read_file(self, file: File, source: Source) -> Found:
        if started := self.ahead.pop((file, source.kind), None):
            return started.result()
        if file.chosen or source.kind:
            return read_one(file, Wishes(source.kind, source.columns, self.clock))
        named = _companion_kind(file)
        found = read_one(file, Wishes(named, source.columns, self.clock))
        if found.gathered.posts or not found.companions:
            return found
        kind = found.companions[0][0]
        # A second such table is as likely to be someone's results as their input.
        if not named or (kind in self.companions and file.name.count("/")):
            raise Unrecognised(
                f"{file.name} looks like a table of {kind}. Add it by name to use it."
            )
        return found

    def _add(self, found: Found) -> None:
        own, whole = found.gathered, self.gathered
        for kind, table in found.companions:
            self.companions[kind].append(table)
        if not own.receipt.files:
            return
        if own.posts:
            directed = False if self.undirected else found.directed
            self.directions.add(directed)
            self.timezones.add(found.timezone)
            if directed is False:
                own.posts = list(map(all_mutual, own.posts))
        whole.absorb(own)


def _companion_kind(file: File) -> str:
    stem = file.name.rpartition("/")[2].partition(".")[0].lower()
    return next((kind for kind, names in _COMPANION_NAMES.items() if re.fullmatch(names, stem)), "")


def _read_shard(clock: Clock, shard: tuple[File, Source]) -> Found | None:
    file, source = shard
    try:
        wishes = Wishes(source.kind, source.columns, clock)
        return read_one(File(file.name, file.path, file.chosen), wishes)
    except InputError:
        return None


def _sha256(file: File) -> str:
    with file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
