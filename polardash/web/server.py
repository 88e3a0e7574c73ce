"""Serving the dashboard with Waitress, a production WSGI server."""

import logging
import webbrowser
from collections.abc import Callable

import waitress

from polardash.errors import InputError
from polardash.store.workspace import Workspace
from polardash.web.app import create_app
from polardash.web.library import Library

_LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]


def serve(
    workspace: Workspace, host: str, port: int, browser: bool, announce: Callable[[str], None]
) -> None:
    named = f"[{host}]" if ":" in host else host
    local = named in _LOOPBACK
    library = Library(workspace)
    try:
        # On loopback, another Host name can only be a web page that has rebound its own to it.
        app = create_app(library, _LOOPBACK if local else None)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        try:
            server = waitress.create_server(app.server, host=host, port=port, threads=8)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot serve on {named}:{port} ({error}). Try another --port."
            ) from None
        bound = getattr(server, "effective_port", port)
        address = f"http://{'127.0.0.1' if host == '0.0.0.0' else named}:{bound}/"
        announce(f"polardash is at {address} (Ctrl+C stops it)")
        if not local:
            announce(f"Anyone who can reach port {bound} can read every data set in the workspace.")
        if browser:
            webbrowser.open(address)
        server.run()
    finally:
        library.jobs.close()
