import pytest

from polardash.pipeline.importing import add_demo
from polardash.store.workspace import Workspace
from polardash.web.access import Access
from polardash.web.app import create_app
from polardash.web.library import Library


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    made = Workspace(tmp_path_factory.mktemp("sharing"))
    add_demo(made)
    return made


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
