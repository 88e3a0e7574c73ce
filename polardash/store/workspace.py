"""The folder that holds a user's data sets. docs/architecture.md gives its layout."""

import dataclasses
import hashlib
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock, Timeout

from polardash.core.dataset import Dataset, Facts
from polardash.core.settings import Settings
from polardash.errors import InputError, PolardashError
from polardash.store import additions
from polardash.store.history import Step, step_between
from polardash.store.leftovers import leftovers, passing_folder
from polardash.store.manifest import (
    FORMAT,
    Manifest,
    NewerFormat,
    as_settings,
    differing,
    read_manifest,
    write_manifest,
)
from polardash.store.migration import chosen_settings, migrate
from polardash.store.names import check_name, is_name
from polardash.store.results import Results
from polardash.store.tables import encode, holds_tables, open_tables


@dataclass(frozen=True)
class Entry:
    """A stored data set, as its manifest describes it.

    `set_aside` has the settings that the user chose but that are not in effect, because they name
    accounts or columns that the data lacks.
    """

    name: str
    folder: Path
    fingerprint: str
    facts: Facts
    settings: Settings
    set_aside: dict[str, Any] = field(default_factory=dict)
    history: tuple[Step, ...] = field(default=(), repr=False)

    @property
    def version(self) -> str:
        """Changes whenever anything that is shown of this data set may have."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:20]

    @property
    def additions(self) -> tuple[Step, ...]:
        return self.history[1:]

    @property
    def results_folder(self) -> Path:
        return self.folder / self.fingerprint / "results"

    def open(self) -> Dataset:
        return open_tables(self.folder / self.fingerprint, self.facts)

    def results(self) -> Results:
        return Results(self.results_folder, self.is_stored)

    def is_stored(self) -> bool:
        """False once it is removed, renamed, replaced or undone. It outlasts an addition."""
        return holds_tables(self.folder / self.fingerprint)

    def before_last_addition(self) -> Dataset:
        return additions.open_before(self.folder, self.history)


class Workspace:
    """Each change is made under one lock, and takes effect by one rename or not at all.

    With `only`, it is as if there were no other data sets than those, and none can be made.
    """

    def __init__(self, root: Path | None = None, only: tuple[str, ...] = ()) -> None:
        home = os.environ.get("POLARDASH_HOME") or platformdirs.user_data_dir("polardash")
        self.root = Path(root or home).expanduser().absolute()
        self.only = only
        self._datasets = self.root / "datasets"

    def names(self) -> list[str]:
        """The data sets, the most recently imported first."""
        self._tidy()
        orders = self._orders()
        return sorted(filter(self._admits, orders), key=lambda name: (-orders[name], name))

    def entry(self, name: str) -> Entry:
        folder = self._existing(name)
        manifest = read_manifest(folder)
        if manifest.format < FORMAT:
            with self._changing():
                manifest = self._manifest(name)
        return _entry(folder, manifest)

    def chosen_settings(self, name: str) -> Settings:
        """With those set aside. The defaults, if no readable data set has this name."""
        self._check_name(name)
        earlier = self._readable(name)
        return as_settings(chosen_settings(earlier)) if earlier else Settings()

    def add(
        self,
        name: str,
        data: Dataset,
        settings: Settings,
        replace: bool = False,
        stand_ins: Mapping[str, Any] = {},
        step_id: str = "",
    ) -> Entry:
        """Store a data set. Other data takes a name in use only if it is to `replace`."""
        self._check_name(name)
        encoded, folder = encode(data), self._datasets / name
        with self._changing():
            history = [step_between({}, data.facts.receipt, step_id)]
            if (folder / "manifest.json").exists() and not replace:
                earlier = self._manifest(name)
                if earlier.fingerprint != encoded.fingerprint:
                    raise _taken(name, len(earlier.history) - 1)
                history = earlier.history[:1]
            self._readable(name)  # Refuses to replace what a newer polardash stored.
            manifest = Manifest(
                FORMAT,
                self._next_order(),
                encoded.fingerprint,
                data.facts,
                differing(settings, Settings()),
                dict(stand_ins),
                history,
            )
            target = folder if folder.exists() else passing_folder(self._datasets, "new")
            encoded.write(target / encoded.fingerprint)
            write_manifest(target, manifest)
            if target != folder:
                target.rename(folder)
        return _entry(folder, manifest)

    def extend(
        self, entry: Entry, data: Dataset, stand_ins: Mapping[str, Any] = {}, step_id: str = ""
    ) -> Entry:
        """Store `data`, which is the entry's with more, so that `undo` can take it back."""
        encoded = encode(data)
        with self._changing():
            earlier = self._manifest(entry.name)
            if earlier.history[-1].id != entry.history[-1].id:
                raise InputError(
                    f"“{entry.name}” changed while the files were read. Add them again."
                )
            manifest = additions.extended(entry.folder, earlier, encoded, data.facts, step_id)
            manifest = dataclasses.replace(
                manifest, order=self._next_order(), stand_ins=dict(stand_ins)
            )
            write_manifest(entry.folder, manifest)
            for earlier_tables in manifest.fingerprints - {manifest.fingerprint}:
                shutil.rmtree(entry.folder / earlier_tables / "results", ignore_errors=True)
        return _entry(entry.folder, manifest)

    def undo(self, entry: Entry, stand_ins: Mapping[str, Any] = {}) -> Entry:
        """Take back the entry's last addition, provided that it still is the last."""
        with self._changing():
            manifest = self._manifest(entry.name)
            if manifest.history[-1].id != entry.history[-1].id:
                raise InputError(f"“{entry.name}” has just changed, so nothing was taken back.")
            manifest = additions.undone(entry.folder, manifest)
            manifest = dataclasses.replace(manifest, stand_ins=dict(stand_ins))
            write_manifest(entry.folder, manifest)
        return _entry(entry.folder, manifest)

    def save_settings(self, name: str, changes: Mapping[str, Any]) -> None:
        """The other settings stay as they are now, whoever changed them last."""
        with self._changing():
            manifest = self._manifest(name)
            settings = dataclasses.replace(as_settings(manifest.settings), **changes)
            manifest = dataclasses.replace(
                manifest,
                settings=differing(settings, Settings()),
                stand_ins={n: value for n, value in manifest.stand_ins.items() if n not in changes},
            )
            write_manifest(self._datasets / name, manifest)

    def rename(self, name: str, new_name: str) -> None:
        self._check_name(new_name)
        self._existing(name)
        with self._changing():
            folder, target = self._existing(name), self._datasets / new_name
            if target.exists() and not target.samefile(folder):
                raise InputError(f"There is already a data set named “{new_name}”.")
            folder.rename(target)

    def remove(self, name: str) -> None:
        self._existing(name)
        if self.only:
            raise InputError("This dashboard serves chosen data sets, so it cannot remove one.")
        with self._changing():
            shutil.rmtree(self._existing(name).rename(passing_folder(self._datasets, "removed")))

    def private_folder(self, name: str) -> Path:
        """A folder beside the data sets, for files on their way in."""
        self._make_root()
        (self.root / name).mkdir(mode=0o700, exist_ok=True)
        return self.root / name

    def _make_root(self) -> None:
        # These are people's political opinions: other users of the machine have no business here.
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _admits(self, name: str) -> bool:
        return name in self.only if self.only else is_name(name)

    def _check_name(self, name: str) -> None:
        check_name(name)
        if not self._admits(name):
            raise InputError(f"This dashboard serves only {', '.join(self.only)}.")

    def _existing(self, name: str) -> Path:
        if not (self._admits(name) and (self._datasets / name / "manifest.json").exists()):
            known = ", ".join(self.names())
            hint = f"There are: {known}." if known else "None has been imported yet."
            raise InputError(f"There is no data set named “{name}”. {hint}")
        return self._datasets / name

    def _manifest(self, name: str) -> Manifest:
        """In today's format. The caller holds the lock."""
        folder = self._existing(name)
        manifest = read_manifest(folder)
        return migrate(folder, manifest) if manifest.format < FORMAT else manifest

    def _readable(self, name: str) -> Manifest | None:
        try:
            return read_manifest(self._datasets / name)
        except NewerFormat:
            raise
        except PolardashError:
            return None

    def _orders(self) -> dict[str, int]:
        folders = [path.parent for path in self._datasets.glob("*/manifest.json")]
        orders = {folder.name: 0 for folder in folders if is_name(folder.name)}
        for name in orders:
            with suppress(PolardashError):
                orders[name] = read_manifest(self._datasets / name).order
        return orders

    def _next_order(self) -> int:
        return 1 + max(self._orders().values(), default=0)

    def _lock(self) -> FileLock:
        return FileLock(self.root / "workspace.lock")

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._make_root()
        with self._lock():
            self._sweep()
            try:
                yield
            finally:
                self._sweep()

    def _tidy(self) -> None:
        """Clear up after a killed process, unless one is at work or the disk is read-only."""
        if leftovers(self._datasets):
            with suppress(Timeout, OSError), self._lock().acquire(blocking=False):
                self._sweep()

    def _sweep(self) -> None:
        for path in leftovers(self._datasets):
            shutil.rmtree(path, ignore_errors=True)


def _taken(name: str, additions: int) -> InputError:
    what = "data set with additions" if additions else "different data set"
    return InputError(
        f"There is already a {what} named “{name}”. Choose another name."
        "\nOr add --replace, which keeps its settings and story."
    )


def _entry(folder: Path, manifest: Manifest) -> Entry:
    chosen = as_settings(manifest.settings)
    settings = as_settings(manifest.settings | manifest.stand_ins)
    return Entry(
        folder.name,
        folder,
        manifest.fingerprint,
        manifest.facts,
        settings,
        differing(chosen, settings),
        tuple(manifest.history),
    )
