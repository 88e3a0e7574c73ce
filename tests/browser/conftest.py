import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Tab, serving
from tests.support import require


@pytest.fixture(scope="session")
def browser():
    program = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    require(program, "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def served_home(copy_demo, tmp_path_factory):
    return copy_demo(tmp_path_factory.mktemp("served") / "home").root


@pytest.fixture(scope="session")
def address(served_home):
    with serving(served_home) as found:
        yield found


@pytest.fixture
def tab(browser, address):
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        opened = Tab(context.new_page(), address)
        yield opened
        assert opened.problems == []
