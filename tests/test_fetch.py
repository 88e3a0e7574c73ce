"""Fetching, from a loopback server over the reference data."""

import socket
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import polardash
from tests.support import reference


@contextmanager
def mirror(folder, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        point_at(server.server_port, monkeypatch)
        yield
        server.shutdown()


def point_at(port, monkeypatch):
    monkeypatch.setenv("POLARDASH_MIRROR", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_congress_and_a_domain_list(command, monkeypatch):
    with mirror(reference("data"), monkeypatch):
        assert "Alex Litel" in command("fetch", "congress-2020").stderr
        command("fetch", "mbfc")
    receipt = polardash.load("congress-2020").receipt
    assert [receipt[name] for name in ("posts", "authors", "reposts")] == [131_128, 1053, 37_593]
    assert receipt["domains"] > 4000


def test_another_file_than_the_published_one_is_refused(command, tmp_path, monkeypatch):
    day = tmp_path / "served/congress-2020/tweets/2020-10-01.json"
    day.parent.mkdir(parents=True)
    day.write_text("[]")
    with mirror(tmp_path / "served", monkeypatch):
        assert "SHA-256 differs" in command("fetch", "congress-2020", fails=True).stderr


def test_offline(command, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        point_at(closed.getsockname()[1], monkeypatch)
    assert "Are you offline?" in command("fetch", "congress-2020", fails=True).stderr
    assert command("list").stdout == ""
