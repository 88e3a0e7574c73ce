"""Whatever becomes of an import, the user is told, and can go on."""

import pytest
from playwright.sync_api import expect

from polardash.core.settings import Settings
from polardash.importing.files import import_files
from polardash.store.workspace import Workspace
from tests.browser.driver import Tab, serving
from tests.stand_in import stand_in
from tests.support import EXAMPLES, reference

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("news") / "home")
    import_files(workspace, "town", [EXAMPLES / "posts.csv"])
    with (
        pytest.MonkeyPatch.context() as patch,
        stand_in(reference("data"), patch) as publisher,
        serving(workspace.root) as address,
    ):
        yield workspace, publisher, address


@pytest.fixture
def workspace(site):
    return site[0]


@pytest.fixture
def tab(browser, site):
    with browser.new_context() as context:
        opened = Tab(context.new_page(), site[2]).open("data?dataset=town")
        yield opened
        assert opened.problems == []


def test_an_example_that_is_refused_stalls_is_wrong_and_then_arrives(tab, site):
    workspace, publisher, _ = site
    before, news = workspace.entry("town"), tab.page.locator("#news")
    tab.click("#real-examples summary")

    publisher.manner = "refuses"
    tab.page.click("#fetch-congress-2020")
    expect(news).to_contain_text("The server answered 403.")

    publisher.manner = "stalls"
    tab.page.click("#fetch-mbfc")
    assert publisher.stalling.wait(60)
    expect(news).to_contain_text("Downloading")
    tab.page.click("#cancel-import")
    expect(news).to_contain_text("Cancelled. Nothing was imported.")

    publisher.manner = "lies"
    tab.settled().page.click("#fetch-mbfc")
    expect(news).to_contain_text("is not the published file")
    assert (workspace.names(), workspace.entry("town")) == (["town"], before)

    publisher.manner = "serves"
    tab.page.click("#fetch-mbfc")
    tab.page.wait_for_url("**/overview?dataset=town")
    expect(news).to_contain_text("domains to “town”")
    tab.settled().click("#to-data")
    expect(news).to_be_hidden()
    assert "mbfc_raw.csv" in tab.text("#additions")
    tab.page.click("#undo-addition")
    expect(news).to_contain_text("Took back mbfc_raw.csv")
    expect(tab.page.locator("#additions")).to_be_hidden()
    assert workspace.entry("town") == before


def test_an_import_that_ends_elsewhere_is_announced_there(tab, workspace, write):
    rows = "id,author,text,time\n1,a,x,3/4/2024\n1,a,x,3/4/2024\n2,b,y,5/4/2024\n"
    page = tab.page
    page.set_input_files("#choose-files", write(rows, "चुनाव.csv"))
    page.select_option("[name=dates]", "day-first")
    expect(page.locator(".sample")).to_contain_text("2024-04-03")
    with workspace._lock():  # Keeps so small an import from ending before the click.
        page.click("#start-import")
        page.wait_for_selector("#cancel-import")
        tab.click("#to-overview")
    expect(page.locator("#news")).to_contain_text("Imported 2 posts as “चुनाव”.")
    assert "Skipped 1 row (duplicate)." in tab.text("#news")
    assert tab.click("#to-data").url == "data?dataset=town"
    assert "चुनाव" in tab.click("#open-imported").text(".source")
    workspace.remove("चुनाव")


def test_an_older_tab_saves_only_what_it_changed(tab, browser, workspace):
    with browser.new_context() as context:
        other = Tab(context.new_page(), tab.address).open("data?dataset=town")
        other.click("#data-settings summary").enter("#setting-left", "ana")
        expect(other.page.locator("#data-settings output")).to_have_text("Saved.")
    tab.click("#data-settings summary").enter("#setting-seed", "5")
    expect(tab.page.locator("#setting-left")).to_have_value("ana")
    assert tab.settled().text("#data-settings output") == "Saved."
    assert workspace.entry("town").settings == Settings(left="ana", seed=5)
