"""Finished pages by address: in this process, or in Redis, where several processes share them."""

import hashlib
import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flask
import orjson
from flask_caching import Cache
from plotly.io.json import to_json_plotly

from polardash.core.provenance import code_digest
from polardash.errors import InputError

MOST_PAGES, REDIS_SECONDS = 300, 3600
_LOCAL_SECONDS = 365 * 24 * 3600
# After Redis fails it is left alone for this long, so that no page waits for it twice.
_PAUSE_SECONDS = 10
_log = logging.getLogger(__name__)


class _Bytes:
    """In place of pickle, which would run whatever someone managed to put into Redis."""

    def dumps(self, value: bytes, *_: Any) -> bytes:
        return value

    loads = dumps


class PageCache:
    def __init__(self, server: flask.Flask, redis_url: str = "") -> None:
        self._faults: tuple[type[Exception], ...] = (orjson.JSONDecodeError,)
        self._paused_until = 0.0
        config: dict[str, Any] = {
            "CACHE_TYPE": "SimpleCache",
            "CACHE_THRESHOLD": MOST_PAGES,
            # When it is full, cachelib takes a timeout of 0 as expired and drops every page.
            "CACHE_DEFAULT_TIMEOUT": _LOCAL_SECONDS,
        }
        if redis_url:
            try:
                import redis

                client = redis.Redis.from_url(
                    redis_url, socket_timeout=0.5, socket_connect_timeout=0.5
                )
            except (ImportError, ValueError) as error:
                raise InputError(
                    f"--redis needs a redis:// address, and the extra “redis” ({error})."
                ) from None
            self._faults += (redis.RedisError,)
            config = {
                "CACHE_TYPE": "RedisCache",
                "CACHE_REDIS_HOST": client,
                "CACHE_KEY_PREFIX": f"polardash-{code_digest(Path(__file__).with_name('app.py'))}:",
                "CACHE_DEFAULT_TIMEOUT": REDIS_SECONDS,
            }
        self._cache = Cache(server, config=config).cache
        self._cache.serializer = _Bytes()  # type: ignore[assignment]

    def get(self, key: str) -> dict[str, Any] | None:
        return self._unless_broken(
            lambda: (found := self._cache.get(_short(key))) and orjson.loads(found)
        )

    def set(self, key: str, page: dict[str, Any]) -> None:
        self._unless_broken(lambda: self._cache.set(_short(key), to_json_plotly(page).encode()))

    def _unless_broken(self, use: Callable[[], Any]) -> Any:
        if time.monotonic() < self._paused_until:
            return None
        try:
            return use()
        except self._faults as error:
            _log.warning("The page cache failed, so pages are made afresh: %s", error)
            self._paused_until = time.monotonic() + _PAUSE_SECONDS
            return None


def _short(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
