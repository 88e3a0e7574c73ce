"""Clicks that must lead where they point, and drawings that must fit the screen."""

import pytest
from playwright.sync_api import expect

NETWORK = "[...document.querySelectorAll('.network')].pop()?._cyreg?.cy"


def test_a_network_that_is_sent_again_keeps_its_colours_and_labels(tab):
    def first_node_has(name, value):
        tab.page.wait_for_function(f"() => {NETWORK}?.$id('0').style('{name}') === {value}")

    tab.page.emulate_media(color_scheme="dark")
    tab.open("network?dataset=demo")
    for _ in range(2):
        first_node_has("label", f"{NETWORK}.$id('0').data('label')")
        first_node_has("color", "'rgb(236,236,238)'")
        tab.page.evaluate("polardash.load()")
        tab.settled()


def test_the_largest_bubbles_centre_opens_its_community(tab):
    tab.open("communities?dataset=demo")
    tab.page.locator("#community_diversity .point").first.click(force=True)
    tab.page.wait_for_url("**/posts?dataset=demo&community=1")


def test_a_top_hashtag_keeps_to_its_community(tab):
    tab.open("communities?dataset=demo").click("#communities tbody tr td:last-child a")
    assert tab.url.startswith("posts?") and "community=1" in tab.url and "q=%23" in tab.url


def test_a_partial_name_or_a_miss_is_no_dead_end(tab, demo):
    name = demo.table("leaderboard").account[0]
    tab.open("network?dataset=demo").enter("#network_graph-around", "zzzz")
    assert "No account matches" in tab.text("h1")
    tab.enter("#network_graph-around", f"{name[:4]} {name[4:-1]}".upper())
    assert tab.text("h1").startswith(f"{name} is tied to")


CUT = """() => [...document.querySelectorAll('.panel :is(.scroll, td, .ranking .name)')]
    .filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => part.innerText)"""
OVERPRINTED = """() => {
    const boxes = [...document.querySelectorAll('#community_diversity .annotation-text')]
        .map((label) => label.getBoundingClientRect());
    const meet = (a, b) => a.left < b.right && b.left < a.right
        && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    return [boxes.length, boxes.filter((a, n) => boxes.slice(0, n).some((b) => meet(a, b))).length];
}"""


@pytest.mark.parametrize("width", [1280, 390])
def test_no_column_is_cut_and_no_label_overprints(tab, width):
    tab.page.set_viewport_size({"width": width, "height": 800})
    further = "&open=price_of_bipartisanship&open=gatekeeper_traits&open=community_reach"
    for page in ("echo-chambers", "influence", "communities"):
        tab.open(f"{page}?dataset=demo{further}")
        assert tab.page.evaluate(CUT) == [], page
        if page == "influence":
            expect(tab.page.locator("#leaderboard td.number").first).to_be_visible()
    tab.page.wait_for_selector("#community_diversity .annotation-text")
    labels, overprinted = tab.page.evaluate(OVERPRINTED)
    assert labels >= 3 and overprinted == 0
