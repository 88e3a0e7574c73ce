"""Every page passes axe's serious rules, in light and dark, and fits a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from polardash.catalog import PAGES
from polardash.web import present

PATHS = [
    f"{name}?dataset=demo&account=BrightGridNow&word=storm" for name in (*PAGES, *present.PAGES)
]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 390)])
def test_no_page_has_a_serious_violation_or_scrolls_sideways(tab, scheme, width):
    tab.page.emulate_media(color_scheme=scheme)
    tab.page.set_viewport_size({"width": width, "height": 900})
    tab.open("data?dataset=demo")
    found = []
    for path in PATHS:
        tab.page.evaluate("path => polardash.go(path)", path)
        tab.settled().page.wait_for_function(
            "() => document.querySelectorAll('.dash-graph').length === "
            "document.querySelectorAll('.js-plotly-plot').length"
        )
        found += [
            (path, violation["id"], violation["nodes"][0]["html"][:150])
            for violation in Axe().run(tab.page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        if tab.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append((path, "scrolls sideways"))
    assert found == []
