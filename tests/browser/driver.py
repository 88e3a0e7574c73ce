"""A real server, and a browser tab that notes every console error and outside request."""

import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager

from tests.support import ROOT


@contextmanager
def serving(home, command=(sys.executable, ROOT / "app.py"), options=()):
    """Starts the dashboard on a free port, and gives its address."""
    server = subprocess.Popen(
        [*command, "--port", "0", "--no-browser", *options],
        env=os.environ | {"POLARDASH_HOME": str(home)},
        cwd=home.parent,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        log = ""
        while not (address := re.search(r"http://\S+", log)):
            log += (line := server.stderr.readline())
            assert line, f"The server did not start:\n{log}"
        threading.Thread(target=lambda: sys.stderr.writelines(server.stderr), daemon=True).start()
        yield address[0]
    finally:
        server.terminate()
        server.wait()


class Tab:
    def __init__(self, page, address):
        self.page, self.address, self.problems = page, address, []
        page.set_default_timeout(90_000)
        page.on("console", lambda m: m.type == "error" and self.problems.append(m.text))
        page.on("pageerror", lambda error: self.problems.append(str(error)))
        page.on("request", self._check_request)

    def _check_request(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.problems.append(f"Outside request: {request.url}")

    def open(self, path=""):
        self.page.goto(self.address + path)
        return self.settled()

    def click(self, selector):
        self.page.locator(selector).first.click()
        return self.settled()

    def enter(self, selector, text):
        self.page.fill(selector, text)
        self.page.press(selector, "Enter")
        return self.settled()

    def settled(self):
        self.page.wait_for_selector("html[data-state=ready]")
        assert self.page.locator(".failed").all_inner_texts() == []
        return self

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    @property
    def url(self):
        return self.page.url.removeprefix(self.address)
