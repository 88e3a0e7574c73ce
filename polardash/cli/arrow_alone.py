"""Starting pyarrow without pandas, whose loading would be a fifth of an import's time."""

import sys
from importlib.abc import MetaPathFinder
from typing import Any


class _NoPandas(MetaPathFinder):
    def find_spec(self, name: str, *_: Any, **__: Any) -> None:
        if name == "pandas":
            raise ImportError(name)


def start_arrow_alone() -> None:
    """pyarrow looks for pandas once, at its first Python value, to recognise a Series later.

    Reading files and the core study pass it none. Whatever needs pandas itself can still import it.
    """
    import pyarrow as pa

    sys.meta_path.insert(0, hidden := _NoPandas())
    try:
        pa.array([0])
    finally:
        sys.meta_path.remove(hidden)
