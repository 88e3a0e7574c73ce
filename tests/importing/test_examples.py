"""Fetching, from a loopback server over the reference data."""

import socket

import pytest

import polardash
from polardash.errors import PolardashError
from polardash.importing import examples
from polardash.store.workspace import Workspace
from tests.stand_in import point_at, stand_in
from tests.support import reference


def test_congress_and_a_domain_list(command, monkeypatch):
    with stand_in(reference("data"), monkeypatch):
        assert "Alex Litel" in command("fetch", "congress-2020").stderr
        command("fetch", "mbfc")
    receipt = polardash.load("congress-2020").receipt
    assert [receipt[name] for name in ("posts", "authors", "reposts")] == [131_128, 1053, 37_593]
    assert receipt["domains"] > 4000


def test_another_file_than_the_published_one_is_refused(command, tmp_path, monkeypatch):
    day = tmp_path / "served/congress-2020/tweets/2020-10-01.json"
    day.parent.mkdir(parents=True)
    day.write_text("[]")
    with stand_in(tmp_path / "served", monkeypatch):
        assert "SHA-256 differs" in command("fetch", "congress-2020", fails=True).stderr


def test_offline(command, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        point_at(closed.getsockname()[1], monkeypatch)
    assert "Are you offline?" in command("fetch", "congress-2020", fails=True).stderr
    assert command("list").stdout == ""


def test_a_stalled_download_gives_up(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "_TIMEOUT_SECONDS", 0.2)
    with (
        stand_in(tmp_path, monkeypatch, "stalls"),
        pytest.raises(PolardashError, match="not answer"),
    ):
        examples.fetch_example(Workspace(), "congress-2020")
