"""Finding what no manifest refers to: replaced tables, and what killed processes left."""

import re
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from polardash.errors import PolardashError
from polardash.store.manifest import FINGERPRINT, read_manifest


def passing_folder(datasets: Path, purpose: str) -> Path:
    """A place for a data set on its way in (`new`) or out (`removed`). It is a leftover."""
    return datasets / f".{purpose}-{uuid4().hex}"


def leftovers(datasets: Path) -> list[Path]:
    """Only under the workspace's lock is it certain that nobody is still writing these."""
    found = []
    for folder in datasets.glob("*/"):
        # What is damaged, or was removed this instant, is left alone.
        with suppress(PolardashError, OSError):
            if folder.name.startswith((".new-", ".removed-")) or _is_husk(folder):
                found.append(folder)
            else:
                wanted = read_manifest(folder).fingerprints
                tables = [p for p in folder.iterdir() if re.fullmatch(FINGERPRINT, p.name)]
                found += [path for path in tables if path.name not in wanted]
    return found


def _is_husk(folder: Path) -> bool:
    """Whether it holds nothing but locks and results, as a worker may leave after a removal."""
    if (folder / "manifest.json").exists():
        return False
    return all(path.is_dir() or path.suffix in (".lock", ".npz") for path in folder.rglob("*"))
