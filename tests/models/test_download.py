"""Downloads go to a stand-in for the hub on this machine, through the hub's own client."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from polardash.errors import InputError
from polardash.models import files
from polardash.models.toxicity import TOXIC_BERT, ToxicityModel
from tests.support import ROOT

CONTENT = b"weights " * 1000
FETCH = """
import sys, time
time.sleep = lambda seconds: None  # The client's pauses between its attempts.
from polardash.errors import InputError
from polardash.models.files import Model, opened
try:
    with opened(Model("maker/tiny", "a" * 40, ("weights",))) as (path,):
        print(len(path.read_bytes()))
except InputError as error:
    print(error)
"""


class StandIn(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        self.send_response(403 if self.server.fault == "refused" else 200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", '"1234"')
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONTENT[:100] if self.server.fault == "cut" else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.asked, server.fault = [], None
        environment = {n: v for n, v in os.environ.items() if not n.startswith(("HF_", "POLAR"))}
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        environment |= {"HF_HOME": str(tmp_path), "HF_HUB_DISABLE_TELEMETRY": "1", "NO_PROXY": "*"}

        def fetch(fault=None):
            server.fault, command = fault, [sys.executable, "-c", FETCH]
            done = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True)
            assert b"Traceback" not in done.stderr
            return done.stdout.decode().strip()

        server.fetch = fetch
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("fault", "cause"), [("cut", "failed or was cut"), ("refused", "refused (status 403)")]
)
def test_a_failed_download_is_explained_and_the_next_one_is_whole(hub, fault, cause):
    message = hub.fetch(fault)
    assert "maker/tiny could not be downloaded" in message and cause in message
    assert hub.fetch() == str(len(CONTENT))


def test_the_pinned_revision_is_fetched_once(hub):
    hub.fetch()
    assert set(hub.asked) == {f"/maker/tiny/resolve/{'a' * 40}/weights"}
    hub.asked.clear()
    assert hub.fetch("refused") == str(len(CONTENT)) and not hub.asked


def test_a_folder_with_missing_or_damaged_files_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv(files.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(InputError, match=r"config\.json is missing\.\n.*hf download"):
        ToxicityModel()
    (home := tmp_path / TOXIC_BERT.repository).mkdir(parents=True)
    for name in TOXIC_BERT.files:
        (home / name).write_text("<html>Sign in to this network</html>")
    with pytest.raises(InputError, match="damaged"):
        ToxicityModel()


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setattr("polardash.extras.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"\.\[models\]"):
        ToxicityModel()
