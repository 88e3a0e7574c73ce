"""The user's labels, marks and the like: a file NAME.work.json each, in the data set's folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from polardash.core.work import Work
from polardash.store.atomic import replacing
from polardash.store.locks import lock_in

_ENDING = ".work.json"


def read_work(folder: Path) -> Work:
    files = folder.glob(f"*{_ENDING}")
    return Work({path.name.removesuffix(_ENDING): path.read_bytes() for path in files})


@contextmanager
def editing_work(folder: Path, name: str) -> Iterator[dict[str, Any]]:
    """One piece of work as it is now. It is saved when the block ends without an error."""
    with lock_in(folder, "work.lock"):
        content = read_work(folder).get(name)
        yield content
        with replacing(folder / f"{name}{_ENDING}") as file:
            file.write(json.dumps(content, indent=1, sort_keys=True).encode())
