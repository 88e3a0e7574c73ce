"""Several server processes around a real Redis server."""

import shutil
import subprocess
import sys
import time

import pytest
import redis

from tests.browser.driver import serving
from tests.scale.crowd import ask, browse
from tests.support import EXAMPLES, ROOT, require


@pytest.fixture
def redis_server(tmp_path):
    require(shutil.which("redis-server"), "Redis")
    socket = tmp_path / "r.sock"
    command = ["redis-server", "--port", "0", "--unixsocket", socket, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        while not socket.exists():
            assert server.poll() is None
            time.sleep(0.05)
        yield server, f"unix://{socket}"
        server.terminate()


def test_twenty_viewers_during_an_import_and_after_redis_has_gone(
    redis_server, home, demo, copy_demo
):
    server, url = redis_server
    copy_demo(home)
    words = demo.table("word_clouds").word[:20].tolist()
    with serving(home, options=["--workers", "2", "--redis", url]) as address:
        first = ask(address, "posts", "dataset=demo")
        shared = redis.Redis.from_url(url)
        assert [shared.get(key)[:1] for key in shared.scan_iter()] == [b"{"]
        assert ask(address, "posts", "dataset=demo") == first

        importing = subprocess.Popen(
            [sys.executable, ROOT / "app.py", "import", "town", EXAMPLES / "posts.csv"]
        )
        assert len(browse(address, "demo", words, seconds=6)) >= 20
        assert importing.wait() == 0 and shared.dbsize() > 10
        server.terminate()
        server.wait()
        assert len(browse(address, "demo", words[:5], seconds=1)) >= 5
