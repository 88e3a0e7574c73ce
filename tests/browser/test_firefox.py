"""The standing tour in Firefox. Playwright drives only its own build, so this speaks BiDi."""

import json
import re
import shutil
import subprocess
import time
from itertools import count

import pytest
import websocket

from polardash.catalog import PAGES
from tests.support import require

# Without names to look up, Firefox cannot call home.
OFFLINE = 'user_pref("network.dns.disabled", true);'
PAINTED = """document.documentElement.dataset.state === "ready" &&
  !document.querySelector(".dash-graph:not(:has(.main-svg))")"""


class Firefox:
    def __init__(self, address):
        self.errors, self._ids = [], count()
        self._socket = websocket.create_connection(f"{address}/session", 120, suppress_origin=True)
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def run(self, script):
        target = {"context": self._tab}
        done = self._send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"].get("value")

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")
        return self.headline()

    def headline(self):
        for _ in range(900):
            if self.run(PAINTED):
                return self.run("document.querySelector('h1').textContent")
            time.sleep(0.1)
        pytest.fail("The page was never painted.")


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox") or shutil.which("firefox-esr")
    require(program, "Firefox")
    (tmp_path / "user.js").write_text(OFFLINE)
    command = [program, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"ws://\S+", line) for line in process.stderr)
            yield Firefox(next(filter(None, found))[0])
        finally:
            process.terminate()


def test_every_page_and_a_filter(firefox, address, demo):
    firefox.open(f"{address}?dataset=demo")
    for page in (page for page in PAGES.values() if page.listed):
        firefox.run(f"document.getElementById('to-{page.name}').click()")
        assert firefox.headline().endswith(".") or page.name == "labels"
        assert firefox.run("document.querySelectorAll('.failed').length") == 0
    firefox.open(f"{address}words?dataset=demo")
    firefox.run("q.value = 'storm'; q.form.requestSubmit()")
    assert firefox.headline() == demo.filter(keyword="storm").finding("word_clouds")
    assert firefox.errors == []
