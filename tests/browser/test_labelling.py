import pandas as pd
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from polardash.importing.files import import_files
from polardash.store.workspace import Workspace
from tests.browser.driver import Tab, serving


def test_posts_are_labelled_by_keyboard(browser, home):
    text = [f"{'<b>no</b>' if n % 3 else 'yes'} word{n}" for n in range(200)]
    import_files(Workspace(home), "town", [pd.DataFrame({"author": "ana", "text": text})])
    with serving(home) as address, browser.new_context() as context:
        tab = Tab(page := context.new_page(), address).open("labels")
        page.fill("#labels-question", "Stance")
        page.press("#labels-question", "Enter")
        expect(page.locator("#bench-count")).to_have_text("0 labelled", timeout=60_000)
        first = tab.text("#bench-text")
        page.keyboard.press("3")
        page.keyboard.press("Backspace")
        assert tab.text("#bench-text") == first
        for _ in range(30):
            expect(page.locator("#bench-skip")).to_be_enabled()
            page.keyboard.press("2" if "<b>no</b>" in tab.text("#bench-text") else "1")
        expect(page.locator("#bench-count")).to_have_text("30 labelled", timeout=60_000)
        expect(page.locator("#bench-accuracy")).to_contain_text("right on 100%", timeout=60_000)
        page.click("#bench-update")
        expect(page.locator("h1")).to_contain_text("fall under “Against”", timeout=60_000)
        assert not {"serious", "critical"} & {
            found["impact"] for found in Axe().run(page).response["violations"]
        }
        tab.open("labels")
        expect(page.locator(".choices small").last).to_have_text("0", timeout=60_000)
        assert tab.text("#bench-count") == "30 labelled" and tab.problems == []
