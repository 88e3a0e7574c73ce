"""A file's way from the desktop to the dashboard, and out again."""

from playwright.sync_api import expect

from tests.browser.driver import Tab, serving
from tests.support import EXAMPLES, two_camps


def test_upload_correct_add_configure_rename_remove(browser, home, write, command):
    command("import", "town", EXAMPLES / "posts.csv")
    ties = write(
        two_camps().set_axis(["wer", "wen"], axis=1).assign(n="x").to_csv(index=False), "ties.csv"
    )
    with serving(home) as address, browser.new_context() as context:
        tab = Tab(page := context.new_page(), address)
        expect.set_options(timeout=30_000)
        tab.open("data")
        page.set_input_files("#choose-files", ties)
        page.select_option("[name=holds]", "edges")
        page.select_option("[name=source]", "wer")
        expect(page.locator("[name=source] [selected]")).to_have_text("wer")
        page.select_option("[name=target]", "wen")
        expect(page.locator(".upload small")).to_contain_text("edge list")
        page.reload()
        expect(page.locator(".sample")).to_contain_text("repost")
        page.click("#start-import")
        page.wait_for_url("**/overview?dataset=ties")

        tab.open("data?dataset=ties")
        page.set_input_files("#choose-files", write("account,party\nl1,D\nr1,R\n", "who.csv"))
        page.click("#start-import")
        page.wait_for_url("**/overview?dataset=ties")
        tab.open("data?dataset=ties")
        assert "Read as accounts" in tab.text("#rows_read")

        page.click("#data-settings summary")
        tab.enter("#setting-left", "l1")
        expect(page.locator("#setting-left")).to_have_attribute("value", "l1")
        page.click("#rename-or-remove summary")
        tab.enter("#new-name", "camps")
        page.wait_for_url("**/data?dataset=camps")
        tab.settled().click("#ask-remove").click("#remove-data")
        expect(page.locator("#dataset option")).to_have_text(["town"])
        assert tab.problems == []


def test_a_dropped_file_can_be_cancelled_on_its_way(browser, home, command):
    command("import", "town", EXAMPLES / "edges.csv")
    drop = """() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["author\\nann"], "dropped.csv"));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    }"""
    with serving(home) as address, browser.new_context() as context:
        Tab(page := context.new_page(), address).open("data")
        held = []
        page.route("**/manage/upload/*", lambda route: held.append(route))
        page.evaluate(drop)
        with page.expect_response("**/manage/discard"):
            page.click("#cancel-upload")
        assert list(home.glob("uploads/*.upload")) == []
