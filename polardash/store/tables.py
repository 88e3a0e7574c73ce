"""A data set's tables as Parquet files, in a folder that is named after their content."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from polardash.core.dataset import TABLES, Dataset, Facts
from polardash.errors import PolardashError
from polardash.store.atomic import replacing
from polardash.store.manifest import FORMAT, damaged


@dataclass(frozen=True)
class Encoded:
    files: dict[str, pa.Buffer]
    fingerprint: str

    def write(self, folder: Path, earlier: Path | None = None) -> None:
        """A table that is the same in the folder `earlier` takes no further room."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            if not (earlier and _shared(earlier / name, folder / name, content)):
                with replacing(folder / name) as file:
                    file.write(content)


def encode(data: Dataset) -> Encoded:
    with ThreadPoolExecutor() as pool:
        contents = list(pool.map(lambda name: _parquet(data.table(name)), TABLES))
    digest = hashlib.sha256(repr((FORMAT, data.facts.directed, data.facts.timezone)).encode())
    for content in contents:
        digest.update(content)
    files = {f"{name}.parquet": content for name, content in zip(TABLES, contents, strict=True)}
    return Encoded(files, digest.hexdigest()[:20])


def open_tables(folder: Path, facts: Facts) -> Dataset:
    name = folder.parent.name

    def table(part: str) -> pa.Table:
        path = folder / f"{part}.parquet"
        try:
            with pyarrow.parquet.ParquetFile(path, page_checksum_verification=True) as file:
                return file.read()
        except (OSError, pa.ArrowException) as error:
            if holds_tables(folder):
                raise damaged(name, error) from None
            raise gone(name) from None

    return Dataset(table, facts)


def holds_tables(folder: Path) -> bool:
    return any(folder.glob("*.parquet"))


def gone(name: str) -> PolardashError:
    return PolardashError(
        f"“{name}” has been changed, renamed or removed since it was opened. Open it again."
    )


def _parquet(table: pa.Table) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    pyarrow.parquet.write_table(
        table.combine_chunks(),
        sink,
        compression="lz4",
        use_dictionary=False,
        write_statistics=False,
        write_page_checksum=True,
    )
    return sink.getvalue()


def _shared(earlier: Path, path: Path, content: pa.Buffer) -> bool:
    with suppress(OSError):  # Not every file system has hard links.
        if earlier.stat().st_size == len(content) and content.equals(
            pa.py_buffer(earlier.read_bytes())
        ):
            path.hardlink_to(earlier)
            return True
    return False
