"""Serving the dashboard with Waitress, a production WSGI server, in one process or several."""

import logging
import multiprocessing
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from dataclasses import dataclass

import waitress

from polardash.errors import InputError
from polardash.store.workspace import Workspace
from polardash.web.access import Access
from polardash.web.app import create_app
from polardash.web.jobs import follow_parent
from polardash.web.library import Library

_LARGEST_REQUEST = 1 << 30


@dataclass(frozen=True)
class Site:
    """All that a server process needs to know."""

    workspace: Workspace
    access: Access
    read_only: bool = False
    public: tuple[str, ...] | None = None
    redis_url: str = ""


def serve(
    site: Site, host: str, port: int, workers: int, browser: bool, announce: Callable[[str], None]
) -> None:
    named = f"[{host}]" if ":" in host else host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise InputError(
            f"Cannot serve on {named}:{port} ({error.strerror}). Try another --port."
        ) from None
    named = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(named, named)
    address = f"http://{named}:{listener.getsockname()[1]}{site.access.entrance}"

    def ready() -> None:
        for _ in range(workers - 1):
            threading.Thread(target=_keep_running, args=(site, listener), daemon=True).start()
        announce(f"polardash is at {address} (Ctrl+C stops it)")
        if browser:
            webbrowser.open(address)

    _answer(site, listener, ready)


def _answer(site: Site, listener: socket.socket, ready: Callable[[], None]) -> None:
    # Service managers and Docker stop a server with SIGTERM. It then clears up as after Ctrl+C.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    library = Library(site.workspace, site.read_only, site.public)
    try:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = waitress.create_server(
            create_app(library, site.access, site.redis_url).server,
            sockets=[listener],
            threads=8,
            url_prefix=site.access.prefix,
            max_request_body_size=_LARGEST_REQUEST if library.editable else 1 << 20,
        )
        ready()
        server.run()
    finally:
        library.jobs.close()


def _keep_running(site: Site, listener: socket.socket) -> None:
    """One further process on the same socket, started again if the system kills it."""
    while True:
        process = multiprocessing.get_context("spawn").Process(
            target=_further, args=(site, listener)
        )
        process.start()
        process.join()
        if process.exitcode != -9:
            return


def _further(site: Site, listener: socket.socket) -> None:
    follow_parent()
    _answer(site, listener, lambda: None)
