"""Tokens, hosts, cross-site writes and the read-only mode, as the server enforces them."""

import re

import pytest

from polardash.core_study import CORE
from polardash.store.studies import open_study
from polardash.web.access import Access
from tests.support import page_request, page_text

TOKEN = "open-sesame"
PIN = ("/story/pin?dataset=demo", {"panel": "glance"})


def every_route(client):
    for rule in client.application.url_map.iter_rules():
        for method in rule.methods - {"OPTIONS", "HEAD"}:
            yield method, re.sub(r"<[^>]+>", "x", rule.rule)


def test_without_the_token_no_route_answers(dashboard):
    client = dashboard(Access(TOKEN))
    wrong = {"Authorization": "Bearer open-sesamo"}
    statuses = {
        client.open(f"{path}?token=no", method=m, headers=wrong).status_code
        for m, path in every_route(client)
    }
    assert statuses == {401}
    assert client.post("/_dash-update-component", json=page_request("data", "")).status_code == 401
    assert client.get("/health").text == "ok"


def test_the_token_lets_a_browser_or_a_script_in(dashboard):
    client = dashboard(Access(TOKEN))
    assert (
        client.get(
            "/download/imported.csv", headers={"Authorization": f"Bearer {TOKEN}"}
        ).status_code
        == 200
    )
    entered = client.get(f"/words?token={TOKEN}&side=left")
    assert entered.location == "/words?side=left" and TOKEN not in entered.headers["Set-Cookie"]
    assert "What was imported" in page_text(client, "data")


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ],
)
def test_a_cross_site_write_is_refused(dashboard, workspace, headers):
    assert dashboard().post(PIN[0], data=PIN[1], headers=headers).status_code == 403
    assert not (workspace.entry("demo").folder / "story.json").exists()


def test_read_only_changes_and_computes_nothing(dashboard, workspace):
    open_study(workspace.entry("demo")).run(CORE)
    client, before = dashboard(read_only=True), set(workspace.root.rglob("*"))
    writes = [
        (m, path) for m, path in every_route(client) if m != "GET" and "_dash-update" not in path
    ]
    assert writes and {client.open(path, method=m).status_code for m, path in writes} == {403}
    assert "read-only" in page_text(client, "communities", "resolution=7.3")
    assert "accounts are on the Left" in page_text(client, "scores", "q=storm")
    for path in (
        "/share/html",
        "/download/network.gexf",
        "/download/communities.csv?method=infomap",
    ):
        assert "read-only" in client.get(path).text
    assert set(workspace.root.rglob("*")) == before
