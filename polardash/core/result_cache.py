"""The results last used, kept in memory up to a size."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import is_dataclass
from threading import Lock, RLock
from typing import Any
from weakref import WeakValueDictionary

from scipy import sparse

MOST_BYTES, MOST_RESULTS = 3 << 30, 400


class Memory:
    """Shared by all the views of one data set. Equal requests wait for one computation."""

    def __init__(self) -> None:
        self._values: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._locks: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._guard = Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def get(self, key: str, make: Callable[[], Any]) -> Any:
        with self._guard:
            lock = self._locks.setdefault(key, RLock())
        with lock:
            with self._guard:
                if key in self._values:
                    self._values.move_to_end(key)
                    return self._values[key][0]
            value = make()
            with self._guard:
                self._values[key] = value, _size(value)
                while (
                    len(self._values) > MOST_RESULTS
                    or sum(size for _, size in self._values.values()) > MOST_BYTES
                ):
                    self._values.popitem(last=False)
            return value


def _size(value: Any) -> int:
    if isinstance(value, sparse.csr_array):
        return value.data.nbytes + value.indices.nbytes + value.indptr.nbytes
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict | list | tuple):
        return sum(map(_size, list(value.values()) if isinstance(value, dict) else value))
    return getattr(value, "nbytes", 0)
