"""The folder that holds a user's data sets. docs/architecture.md gives its layout."""

import hashlib
import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import platformdirs
import pyarrow as pa
import pyarrow.parquet
from filelock import FileLock

from polardash.core.dataset import TABLES, Dataset, Facts
from polardash.core.settings import Settings
from polardash.errors import InputError, PolardashError
from polardash.store.atomic import replacing

FORMAT = 1
_NAME = re.compile(r"\w([\w. -]{0,62}\w)?")


@dataclass(frozen=True)
class Entry:
    """A stored data set, as its manifest describes it."""

    name: str
    folder: Path
    fingerprint: str
    facts: Facts
    settings: Settings

    @property
    def version(self) -> str:
        """Changes whenever anything that is shown of this data set may have."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:20]

    @property
    def results_folder(self) -> Path:
        return self.folder / self.fingerprint / "results"

    def open(self) -> Dataset:
        def table(name: str) -> pa.Table:
            try:
                path = self.folder / self.fingerprint / f"{name}.parquet"
                return pyarrow.parquet.ParquetFile(path, page_checksum_verification=True).read()
            except (OSError, pa.ArrowException) as error:
                raise _damaged(self.name, error) from None

        return Dataset(table, self.facts)


class Workspace:
    def __init__(self, root: Path | None = None) -> None:
        home = os.environ.get("POLARDASH_HOME") or platformdirs.user_data_dir("polardash")
        self.root = Path(root or home).expanduser().absolute()
        self._datasets = self.root / "datasets"

    def names(self) -> list[str]:
        """The data sets, the most recently imported first."""
        folders = [path.parent for path in self._datasets.glob("*/manifest.json")]
        folders = [folder for folder in folders if _NAME.fullmatch(folder.name)]
        imported = {folder.name: _read_manifest(folder, {}).get("order", 0) for folder in folders}
        return sorted(imported, key=lambda name: (-imported[name], name))

    def entry(self, name: str) -> Entry:
        folder = self._existing(name)
        manifest = _read_manifest(folder)
        if manifest.get("format", FORMAT) > FORMAT:
            raise PolardashError(f"“{name}” was stored by a newer polardash. Upgrade to open it.")
        try:
            facts, settings = Facts(**manifest["facts"]), Settings(**manifest["settings"])
            return Entry(name, folder, manifest["fingerprint"], facts, settings)
        except (KeyError, TypeError) as error:
            raise _damaged(name, error) from None

    def check_new_name(self, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise InputError(
                f"“{name}” cannot name a data set. Use up to 64 letters, digits, dots, dashes "
                "and spaces, with a letter or digit at each end."
            )

    def add(
        self,
        name: str,
        data: Dataset,
        settings: Settings,
        replace: bool = False,
        extends: Entry | None = None,
    ) -> Entry:
        """Store a data set. Until its manifest is in place, nothing of it is visible.

        With `extends`, it takes the place of that entry, provided that nothing else has meanwhile.
        """
        self.check_new_name(name)
        files = _parquet_files(data)
        digest = hashlib.sha256(repr((data.facts.directed, data.facts.timezone)).encode())
        for content in files.values():
            digest.update(content)
        fingerprint = digest.hexdigest()[:20]
        folder = self._datasets / name
        # These are people's political opinions: other users of the machine have no business here.
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._lock():
            exists = (folder / "manifest.json").exists()
            if extends and self.entry(name).fingerprint != extends.fingerprint:
                raise InputError(f"“{name}” changed while the files were read. Add them again.")
            if exists and not (replace or extends) and self.entry(name).fingerprint != fingerprint:
                raise InputError(
                    f"There is already a different data set named “{name}”. "
                    "Choose another name, or add --replace."
                )
            orders = (_read_manifest(f, {}).get("order", 0) for f in self._datasets.glob("*"))
            manifest = {
                "format": FORMAT,
                "order": 1 + max(orders, default=0),
                "fingerprint": fingerprint,
                "facts": asdict(data.facts),
                "settings": asdict(settings),
            }
            try:
                (folder / fingerprint).mkdir(parents=True, exist_ok=True)
                for table, content in files.items():
                    with replacing(folder / fingerprint / f"{table}.parquet") as file:
                        file.write(content)
                _write_manifest(folder, manifest)
            finally:
                _remove_unreferenced(folder)
        return self.entry(name)

    def save_settings(self, name: str, settings: Settings) -> None:
        with self._lock():
            folder = self.entry(name).folder
            _write_manifest(folder, _read_manifest(folder) | {"settings": asdict(settings)})

    def rename(self, name: str, new_name: str) -> None:
        self.check_new_name(new_name)
        with self._lock():
            folder, target = self._existing(name), self._datasets / new_name
            if not (target / "manifest.json").exists():
                _remove_unreferenced(target)
            elif not target.samefile(folder):
                raise InputError(f"There is already a data set named “{new_name}”.")
            folder.rename(target)

    def private_folder(self, name: str) -> Path:
        """A folder beside the data sets, for files on their way in."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.root / name).mkdir(mode=0o700, exist_ok=True)
        return self.root / name

    def remove(self, name: str) -> None:
        folder = self._existing(name)
        with self._lock():
            shutil.rmtree(folder.rename(folder.with_name(f".removed-{uuid4().hex}")))

    def _existing(self, name: str) -> Path:
        if not (_NAME.fullmatch(name) and (self._datasets / name / "manifest.json").exists()):
            known = ", ".join(self.names())
            hint = f"There are: {known}." if known else "Add one with “polardash import”."
            raise InputError(f"There is no data set named “{name}”. {hint}")
        return self._datasets / name

    def _lock(self) -> FileLock:
        return FileLock(self.root / "workspace.lock")


def _parquet_files(data: Dataset) -> dict[str, pa.Buffer]:
    def encode(name: str) -> pa.Buffer:
        sink = pa.BufferOutputStream()
        table = data.table(name).combine_chunks()
        pyarrow.parquet.write_table(
            table,
            sink,
            compression="lz4",
            use_dictionary=False,
            write_statistics=False,
            write_page_checksum=True,
        )
        return sink.getvalue()

    with ThreadPoolExecutor() as pool:
        return dict(zip(TABLES, pool.map(encode, TABLES), strict=True))


def _read_manifest(folder: Path, fallback: dict[str, Any] | None = None) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / "manifest.json").read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        if fallback is None:
            raise _damaged(folder.name, error) from None
        return fallback


def _write_manifest(folder: Path, manifest: dict[str, Any]) -> None:
    with replacing(folder / "manifest.json") as file:
        file.write(json.dumps(manifest, indent=1).encode())


def _remove_unreferenced(folder: Path) -> None:
    """Clear what a replaced, failed or killed import left behind."""
    if not (folder / "manifest.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
    elif current := _read_manifest(folder, {}).get("fingerprint"):
        stale = [p for p in folder.iterdir() if re.fullmatch("[0-9a-f]{20}", p.name)]
        for path in stale:
            if path.name != current:
                shutil.rmtree(path, ignore_errors=True)


def _damaged(name: str, error: Exception) -> PolardashError:
    return PolardashError(
        f"The stored data set “{name}” is damaged ({error}). Import it again with --replace."
    )
