"""Serving the dashboard with Waitress, a production WSGI server."""

import logging
import webbrowser
from collections.abc import Callable

import waitress

from polardash.errors import InputError
from polardash.web.access import Access
from polardash.web.app import create_app
from polardash.web.library import Library

_LARGEST_REQUEST = 1 << 30


def serve(
    library: Library,
    access: Access,
    host: str,
    port: int,
    browser: bool,
    announce: Callable[[str], None],
) -> None:
    named = f"[{host}]" if ":" in host else host
    try:
        app = create_app(library, access)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        try:
            server = waitress.create_server(
                app.server,
                host=host,
                port=port,
                threads=8,
                url_prefix=access.prefix,
                max_request_body_size=_LARGEST_REQUEST if library.editable else 1 << 20,
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot serve on {named}:{port} ({error}). Try another --port."
            ) from None
        named = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}.get(named, named)
        address = f"http://{named}:{getattr(server, 'effective_port', port)}{access.entrance}"
        announce(f"polardash is at {address} (Ctrl+C stops it)")
        if browser:
            webbrowser.open(address)
        server.run()
    finally:
        library.jobs.close()
