"""Independent pieces of work, on this machine's cores or on a Dask cluster's workers."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from polardash.errors import PolardashError

T = TypeVar("T")
CLUSTER = "POLARDASH_CLUSTER"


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
