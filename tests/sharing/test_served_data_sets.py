"""`serve --dataset`: to its visitors, the other data sets do not exist."""

import pytest
from click.testing import CliRunner

from polardash.cli import serving
from polardash.errors import PolardashError
from polardash.importing.files import import_files
from polardash.store.uploads import Draft
from polardash.store.workspace import Workspace
from polardash.web import server
from polardash.web.app import create_app
from polardash.web.library import Library
from tests.support import EXAMPLES, page_text


@pytest.fixture
def served(monkeypatch):
    """Gives the workspace that `serve` with these options would show."""
    sites = []
    monkeypatch.setattr(server, "serve", lambda site, *_: sites.append(site))
    monkeypatch.setattr(serving, "_prepare", lambda entry: None)
    import_files(Workspace(), "town", [EXAMPLES / "posts.csv"])

    def serve(*options):
        CliRunner().invoke(serving.serve, options, catch_exceptions=False)
        return sites[-1].workspace

    return serve


def add_secret():
    return import_files(Workspace(), "secret", [EXAMPLES / "edges.csv"])


@pytest.mark.parametrize("mode", ["--read-only", "--pseudonymize"])
def test_viewers_see_only_what_was_meant_for_them(served, mode):
    the_only_one = served(mode)
    add_secret()
    assert the_only_one.names() == served(mode, "--dataset", "town").names() == ["town"]
    with pytest.raises(PolardashError, match=r"--dataset NAME.*secret, town"):
        served(mode)


def test_any_number_can_be_chosen(served):
    add_secret()
    assert served().names() == served("--dataset=town", "--dataset=secret").names()
    with pytest.raises(PolardashError, match="no data set named “twon”"):
        served("--dataset", "twon")


def test_no_route_reads_changes_or_names_another(served):
    secret = add_secret()
    Draft(Workspace()).announce("secret.csv", 0, 0, 1)
    library = Library(served("--dataset", "town"))
    try:
        client = create_app(library).server.test_client()
        assert "secret" not in page_text(client, "data")
        assert "There are: town." in page_text(client, "data", "dataset=secret")
        assert "secret" not in client.post("/manage/draft", data={"dataset": "town"}).text
        assert client.get("/download/imported.csv?dataset=secret").status_code >= 400
        form = {"dataset": "secret", "name": "town2", "confirmed": "yes", "example": "mbfc"}
        for route in ("settings", "undo", "rename", "remove", "fetch"):
            refusal = client.post(f"/manage/{route}", data=form).json["problem"]
            assert "There are: town." in refusal or "serves only town" in refusal
    finally:
        library.jobs.close()
    with pytest.raises(PolardashError, match="serves only town"):
        import_files(library.workspace, "secret", [EXAMPLES / "posts.csv"], overwrite=True)
    assert Workspace().entry("secret") == secret
