import pytest

from polardash.web.access import Access
from polardash.web.app import create_app
from polardash.web.library import Library


@pytest.fixture(scope="session")
def workspace(copy_demo, tmp_path_factory):
    return copy_demo(tmp_path_factory.mktemp("sharing"))


@pytest.fixture
def dashboard(workspace):
    """Makes a client of the server, without a socket. The demo's story starts empty."""
    libraries = []

    def client(access=None, **modes):
        libraries.append(Library(workspace, **modes))
        return create_app(libraries[-1], access or Access()).server.test_client()

    yield client
    for library in libraries:
        library.jobs.close()
    (workspace.entry("demo").folder / "story.json").unlink(missing_ok=True)
