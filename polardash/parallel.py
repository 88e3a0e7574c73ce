"""Independent pieces of work, on this machine's cores or on a Dask cluster's workers."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from polardash.errors import PolardashError

T = TypeVar("T")
CLUSTER = "POLARDASH_CLUSTER"


class _OneThreadEach:
    """While any stage runs, BLAS keeps to the calling thread.

    Stages have threads of their own, which BLAS's spinning ones only slow down, and its sums
    would depend on the number of cores. The limit holds for the whole process, so it is counted.
    """

    def __init__(self) -> None:
        self._guard, self._users = Lock(), 0

    def __enter__(self) -> None:
        with self._guard:
            if not self._users:
                self._limit = _thread_pools().limit(limits=1, user_api="blas")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._guard:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


one_thread_each = _OneThreadEach()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def has_cluster() -> bool:
    return bool(os.environ.get(CLUSTER))


def spread(work: Callable[[Any], T], pieces: Iterable[Any]) -> list[T]:
    """`work` on each piece, in order. It must depend on its arguments alone."""
    pieces = list(pieces)
    if has_cluster() and pieces:
        client = _connect(os.environ[CLUSTER])
        # A lost worker's pieces run again, and `work` with what it holds travels once.
        shared = client.submit(_itself, [work], pure=False)
        return client.gather([client.submit(_apply, shared, [p], pure=False) for p in pieces])
    if len(pieces) < 2:
        return list(map(work, pieces))
    with ThreadPoolExecutor(min(len(pieces), os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, pieces))


def _itself(work: list[Any]) -> Any:
    return work[0]


def _apply(work: Callable[[Any], T], piece: list[Any]) -> T:
    return work(piece[0])


@cache
def _connect(address: str) -> Any:
    try:
        from distributed import Client

        return Client(address, timeout=10, set_as_default=False)
    except ImportError:
        raise PolardashError(
            "A cluster needs the extra “cluster”: pip install '.[cluster]'."
        ) from None
    except (OSError, ValueError) as error:
        raise PolardashError(f"Cannot reach the Dask scheduler at {address}: {error}") from None
