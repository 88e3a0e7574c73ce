"""A publisher of example data on loopback, which can be made to misbehave."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        manner = self.server.manner
        if manner == "serves":
            super().do_GET()
        elif manner == "refuses":
            self.send_error(403)
        elif manner == "stalls":
            self.server.stalling.set()
            self.server.closing.wait()
        else:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"domain,political\nexample.org,1\n")


@contextmanager
def stand_in(folder, monkeypatch, manner="serves"):
    """Its `manner` is serves, refuses, stalls or lies."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.manner = manner
        server.stalling, server.closing = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        point_at(server.server_port, monkeypatch)
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()


def point_at(port, monkeypatch):
    monkeypatch.setenv("POLARDASH_MIRROR", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
