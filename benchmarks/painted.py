"""In Chromium, on Congress: from Enter in the keyword box until the page is painted."""

import shutil
from dataclasses import replace
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.harness import Bench
from polardash.catalog import PAGES
from tests.browser.driver import Tab, serving

WORDS = ("vote", "health", "court", "covid", "veterans")
# Resolves once the page waits for nothing, each chart is drawn, and a frame has followed.
_UNTIL_PAINTED = """() => new Promise((resolve) => {
  const started = performance.now();
  document.getElementById("q").form.requestSubmit();
  const drawn = (one) => one.querySelector(".main-svg") && !one.matches(".dash-graph--pending");
  const check = () =>
    document.documentElement.dataset.state === "ready" &&
    [...document.querySelectorAll(".dash-graph")].every(drawn)
      ? requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - started) / 1000)))
      : requestAnimationFrame(check);
  check();
})"""
_TRANSFERRED = "performance.getEntries().reduce((sum, one) => sum + (one.transferSize ?? 0), 0)"


def run(bench: Bench) -> None:
    home = replace(bench, folder=bench.folder / "congress", size="congress").analysed()
    with serving(home) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = Tab(browser.new_page(viewport={"width": 1280, "height": 800}), address).open()
        tab.page.wait_for_load_state("networkidle")
        print(f"A first visit transfers {tab.page.evaluate(_TRANSFERRED) / 1e6:.2f} MB")
        # No page's keyword is another's, so that none finds its work done.
        for number, page in enumerate(name for name, page in PAGES.items() if page.listed):
            if not tab.click(f"#to-{page}").page.locator("#q").count():
                continue
            seconds = []
            for word in WORDS:
                tab.page.fill("#q", f"{word}, zzz{number}")
                seconds.append(tab.page.evaluate(_UNTIL_PAINTED))
            bench.report(
                f"painted on {page}, median", median(seconds), f"at most {max(seconds):.2f}"
            )
            tab.click("#clear")
