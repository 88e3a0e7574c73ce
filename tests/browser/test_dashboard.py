"""The dashboard in Chromium. Any console error or outside request fails a test."""

from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pandas as pd
import pytest
from playwright.sync_api import expect

from polardash.catalog import PAGES
from polardash.core.settings import Settings
from polardash.readers import read_dataset
from polardash.store.workspace import Workspace
from tests.support import two_camps

LISTED = [page for page in PAGES.values() if page.listed]


def visit_every_page(tab):
    for page in LISTED:
        tab.click(f"#to-{page.name}")
        assert tab.url.startswith(f"{page.name}?")
        yield page


def test_every_page_of_the_demo_is_complete(tab):
    tab.open("?dataset=demo")
    assert "fictional" in tab.text(".source")
    for page in visit_every_page(tab):
        if page.name == "labels":
            assert tab.text(".notice") == "No posts have been labelled yet."
            continue
        assert tab.text("h1").endswith(".")
        assert tab.page.locator(".panel").count() == len(
            {*(p.name for p in page.panels)} - {"debate_words"}
        )
        assert tab.page.locator(".placeholder").all_inner_texts() == []
        expect(tab.page.locator(".js-plotly-plot")).to_have_count(
            tab.page.locator(".dash-graph").count()
        )


def test_the_filter_is_the_url_through_pages_reload_and_back(tab, demo):
    tab.open("words?dataset=demo")
    whole = tab.text("h1")
    tab.enter("#q", "storm")
    assert tab.text("h1") == demo.filter(keyword="storm").finding("word_clouds") != whole
    tab.click("#side-left")
    tab.page.click("#community-summary")
    tab.click("#community-1").click("#community-3")
    tab.page.click("#dates-summary")
    tab.page.fill("#from", "2025-01-20")
    tab.click("#dates-menu button")
    tab.page.click("#attributes-summary")
    tab.page.click("#attributes-menu summary:text-is('Type')")
    tab.click("input[value=resident]")
    query = (
        "dataset=demo&attr.type=resident&community=1&community=3&q=storm&side=left&from=2025-01-20"
    )
    for page in visit_every_page(tab):
        assert tab.url == f"{page.name}?{query}"
        assert "posts with “storm” · Left · from 20 Jan 2025" in tab.text(".source")

    filtered = demo.filter([1, 3], "left", "storm", "2025-01-20", type="resident").finding(
        "top_posts"
    )
    assert tab.click("#to-posts").text("h1") == filtered
    tab.page.reload()
    assert tab.settled().text("h1") == filtered
    assert tab.page.input_value("#q") == "storm"
    assert tab.click("#clear").text("h1") == demo.finding("top_posts")
    tab.page.go_back()
    expect(tab.page.locator("h1")).to_have_text(filtered)


def test_a_word_opens_its_posts_and_an_author_its_profile(tab):
    tab.open("words?dataset=demo")
    word = tab.page.locator(".cloud text").first.text_content()
    tab.click(".cloud a")
    assert tab.text("#word_posts mark").lower() == word.lower()
    author = tab.text("#word_posts article a")
    assert tab.click("#word_posts article a").text("h1").startswith(f"{author} is on")


def test_the_leaderboard_sorts_and_searches(tab, demo):
    tab.open("influence?dataset=demo").click("#leaderboard th a:text('PageRank')")
    ranked = demo.table("accounts").nlargest(20, "pagerank").account.tolist()
    assert tab.text("#leaderboard td") == ranked[0]
    assert tab.click("#leaderboard-Next").text("#leaderboard td") == ranked[15]
    assert tab.enter("#leaderboard-find", ranked[5].upper()).text("#leaderboard td") == ranked[5]
    expect(tab.page.locator("#leaderboard-find")).to_be_focused()


def test_the_network_drills_down_to_a_profile(tab):
    def click_first_node():
        canvas = tab.page.locator(".network").last
        tab.page.wait_for_function(
            "() => [...document.querySelectorAll('.network')].pop()._cyreg?.cy.nodes().length"
        )
        tab.page.wait_for_timeout(500)
        before = tab.page.url
        canvas.click(position=canvas.evaluate("e => e._cyreg.cy.$id('0').renderedPosition()"))
        tab.page.wait_for_url(lambda url: url != before)
        return tab.settled().url

    tab.open("network?dataset=demo")
    assert click_first_node().endswith("community=1")
    assert "around=" in click_first_node()
    assert click_first_node().startswith("account?")


def test_method_and_resolution_change_in_the_page(tab, demo):
    tab.open("communities?dataset=demo&community=2&open=resolution_sweep")
    tab.page.click("#method-summary")
    tab.click("#method-leiden").enter("#resolution", "5")
    assert "community=" not in tab.url
    assert tab.text("#communities .finding") == demo.finding(
        "communities", method="leiden", resolution=5
    )
    tab.page.keyboard.press("Escape")
    tab.page.locator("#resolution_sweep .point").nth(4).click(force=True)
    tab.page.wait_for_url("**resolution=0.5")


def test_a_panel_downloads_as_csv_and_as_an_image(tab, demo):
    tab.open("communities?dataset=demo&side=right")
    with tab.page.expect_download() as table:
        tab.page.click("#communities a[href*=csv]")
    expected = demo.filter(side="right").table("communities")
    assert pd.read_csv(table.value.path()).accounts.tolist() == expected.accounts.tolist()
    with tab.page.expect_download() as image:
        tab.page.click("#community_diversity [data-action=image]")
    content = image.value.path().read_bytes()
    assert content.startswith(b"\x89PNG") and len(content) > 30_000


def test_a_bare_edge_list_says_what_it_lacks_and_its_names_stay_text(tab, served_home):
    edges = two_camps().map(lambda name: f"<b>{name}</b>")
    Workspace(served_home).add("bare", read_dataset([edges]), Settings())
    tab.open("influence?dataset=demo")
    tab.page.select_option("#dataset", "bare")
    assert tab.settled().text("#leaderboard td").startswith("<b>")
    assert "Side A" in tab.text("h1")
    for _ in visit_every_page(tab):
        assert tab.page.locator("#content .panel b, .left, .right").count() == 0
    assert "has no text" in tab.click("#to-words").text(".notice")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("overview?dataset=nothing", "no data set named “nothing”"),
        ("nowhere?dataset=demo", "no page “nowhere”"),
        ("words?dataset=demo&from=soon", "Write dates as"),
        ("words?dataset=demo&resolution=1000", "resolution must be"),
        ("account?dataset=demo&account=nobody", "no account “nobody”"),
    ],
)
def test_a_bad_address_is_explained(tab, path, message):
    assert message in tab.open(path).text(".notice")


def test_a_foreign_host_name_is_refused(address):
    with pytest.raises(HTTPError, match="400"):
        urlopen(Request(f"{address}download/leaderboard.csv", headers={"Host": "other.example"}))
