import os
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock
from hypothesis import settings

import polardash
from polardash.importing.files import add_demo
from polardash.preparing import prepare_pages
from polardash.store.studies import open_study
from polardash.store.workspace import Workspace
from tests.support import EXAMPLES, ROOT, plant, reference

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--packaging", action="store_true", help="also build and install the wheel")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's own workspace."""
    monkeypatch.setenv("POLARDASH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="posts.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture
def command():
    """Runs the command line as its own process."""

    def run(*arguments, fails=False):
        done = subprocess.run(
            [sys.executable, ROOT / "app.py", *map(str, arguments)], capture_output=True, text=True
        )
        assert bool(done.returncode) == fails, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def example():
    tables = {name: EXAMPLES / f"{name}.csv" for name in ("accounts", "follows", "domains")}
    return polardash.load(EXAMPLES / "posts.csv", **tables, left="ana", right="dev")


@pytest.fixture(scope="session")
def copy_demo(tmp_path_factory):
    """Makes a workspace that holds the analysed demo. All the test processes share one analysis."""
    base = tmp_path_factory.getbasetemp()
    shared = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "analysed-demo"
    with FileLock(f"{shared}.lock"):
        if not shared.exists():
            prepare_pages(open_study(add_demo(Workspace(shared))))
    return lambda folder: Workspace(shutil.copytree(shared, folder, dirs_exist_ok=True))


@pytest.fixture(scope="session")
def demo(copy_demo, tmp_path_factory):
    entry = copy_demo(tmp_path_factory.mktemp("demo")).entry("demo")
    return polardash.Conversation(open_study(entry))


@pytest.fixture(scope="session")
def planted_folder(tmp_path_factory):
    return plant(tmp_path_factory.mktemp("planted"), "--seed", 5)


@pytest.fixture(scope="session")
def planted(planted_folder):
    return polardash.load(planted_folder)


@pytest.fixture(scope="session")
def congress():
    folder = reference("data/congress-2020")
    return polardash.load(
        folder / "tweets",
        accounts=folder / "accounts.csv",
        follows=folder / "follows.csv",
        domains=reference("data/domains/us-news-domains-v2.0.0.csv"),
    )
