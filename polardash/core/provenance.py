"""What a result was made with: polardash's code, its shipped lists and the libraries' versions."""

import hashlib
import re
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from polardash.project import requirements
from polardash.resources import DATA

_ROOT = Path(__file__).parents[2]
# Parsing every file would add a tenth of a second to each command.
_IMPORT = re.compile(
    r"^ *(?:from (polardash[\w.]*) import (\([^)]*|.*)|import (polardash\S*))", re.M
)


@cache
def code_digest(file: Path) -> str:
    """Changes with this file, with all of polardash that it imports, and with the libraries."""
    digest = hashlib.sha256(_surroundings())
    for one in sorted(imported_files(file)):
        digest.update(_source(one).encode())
    return digest.hexdigest()[:20]


def imported_files(file: Path) -> set[Path]:
    """A file, and those of polardash that it imports, directly or not."""
    found, waiting = {file}, [file]
    while waiting:
        new = _direct_imports(waiting.pop()) - found
        found |= new
        waiting += new
    return found


@cache
def _direct_imports(file: Path) -> frozenset[Path]:
    modules = []
    for package, names, module in _IMPORT.findall(_source(file)):
        modules += [package or module, *(f"{package}.{n}" for n in re.findall(r"\w+", names))]
    stems = [_ROOT.joinpath(*module.split(".")) for module in modules]
    files = (path for stem in stems for path in (stem.with_suffix(".py"), stem / "__init__.py"))
    return frozenset(path for path in files if path.is_file())


@cache
def _source(file: Path) -> str:
    """Read once, on import, so that a later edit is not taken for the code that is running."""
    return file.read_text("utf-8") if file.is_file() else ""


@cache
def _surroundings() -> bytes:
    versions = {"python": sys.version}
    for requirement in requirements():
        name = re.split(r"[^\w.-]", requirement)[0]
        with suppress(metadata.PackageNotFoundError):  # An extra that is not installed.
            versions[name] = metadata.version(name)
    lists = [path.read_bytes() for path in sorted(DATA.glob("*.*"))]
    return hashlib.sha256(b"".join([repr(versions).encode(), *lists])).digest()
